import os
import subprocess
import sys
import types

import numba
import numpy as np
import pytest

from mobkit.ecs import (
    NO_ROW,
    Array,
    Callback,
    Column,
    Entity,
    Kernel,
    KernelError,
    Phase,
    Rows,
    Schedule,
    World,
    bind,
    component,
    kernel,
    record,
    system,
)
from mobkit.ecs.jit import cache
from mobkit.ecs.jit import kernel as jit_kernel

MAIN = """
import helpers
from mobkit import kernel

@kernel
def answer(x: int) -> int:
    return helpers.scaled(x) + helpers.plain(x) + helpers.OFFSET

was_cached = answer.cache_path.exists()
print(answer(1), was_cached)
"""
HELPERS = """
import numba
from mobkit import kernel

OFFSET = {offset}

@kernel
def deepest(x: int) -> int:
    return x * {factor}

@kernel
def scaled(x: int) -> int:
    return deepest(x)

@numba.njit
def plain(x):
    return x * {plain}
"""


def test_the_disk_cache_is_used_and_never_stale(tmp_path):
    (tmp_path / "main.py").write_text(MAIN)

    def run(factor=1, plain=10, offset=100, **variables):
        (tmp_path / "helpers.py").write_text(HELPERS.format(factor=factor, plain=plain, offset=offset))
        environment = {**os.environ, "MOBKIT_CACHE": str(tmp_path / "cache"), **variables}
        return subprocess.check_output([sys.executable, "-B", "main.py"], cwd=tmp_path, env=environment, text=True)

    assert run() == "111 False\n"
    assert run() == "111 True\n"
    assert run(factor=2) == "112 False\n"
    assert run(plain=20) == "121 False\n"
    assert run(offset=200) == "211 False\n"


def peek(values: Array[np.int64], index: int) -> int:
    return values[index]


helper = Kernel(peek, checked=False)


def test_a_users_kernel_is_bounds_checked_through_its_helpers():
    @kernel
    def outer(values: Array[np.int64], index: int) -> int:
        return helper(values, index)

    assert outer([4, 5], 1) == 5
    with pytest.raises(IndexError):
        outer([4, 5], 2)


def test_checked_and_unchecked_code_are_cached_apart():
    fast, safe = Kernel(peek), Kernel(peek)
    fast.checked = False
    assert fast.cache_path != safe.cache_path


def test_only_checked_kernels_count_references_and_allocate():
    def total(count: int) -> float:
        return np.ones(count).sum()

    assert kernel(total)(3) == 3
    unchecked = Kernel(total)
    unchecked.checked = False
    with pytest.raises(KernelError, match=r"np.ones\(count\)"):
        unchecked(3)


def test_a_helper_compiles_once_whatever_it_is_called_with():
    @kernel
    def double(x: float, extra: int = 0) -> float:
        return 2 * x + extra

    def caller(x: int) -> float:
        return double(1) + double(2.5) + double(x, extra=3) + double(np.float32(x))

    uncached = Kernel(caller)
    uncached.cache_path.unlink(missing_ok=True)
    assert uncached(1) == 14
    assert len(double._helpers) == 1


def test_a_kernel_that_does_not_compile_says_where_in_a_few_lines():
    @kernel
    def broken(x: int) -> int:
        return x.no_such_thing

    with pytest.raises(KernelError) as error:
        broken(1)
    assert "no_such_thing" in str(error.value) and "test_kernel.py" in str(error.value)
    assert len(str(error.value).splitlines()) <= 9


@record
class Factor:
    by: float = 1.0


@component
class Job:
    callback: Callback = None
    result: float = 0.0


@kernel
def scale(settings: Factor, entity: Entity, value: int) -> float:
    return settings.by * entity.id / value


@system(Phase.LIFE)
def work(rows: Rows, entities: Column[Entity], jobs: Column[Job]) -> None:
    for row in rows:
        jobs[row].result = entities[row].call(jobs[row].callback, int(jobs[row].result))


def test_a_callback_gets_its_settings_and_its_errors_come_through():
    world = World()
    schedule = Schedule(world)
    schedule.add(work)
    first, second = (world.create(Job(bind(scale, Factor(by)), 2)) for by in (1, 10))
    schedule.tick()
    assert (world.get(first, Job).result, world.get(second, Job).result) == (0.5, 10)
    with pytest.raises(ZeroDivisionError):
        schedule.tick()


@kernel
def read_job(entity: Entity, row: int) -> float:
    return entity.at(row).get(Job).result


def test_a_missing_row_or_component_is_an_error():
    world = World()
    entity = world.view(Entity, world.create())
    with pytest.raises(IndexError):
        read_job(entity, NO_ROW)
    with pytest.raises(KeyError, match="no Job"):
        read_job(entity, 0)


EVERY_CACHE_PATH = """
import mobkit.app
from mobkit import World
from mobkit.ecs.jit.kernel import built_in
from mobkit.systems.api.behaviour import behaviours
for kernel in [*(part.kernel for part in behaviours.values()), *built_in.values()]:
    if World not in kernel.hints.values():  # or it is never compiled
        print(kernel.cache_path.name)
"""


def test_every_kernel_has_the_same_fingerprint_in_another_process():
    first, second = (subprocess.check_output([sys.executable, "-P", "-c", EVERY_CACHE_PATH]).split() for _ in range(2))
    assert len(first) > 500 and set(first) == set(second)


@pytest.mark.parametrize(
    "damage",
    [lambda good: good[:4096] + bytes(4096) + good[8192:], lambda good: good[: len(good) // 2], lambda good: b""],
)
def test_a_damaged_file_in_the_cache_is_compiled_again(damage, monkeypatch, tmp_path):
    def triple(x: int) -> int:
        return 3 * x

    def start():
        monkeypatch.setattr(jit_kernel, "_loaded", {})
        return Kernel(triple)

    monkeypatch.setenv("MOBKIT_CACHE", str(tmp_path))
    assert start()(2) == 6
    path = start().cache_path
    path.write_bytes(damage(path.read_bytes()))
    assert cache.load(path) is None
    assert start()(3) == 9 and cache.load(path) and os.listdir(tmp_path) == [path.name]


ODD_MAIN = """
import turtle  # the user's own
from extras import KIND, SETTINGS, overloaded, vectorized
from mobkit import kernel

def reader(name):
    space = dict(globals())
    exec(f"def read() -> float: return {name}", space)
    return kernel(space["read"])

readers = [*map(reader, ["turtle.bite()", "vectorized(0.0)", "overloaded(0.0)", "SETTINGS.a", "1 + (KIND(0.5) == 0)"])]
print(*(read.is_ready for read in readers), *(read() for read in readers))
"""
EXTRAS = """
import collections, numba.extending
@numba.vectorize
def vectorized(x): return x + {value}
def overloaded(x): ...
@numba.extending.overload(overloaded)
def _(x): return lambda x: x + {value}
SETTINGS = collections.namedtuple("Settings", "{fields}")(1.0, 2.0)
KIND = numba.{kind}
"""


def test_nor_is_it_stale_after_edits_that_leave_the_bytecode_alone(tmp_path):
    (tmp_path / "main.py").write_text(ODD_MAIN)
    runs = [(1.0, "a b", "float32", False), (1.0, "a b", "float32", True), (2.0, "b a", "int32", False)]
    for value, fields, kind, is_cached in runs:
        (tmp_path / "turtle.py").write_text(f"from mobkit import kernel\n@kernel\ndef bite() -> float: return {value}")
        (tmp_path / "extras.py").write_text(EXTRAS.format(value=value, fields=fields, kind=kind))
        environment = {**os.environ, "MOBKIT_CACHE": str(tmp_path / "cache")}
        said = subprocess.check_output([sys.executable, "-B", "main.py"], cwd=tmp_path, env=environment, text=True)
        assert said.split() == [str(is_cached)] * 5 + [str(value)] * 5


RATE, TABLE = 1.0, np.zeros(2)
tuning = types.ModuleType("tuning")
tuning.bonus = 0.0


@numba.njit
def by_njit():
    return RATE


@numba.vectorize
def by_ufunc(x):
    return x * RATE


@kernel
def by_helper() -> float:
    return RATE + TABLE[1] + tuning.bonus


def test_a_changed_constant_is_seen_by_the_next_tick_and_by_a_new_world(monkeypatch):
    extra = 0.0

    @system(Phase.LIFE)
    def earn(rows: Rows, jobs: Column[Job]) -> None:
        for row in rows:
            jobs[row].result = by_helper() + 10 * by_njit() + by_ufunc(100.0) + extra

    def start():
        schedule = Schedule(World())
        schedule.world.create(Job())
        schedule.add(earn)
        return schedule

    def earned(schedule):
        schedule.tick()
        return schedule.world.get(1, Job).result

    first = start()
    assert earned(first) == 111
    monkeypatch.setitem(globals(), "RATE", 2.0)
    assert earned(start()) == earned(first) == 222
    TABLE[1] = 0.5
    assert earned(first) == 222.5 and by_helper() == 2.5
    tuning.bonus = 0.25
    assert earned(first) == 222.75
    extra = 1000.0
    assert earned(first) == 1222.75

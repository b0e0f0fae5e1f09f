import random

import numba
import numpy as np
import pytest

from mobkit import (
    Array,
    Cell,
    Column,
    Entity,
    KernelError,
    Mob,
    Phase,
    Vec,
    World,
    component,
    fixed,
    kernel,
    symbol,
    system,
)
from mobkit.components import Health, Kind
from mobkit.ecs import Schedule
from mobkit.terrain.geometry import distance, foot_of

Numbers = Array[np.int64]


@component
class Pockets:
    coins: Array[np.int32] = fixed(2)


@numba.njit
def foreign(values, index):
    return values[index]


def by_array(values: Numbers, index: int) -> int:
    return values[np.array([0, index])].sum()


def write_by_array(values: Numbers, index: int) -> int:
    np.zeros((2, 2))[np.array([0, 1]), index] = 1
    return 0


def by_mask(values: Numbers, index: int) -> int:
    return values[np.ones(index + 1) > 0].sum()


def by_flat(values: Numbers, index: int) -> int:
    return values.flat[index]


def through_numba(values: Numbers, index: int) -> int:
    return foreign(values, index)


@pytest.mark.parametrize("function", [by_array, write_by_array, by_mask, by_flat, through_numba])
def test_every_way_of_indexing_is_checked_and_names_its_line(function):
    compiled = kernel(function)
    compiled([4, 5], 1)
    with pytest.raises(IndexError) as error:
        compiled([4, 5], 2)
    assert f"line {function.__code__.co_firstlineno + 1}, in {function.__name__}" in error.value.__notes__[0]


@pytest.mark.parametrize(
    ("deed", "error"),
    [
        ("return 1 / x", ZeroDivisionError),
        ("return 1 // int(x) + 1 % int(x)", ZeroDivisionError),
        ("return divmod(1.0, x)[0]", ZeroDivisionError),
        ("assert x > 0; return x", AssertionError),
        ("raise ValueError(f'{x} is too small')", ValueError),
        ("return (1, 2)[int(x) + 2]", IndexError),
        ("return [1, 2][int(x) + 2]", IndexError),
        ("return {1: 2}[int(x)]", KeyError),
        ("return np.zeros(int(x) - 1).sum()", ValueError),
        ("return len(range(0, 5, int(x)))", ValueError),
        ("return (lambda y: 1 / y)(x)", ZeroDivisionError),
    ],
)
def test_every_kind_of_error_names_its_kernel_and_its_line(deed, error):
    space = {"np": np, "__name__": "sums"}
    exec(compile(f"def work(x: float) -> float:\n    x *= 2\n    {deed}", "sums.py", "exec"), space)
    with pytest.raises(error) as raised:
        kernel(space["work"])(0.0)
    assert '"sums.py", line 3, in work' in raised.value.__notes__[0]


def test_an_array_inside_a_component_is_checked_through_helpers():
    @kernel
    def inner(entity: Entity, pocket: int) -> None:
        entity.get(Pockets).coins[pocket] = 3

    @kernel
    def outer(entity: Entity, pocket: int) -> None:
        inner(entity, pocket)

    world = World()
    entity, neighbour = world.create(Pockets()), world.create(Pockets())
    with pytest.raises(IndexError) as error:
        outer(world.view(Entity, entity), 2)
    assert error.value.__notes__[0].index("inner(entity") < error.value.__notes__[0].index("coins[pocket] = 3")
    assert not world.get(neighbour, Pockets).coins.any()


def undecorated(x):
    return x


def misspelt_field(health: Column[Health]) -> None:
    health[0].ponts = 1


def misspelt_method(mob: Mob) -> None:
    mob.walkto(mob.feet)


def plain_helper(x: int) -> None:
    undecorated(x)


def name_as_text(x: int) -> bool:
    return x == "zombie"


def name_in_a_field(health: Column[Health]) -> None:
    health[0].hurt_ticks = "zombie"


def bare_tuple(mob: Mob) -> None:
    mob.walk_to((1, 2.0, 3))


def fraction_of_a_cell(x: float) -> Vec:
    return foot_of(Cell(1, x, 3))


def formatted(x: float) -> None:
    print(f"{x:.2f}")


@pytest.mark.parametrize(
    ("function", "cause"),
    [
        (misspelt_field, "Health has no 'ponts'; did you mean 'points'?"),
        (misspelt_method, "did you mean 'walk_to'?"),
        (plain_helper, "put @kernel above it"),
        (name_as_text, 'symbol("name")'),
        (name_in_a_field, 'symbol("name")'),
        (bare_tuple, "three numbers"),
        (fraction_of_a_cell, "three ints"),
        (formatted, "f-strings"),
    ],
)
def test_a_mistake_is_reported_in_two_lines_with_its_place_and_its_cause(function, cause):
    with pytest.raises(KernelError) as error:
        _ = kernel(function).compiled
    first, source = str(error.value).splitlines()
    assert f"test_faults.py, line {function.__code__.co_firstlineno + 1}:" in first and cause in first
    assert source.strip()


def test_a_point_or_a_cell_can_be_made_of_any_numbers_that_fit():
    @kernel
    def apart(z: int) -> float:
        return distance(Vec(1, 2.0, z), Vec(z=np.float32(0), y=2, x=1)) + foot_of(Cell(np.int32(1), 0, z)).x

    assert apart(3) == 4.5


def test_a_name_is_a_constant_in_a_kernel():
    @kernel
    def number() -> int:
        return symbol("gooseberry")

    assert number() == symbol("gooseberry")


def test_a_shared_random_generator_is_warned_of_in_plain_python():
    @system(Phase.LIFE)
    def gamble(world: World, health: Column[Health]) -> None:
        health[0].points = random.random()

    with pytest.warns(RuntimeWarning, match="will not replay"):
        Schedule(World()).add(gamble)


def test_print_and_f_strings_show_what_python_would_and_names_for_symbols(capsys):
    @kernel
    def report(entity: Entity, x: float) -> None:
        kind, place = entity.get(Kind), Vec(1, x, 3)
        print(f"{kind.name} has {x} at {place}: {x > 1}, " + str(kind.species), kind.name, place, entity, kind)

    world = World()
    report(world.view(Entity, world.create(Kind("zombie", 7))), 2.5)
    place = "Vec(x=1.0, y=2.5, z=3.0)"
    assert capsys.readouterr().out == f"zombie has 2.5 at {place}: True, 7 zombie {place} 1 (name=zombie, species=7)\n"


@pytest.mark.parametrize(("types", "parallel"), [((), False), (("void(int64[::1], int64)",), False), ((), True)])
def test_an_njit_helper_is_checked_though_python_has_called_it_first(types, parallel):
    @numba.njit(*types, parallel=parallel)
    def bump(counts, index):
        for _ in numba.prange(1):
            counts[index] += 1

    @numba.njit
    def outer(counts, index):
        bump(counts, index)

    def tally(counts: Numbers, index: int) -> None:
        outer(counts, index)

    if not parallel:  # Starting numba's threads would make later tests unsafe to fork.
        outer(np.zeros(3, np.int64), 1)
    kernel(tally)(counts := np.zeros(3, np.int64), 2)
    assert counts.tolist() == [0, 0, 1]
    with pytest.raises(IndexError):
        kernel(tally)(counts, 10**9)

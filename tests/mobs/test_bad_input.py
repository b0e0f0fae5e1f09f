"""Whatever a file holds, it loads or is refused with an `InputError`."""

import math
import time
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mobkit import InputError, Simulation
from mobkit.app.scene import load_scene
from mobkit.mobs import Library, check_type
from mobkit.mobs.lint.silent_failures import lint
from mobkit.schema.toml import read_toml
from mobkit.systems.api.memories import declared_memories
from mobkit.systems.conditions.parser import parse
from mobkit.systems.conditions.truth import can_hold

ROOT = Path(__file__).resolve().parents[2]
SEEDED = settings(derandomize=True, deadline=None, database=None, max_examples=150)

TOKENS = [
    *"health baby target home . distance count position x weather kind and or not in is if else lambda true".split(),  # noqa: SIM905
    *"( ) [ ] , : + - * / ** % < <= == != > = & ! ' \" 0 1 0.5 1e999 1j 0x1f 'rain' '' b'a' f'{a}' ... None".split(),  # noqa: SIM905
    *("9" * 400, "\0", "\n", "\\", "\ud800", "é", "#", "__import__('os')"),
]


@settings(SEEDED, max_examples=800)
@given(st.one_of(st.lists(st.sampled_from(TOKENS), max_size=8).map(" ".join), st.text(max_size=20)), st.booleans())
def test_any_text_is_a_condition_or_a_clear_error(text, on_other):
    assert can_hold([text], {}) in (True, False)
    try:
        assert parse(text, declared_memories(), on_other)
    except InputError as error:
        assert 0 < len(str(error)) < 1000


def joined(operators, parts):
    return st.tuples(parts, st.sampled_from(operators), parts).map(lambda trio: f"({' '.join(trio)})")


VALUES = {"health": 0.25, "light": 15, "baby": 0, "alive": 1}
ATOMS = st.sampled_from([*VALUES, "0", "1", "0.25", "-3", "15"])
NUMBERS = st.recursive(ATOMS, lambda parts: joined("+-*", parts), max_leaves=4)
CONDITIONS = st.recursive(
    NUMBERS | joined(["<", "<=", ">", ">=", "==", "!="], NUMBERS),
    lambda parts: joined(["and", "or"], parts) | parts.map("(not {})".format),
    max_leaves=6,
)


@pytest.fixture(scope="module")
def wounded(scene):
    sim = scene()
    walker = sim.spawn("walker", at=(0, 0, 0))
    sim.hurt(walker, 15)
    return sim, walker


@SEEDED
@given(CONDITIONS)
def test_a_condition_means_what_it_would_in_python_and_one_that_holds_is_never_called_impossible(wounded, text):
    sim, walker = wounded
    expected = eval(text, dict(VALUES))
    assert math.isclose(sim.evaluate(walker, text), expected)
    assert can_hold([text], {"health": (0, 1)}) or not expected


@pytest.mark.parametrize(
    "text", ["(" * 900 + "1" + ")" * 900, "not " * 400 + "baby", "1+" * 900 + "1", "a." * 900 + "a", "1" * 3000]
)
def test_a_deep_or_long_condition_is_refused(text):
    with pytest.raises(InputError):
        parse(text, {})


def places(value):
    for key in list(value) if isinstance(value, dict) else range(len(value)) if isinstance(value, list) else ():
        yield value, key
        yield from places(value[key])


SAMPLES = [
    *sorted((ROOT / "examples/mobs").glob("*.toml")),
    *(ROOT / f"data/mobs/{n}.toml" for n in ("villager", "architect", "group_sheep")),
]
NONSENSE = [
    0,
    -1,
    2**70,
    0.5,
    math.nan,
    True,
    "",
    "x y",
    "self",
    "health",
    [],
    [[]],
    [0],
    ["a", {}],
    {},
    {"do": 1},
    [{"do": "sequence"}],
]


@SEEDED
@given(st.sampled_from(SAMPLES), st.integers(0, 10**6), st.sampled_from(NONSENSE))
def test_nonsense_anywhere_in_a_mob_is_a_clear_error_or_harmless(path, place, nonsense):
    library, table = Library(), read_toml(path)
    library.add_folder(ROOT / "examples/mobs")
    holder, key = (found := list(places(table)))[place % len(found)]
    holder[key] = nonsense
    library.add("subject", table, str(path))
    try:
        library.check_additions()
        assert all(line.startswith(str(path)) for line in lint(library, "subject"))
        check_type(library, "subject")
    except InputError as error:
        assert all(".toml: " in line for line in str(error).splitlines())


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("#" * (16 * 2**20 + 1), "limit of 16 MB"),
        ("a = " + "[" * 100_000, "nested deeper"),
        ("a." * 100_000 + "a = 1", "nested deeper"),
        ("seed = " + "9" * 100_000, "not valid TOML"),
        ("terrain.size = [100000, 100000, 100000]", "terrain"),
        ('spawn = [{ mob = "pig", count = 10000000000 }]', "count"),
        ("".join(f"[mobs.m{n}]\n" for n in range(5000)), "4096 definitions"),
        ("".join(f'mobs.m{n}.extends = "m{n + 1}"\n' for n in range(99)) + "mobs.m99 = {}", "64 ancestors"),
        ("".join(f'[[spawn]]\nmob = "m{n}"\n' for n in range(20_000)), "and more"),
        ("mobs.a.goals = [" + '{ do = "wait" },' * 20_000 + "]", "at most 32"),
        ("seed =\u00a03", r"line 1.*'seed =\\xa03'"),
        ('mobs.a.goals = [{ do = "stro', "not valid TOML"),
    ],
    ids=lambda value: value[:20],
)
def test_an_oversized_or_broken_file_is_refused_quickly_with_the_cause(tmp_path, text, cause):
    (tmp_path / "a.toml").write_bytes(text.encode())
    start = time.process_time()
    with pytest.raises(InputError, match=cause):
        load_scene(tmp_path / "a.toml")
    assert time.process_time() - start < 5


CLEAN = """\
food = ["wheat"]
counters.n = { start = 1 }
goals = [
    { do = "avoid", of = ["player"], range = 20, when = "day and kind == 'a'" },
    { do = "remember", memory = "m", value = "3" },
]
"""


@pytest.mark.parametrize(
    "vary",
    [
        lambda text: "\ufeff" + text.replace("\n", "\r\n"),
        lambda text: text.replace("\n", "\r").replace("wheat", "\uff57heat"),
        lambda text: text.replace("20", "20.0").replace("start = 1", "start = [1.0, 1]").replace('"3"', "3"),
        lambda text: text.replace('["player"]', '"minecraft:Player"').replace('["wheat"]', '" Wheat "'),
        lambda text: text.replace("avoid", "AVOID").replace("day and", "Day AND").replace("'a'", "\u2018A\u2019"),
    ],
)
def test_a_file_as_people_type_it_runs_as_a_clean_one(tmp_path, vary):
    hashes = []
    for text in (CLEAN, vary(CLEAN)):
        (tmp_path / "a.toml").write_bytes(text.encode())
        sim = Simulation.from_scene(tmp_path / "a.toml")
        sim.step(30)
        assert sim.holds(sim.entity("a"), "m == 3 and moving")
        hashes.append(sim.state_hash())
    assert hashes[0] == hashes[1]

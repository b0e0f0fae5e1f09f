import math

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mobkit import InputError
from mobkit.systems.conditions.parser import parse


@pytest.fixture(scope="module")
def ask(scene):
    sim = scene('time = "midnight"')
    zombie = sim.spawn(
        "zombie", at=(0.5, 0, 0.5), equipment={"main_hand": "bone"}, components={"Attributes": {"speed": 0}}
    )
    sim.spawn("player", at=(6.5, 0, 0.5), components={"Health": {"points": 5}})
    sim.until(lambda: sim.explain(zombie).target, 100)
    return lambda text: sim.evaluate(zombie, text)


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("health < 0.5 and not burning", 0),
        ("health == 1 and night", 1),
        ("0 < position.x < 1 < 2", 1),
        ("-health.points / 4 + 1", -4),
        ('held in ["Minecraft:Bone", "stick"]', 1),
        ('kind not in ["zombie"]', 0),
        ('"normal" == difficulty', 1),
        ("target and target.visible", 1),
        ("target.distance", 6),
        ("target.health", 0.25),
        ("attack_target.health.points", 5),
        ("bounding_box.pushable", 1),
        ("rotation.yaw * 0 + breath.air", 300),
        ("hurt_by_entity", math.nan),
        ("hurt_by_entity.health != 1", 0),
        ("not hurt_by_entity", 1),
        ("explosive.fuse < 0 or explosive.fuse >= 0", 0),
    ],
)
def test_a_condition_has_its_value(ask, text, value):
    assert ask(text) == pytest.approx(value, nan_ok=True)


@pytest.mark.parametrize(
    ("text", "advice"),
    [
        ("helth < 1", "did you mean 'health'"),
        ("position.w", "choose from: x, y, z"),
        ('route.status == "arived"', "did you mean 'arrived'"),
        ("health = 1", "use =="),
        ("day && night", "the words and"),
        ('health == "bone"', "cannot be compared"),
        ("target.route.status", "cannot see another's route"),
        ("__import__('os').getpid()", "cannot contain Call"),
        ("not " * 40 + "day", "nest"),
        ("day or " * 400 + "day", "characters"),
    ],
)
def test_a_bad_condition_says_what_is_wrong(ask, text, advice):
    with pytest.raises(InputError, match=advice):
        ask(text)


def join(parts):
    operators = st.sampled_from(["+", "-", "*", "<", "<=", "==", "!=", ">", ">=", "and", "or"])
    return st.builds("({} {} {})".format, parts, operators, parts) | parts.map("(not {})".format)


@settings(derandomize=True, deadline=None, max_examples=150)
@given(st.recursive(st.integers(-3, 3).map(str), join, max_leaves=10))
def test_the_language_agrees_with_python(ask, text):
    assert ask(text) == eval(text)


@settings(derandomize=True, deadline=None, max_examples=400)
@given(
    st.lists(
        st.sampled_from([*"()[].,-+<=\"'1\0\n", "day", "target", "position", "x", " not ", " in ", " and ", "1e999"])
    )
)
def test_any_text_is_parsed_or_refused(words):
    try:
        assert parse("".join(words), {})
    except InputError as error:
        assert str(error)

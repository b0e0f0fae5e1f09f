"""A copy of a set, in memory or through a save, goes on in the same order as the set itself."""

import json
import random

import pytest

from mobkit.ecs.snapshot.objects import Decoder, Encoder
from mobkit.ecs.snapshot.sets import KeptSet, deep_copy


def churn(members, seed, steps, top):
    """Change a set in every way. Returns what it popped, and what it is left with."""
    luck, popped = random.Random(seed), []

    def some(most):
        return luck.sample(range(top), luck.randrange(min(most, top)))

    deeds = {
        lambda: members.add(luck.randrange(top)): 45,
        lambda: members.discard(luck.randrange(top)): 20,
        lambda: members and popped.append(members.pop()): 20,
        lambda: members.update(set(some(40))): 3,
        lambda: members.update(dict.fromkeys(some(top))): 1,
        lambda: members.difference_update(some(40)): 2,
        lambda: members.intersection_update(some(top)): 1,
        lambda: members.symmetric_difference_update(some(40)): 1,
        members.clear: 0.5,
    }
    for deed in luck.choices(list(deeds), list(deeds.values()), k=steps):
        deed()
    return popped, list(members)


def through_json(value):
    return Decoder({}).decode(json.loads(json.dumps(Encoder().encode(value))))


@pytest.mark.parametrize("copy", [deep_copy, through_json])
@pytest.mark.parametrize("cls", [set, KeptSet])
def test_a_copy_follows_the_original_through_any_changes(copy, cls):
    for seed in range(300):
        original, top = cls(), (10, 50, 300, 1000)[seed % 4]
        churn(original, seed, seed % 150, top)
        copied, frozen = copy([original, frozenset(original)])
        assert (type(copied), list(frozen)) == (cls, list(frozenset(original)))
        assert churn(copied, -seed, 80, top) == churn(original, -seed, 80, top)


def test_a_kept_set_holds_what_a_plain_one_does():
    kept, plain = KeptSet("abc"), set("abc")
    for members in (kept, plain):
        members |= {"d"}
        members ^= {"a", "e"}
        members -= {"b"}
        members.add("b")
    assert kept == plain and list(kept) == ["c", "d", "e", "b"] == [kept.pop() for _ in range(4)]


def test_a_forged_table_takes_no_memory():
    assert list(Decoder({}).decode({"set": [2, 1], "table": [2**40, 2**39, [0, 1], []]})) == [2, 1]

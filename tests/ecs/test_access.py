"""What a user's kernel may write, and what is learnt of the rest."""

import random
from random import random as draw

import numba
import numpy as np
import pytest

from mobkit import Array, Column, Entity, KernelError, Phase, Resource, Rows, World, component, fixed, kernel, system
from mobkit.components import Kind
from mobkit.ecs import Identity, Schedule


@component
class Purse:
    coins: int = 0
    worth: float = 0.0
    friend: int = 1
    slots: Array[np.int32] = fixed(2)


class Bank(Resource):
    coins: int


class Saver(Entity):
    purse: Purse
    bank: Bank

    @kernel
    def earn(self) -> None:
        self.purse.coins += 1


Purses, Savers = Column[Purse], Column[Saver]


@kernel
def pay(purse: Purse) -> None:
    purse.coins += 1


@kernel
def pay_row(purses: Purses, row: int) -> None:
    purses[row].coins += 1


@kernel
def both(saver: Saver) -> tuple[Saver, Saver]:
    return saver, saver.find(1)


@numba.njit
def bump(slots):
    slots[0] += 1


@numba.extending.register_jitable
def unseen(purse):
    purse.coins += 1


def compiled(body, threads=True):
    """A system whose last line, in a loop over its rows, is given."""
    head = "def deed(rows: Rows, purses: Purses, savers: Savers, bank: Bank) -> None:\n"
    head += "  total = 0\n  for row in rows:\n"
    space = dict(globals())
    exec(compile(f"{head}    me = savers[row]; other = me.find(me.purse.friend)\n    {body}", "deed.py", "exec"), space)
    return system(Phase.LIFE, threads=threads)(space["deed"])


@pytest.mark.parametrize(
    ("body", "words"),
    [
        ("held = other.purse if row else me.purse; held.coins += 1", "Purse.coins of another entity"),
        ("pay(both(me)[1].purse)", "Purse.coins of another entity"),
        ("other.chance(0.5)", "chance() changes Identity."),
        ("pay_row(purses, row + 1)", "of another entity"),
        ("bank.coins += 1", "Bank.coins, which all threads share"),
        ("me.identity.id = 5", "only the engine may write Identity.id"),
        ("me.purse.coins += 0.5", "Purse.coins is an int"),
        ("me.purse.worth = np.random.random()", "will not replay"),
        ("other.earn()", "of another entity"),
        ("bump(other.purse.slots)", "Purse.slots of another entity"),
        ("other.get(Purse).slots.fill(0)", "of another entity"),
        ("slots = other.purse.slots[:1]; slots += 1", "of another entity"),
        ("np.abs(me.purse.slots, other.purse.slots)", "of another entity"),
        ("purses[rows[0]].coins = 1", "of another entity"),
        ("purses['coins'][:] = 0", "of another entity"),
        ("purses[0] = purses[row]", "of another entity"),
        ("for purse in purses: purse.coins = 1", "of another entity"),
        ("for near in rows: purses[near].coins = row", "of another entity"),
        ("for one in (me, other): one.earn()", "of another entity"),
        ("held = [me.purse.slots]; held.append(other.purse.slots); held[1][0] = 1", "of another entity"),
        ("me.bank.coins = 1", "all threads share"),
        ("me.row_index.first[0] = 1", "only the engine may write RowIndex.first"),
        ("me.get(Kind)['species'] = 1", "only the engine may write Kind.species"),
        ("purses['coins'][row] = me.purse.worth", "is an int"),
        ("me.purse.slots[0] = row / 2", "is an int"),
        ("pay_row(purses, row / 1)", "row of pay_row() is an int"),
        ("me.purse.worth = random.random()", "will not replay"),
        ("me.purse.worth = draw()", "will not replay"),
        ("np.random.seed(1)", "will not replay"),
        ("np.random.default_rng(1).random()", "mob.random()"),
        ("breakpoint()", "MOBKIT_DEBUG=1"),
    ],
)
def test_a_mistake_is_refused_with_its_line(body, words):
    with pytest.raises(KernelError, match=r"\.py, line \d+: ") as error:
        _ = compiled(body).kernel.compiled
    assert words in str(error.value)


def test_the_row_in_hand_may_be_written_in_any_way():
    deeds = [
        "pay(both(me)[0].purse); pay_row(purses, row); pay_row(purses, me.row); me.earn(); bump(me.purse.slots)",
        "savers.at(int(row)).get(Purse).worth = other.purse.friend + bank.coins + me.random(); other.remove()",
        "purses['coins'][row] = round(me.purse.worth); mine = other.purse.slots.copy(); mine[0] = 1",
    ]
    access = compiled("; ".join(deeds)).kernel.access
    assert {"user.Purse.coins", "user.Purse.worth", "user.Purse.slots", "Identity.draws"} <= access.writes


def test_so_may_rows_that_are_counted():
    @system(Phase.LIFE, threads=True)
    def count(rows: Rows, purses: Purses) -> None:
        for index in range(len(rows)):
            purses[rows[index]].coins += 1
        for _, row in enumerate(rows):
            for step in range(3):
                purses[row].worth += purses[0].friend * step
            if purses[row].worth < 0:
                raise ValueError

    assert not count.kernel.access.races_itself


@pytest.mark.parametrize(
    "body",
    [
        "me.purse.coins = len(rows)",
        "purses[rows[(row + 1) % len(rows)]].coins = row",
        "if me.purse.coins: break",
        "me.purse.coins = total = (total if row else 0) + 1",
        "pass\n  savers[0].remove()",
        "unseen(other.purse)",
    ],
)
def test_what_depends_on_a_threads_share_of_the_rows_or_cannot_be_followed_keeps_to_one(body):
    assert compiled(body).kernel.access.races_itself


def test_one_thread_may_write_to_anyone_but_not_to_the_engines_fields():
    assert "user.Purse.coins" in compiled("other.earn(); bank.coins += 1", threads=False).kernel.access.writes

    def renumber(identities: Column[Identity]) -> None:
        identities[0] = identities[1]

    with pytest.raises(KernelError, match=r"only the engine may write Identity\.id"):
        _ = kernel(renumber).compiled


def test_a_system_that_reads_what_it_writes_in_other_rows_gives_what_one_thread_would():
    relay = compiled("me.purse.coins = purses[row - 1].coins + 1")
    world = World(threads=2)
    world.create_many(50_000, {Purse: Purse.__layout__.blank})
    schedule = Schedule(world)
    schedule.add(relay)
    schedule.tick()
    assert world.column(Purse)["coins"].tolist() == list(range(1, 50_001))
    assert len(schedule.runners[0]._calls) == 1


_USED_BY_NAME = random, draw, Kind

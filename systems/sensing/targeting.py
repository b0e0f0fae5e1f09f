"""Whom a mob can see, attack or pick out. Sensors and goals all ask here."""

import math
from enum import IntEnum
from typing import NamedTuple

from ...components import Controls, Difficulty, Equipment, GameMode, Goals, Player, Rider
from ...ecs import NO_ROW, NOBODY, kernel, symbol
from ...terrain import grown, is_clear, length
from ..api.base_body import BaseBody
from ..api.base_mob import AnyMob, BaseMob
from ..api.memories import ATTACK_TARGET
from ..conditions.machine import evaluate, holds
from ..relations import NO_KINDS
from ..species_registry import EMPTY_LIST, NO_CONDITION
from .allies import are_allies
from .neighbour_grid import Neighbour

SIGHT_LIMIT = 128.0
INVISIBILITY = symbol("invisibility")


class Wanted(NamedTuple):
    """What a mob is looking for. Make one with `wanted`."""

    kinds: int
    range: float
    sight: int  # these two are truth values
    combat: int
    holding: int  # a list of items
    where: int  # a condition on the other
    passengers: int  # whether its own count


class Rejection(IntEnum):
    """Why a mob passes over another. A list or a condition that is to blame is added on, times `DETAIL`."""

    NONE = 0
    GONE = 1
    ITSELF = 2
    PROTECTED = 3
    NOT_IN_SURVIVAL = 4
    PEACEFUL = 5
    ALLY = 6
    BANNED = 7
    PASSENGER = 8
    NOT_HOLDING = 9
    UNNOTICED = 10
    CONDITION = 11
    BLIND = 12
    OUT_OF_SIGHT = 13


DETAIL = len(Rejection)


@kernel
def wanted(
    kinds: int,
    range: float,
    sight: bool = True,
    combat: bool = False,
    holding: int = EMPTY_LIST,
    where: int = 0,
    passengers: bool = True,
) -> Wanted:
    """Say whom a mob is looking for, for `find_nearest` and `accepts`.

        player = mob.find_nearest(wanted(self.of, 16.0, combat=True))

    Args:
        kinds: A `Kinds` parameter.
        range: In blocks. Those who sneak, are invisible or wear a disguise are noticed only within a part of it.
        sight: Only those that it can see.
        combat: Only those that it may attack.
        holding: An `Items` parameter. If it is not empty, only those with one of them in a hand.
        where: A `ConditionOnOther` parameter.
        passengers: Whether its own passengers count.
    """
    return Wanted(kinds, range, 1 if sight else 0, 1 if combat else 0, holding, where, 1 if passengers else 0)


@kernel
def can_see(body: BaseBody, other: BaseBody) -> bool:
    """Whether another is within 128 blocks, and a line from eye to eye meets no block."""
    gap = body.distance_to(other.feet)
    seen = gap <= SIGHT_LIMIT and is_clear(body.terrain, body.eyes, other.eyes)
    return seen or body.refuse("{}, {} blocks off, is out of sight", other, gap)


@kernel
def can_attack(mob: BaseMob, other: BaseMob) -> bool:
    """Whether another is fair game: alive, open to attack, no ally, and not in the mob's `cannot_attack`."""
    cause = _why_not_attack(mob, other)
    return not cause or mob.refuse("{} {:rejection}", other, cause)


@kernel
def _why_not_attack(mob: BaseMob, other: BaseMob) -> int:
    if not other.alive:
        return Rejection.GONE.value
    if other.health.invulnerable or other.health.ignored:
        return Rejection.PROTECTED.value
    if game_mode(other) != GameMode.SURVIVAL:
        return Rejection.NOT_IN_SURVIVAL.value
    if other.species.is_player and mob.environment.difficulty == Difficulty.PEACEFUL:
        return Rejection.PEACEFUL.value
    if are_allies(mob, other):
        return Rejection.ALLY.value
    for index in range(mob.kin.first_ban, mob.kin.first_ban + mob.kin.bans):
        ban = mob.relations.bans[index]
        named = (ban.of == NO_KINDS or other.is_one_of(ban.of)) and not other.is_one_of(ban.but)
        if named and holds(mob, ban.when) and holds(other, ban.where):
            return Rejection.BANNED.value
    return 0


@kernel
def game_mode(body: BaseBody) -> int:
    return body.get(Player).game_mode if body.has(Player) else GameMode.SURVIVAL.value


@kernel
def visibility(other: BaseBody) -> float:
    """The share of a mob's range within which it notices this one."""
    if not other.has(Goals):
        return 1.0
    share = 0.8 if other.get(Controls).sneak else 1.0
    if other.effect(INVISIBILITY):
        worn = other.get(Equipment)
        pieces = (worn.head != 0) + (worn.chest != 0) + (worn.legs != 0) + (worn.feet != 0)
        share *= 0.7 * (pieces / 4 if pieces else 0.1)
    return share


@kernel
def _is_noticed(mob: BaseMob, other: BaseMob, reach: float) -> bool:
    """Nothing hides anyone within two blocks, nor shakes off a pursuer."""
    gap = mob.distance_to(other.feet)
    if reach <= 0 or gap <= 2:
        return True
    disguised = other.has(Equipment) and mob.registry.lists_name(mob.kin.fooled_by, other.equipment.head)
    if gap <= reach * visibility(other) * (0.5 if disguised else 1.0):
        return True
    return gap <= reach and mob.recall(ATTACK_TARGET) == other.id


@kernel
def is_holding(other: BaseBody, items: int) -> bool:
    """Whether it has one of the items of an `Items` parameter in either hand."""
    if not other.has(Equipment):
        return False
    hands = other.get(Equipment)
    return other.registry.lists_name(items, hands.main_hand) or other.registry.lists_name(items, hands.off_hand)


@kernel
def accepts(mob: BaseMob, other: BaseMob, want: Wanted) -> bool:
    """Whether another passes the tests of a `wanted(...)`, whatever its kind. A range of 0 is no limit."""
    cause = _why_not_accept(mob, other, want)
    return not cause or mob.refuse("{}, {} blocks off, {:rejection}", other, mob.distance_to(other.feet), cause)


@kernel
def _why_not_accept(mob: BaseMob, other: BaseMob, want: Wanted) -> int:
    """The cheapest tests come first."""
    if other.row == mob.row:
        return Rejection.ITSELF.value
    if other.has(Goals) and not other.alive:
        return Rejection.GONE.value
    if game_mode(other) == GameMode.SPECTATOR:
        return Rejection.NOT_IN_SURVIVAL.value
    if not want.passengers and other.has(Rider) and other.get(Rider).vehicle == mob.id:
        return Rejection.PASSENGER.value
    if want.holding and not is_holding(other, want.holding):
        return Rejection.NOT_HOLDING.value + DETAIL * want.holding
    if not _is_noticed(mob, other, want.range):
        return Rejection.UNNOTICED.value
    cause = _why_not_attack(mob, other) if want.combat else 0
    if cause:
        return cause
    if not holds(other, want.where):
        return Rejection.CONDITION.value + DETAIL * want.where
    if want.sight and mob.kin.blind_when != NO_CONDITION and holds(mob, mob.kin.blind_when):
        return Rejection.BLIND.value + DETAIL * mob.kin.blind_when
    seen = not want.sight or (
        mob.distance_to(other.feet) <= SIGHT_LIMIT and is_clear(mob.terrain, mob.eyes, other.eyes)
    )
    return 0 if seen else Rejection.OUT_OF_SIGHT.value


@kernel
def population(body: BaseBody, kinds: int) -> int:
    """How many of some kinds there are in the whole world."""
    members, count = body.registry.members, 0
    for species in range(members.shape[1]):
        if members[kinds, species]:
            count += body.grid.headcounts[species]
    return count


@kernel
def find_nearest(mob: AnyMob, want: Wanted) -> AnyMob:
    """The nearest entity that passes the tests of a `wanted(...)`. Ask whether it `exists` before using it."""
    if mob.reason.asked:
        mob.reason.nearest = math.inf
        mob.refuse("no {:kinds} within {} blocks", want.kinds, want.range)
    grid, members, candidates = mob.grid, mob.registry.members, population(mob, want.kinds)
    if not candidates:
        return mob.at(NO_ROW)
    best, box = (want.range, NO_ROW), grown(mob.bounds, want.range, 0.0, want.range)
    # A few players among many zombies are found sooner by trying them all than by looking round.
    if candidates * grid.across * grid.along <= grid.count * (2 * want.range * grid.scale + 1) ** 2:
        for species in range(members.shape[1]):
            if members[want.kinds, species]:
                for near in grid.near_of(species, box):
                    best = _nearer(mob, want, near, best) if near.species == species else best
    else:
        for near in grid.near(box):
            if members[want.kinds, near.species]:
                best = _nearer(mob, want, near, best)
    return mob.at(best[1])


@kernel
def _nearer(mob: BaseMob, want: Wanted, other: Neighbour, best: tuple[float, int]) -> tuple[float, int]:
    here = mob.position
    gap = length(other.x - here.x, other.y - here.y, other.z - here.z)
    if gap < best[0] or (gap == best[0] and other.row < best[1]):
        cause = _why_not_accept(mob, mob.at(other.row), want)
        if not cause:
            return gap, other.row
        if mob.reason.asked and gap < mob.reason.nearest and other.row != mob.row:
            mob.reason.nearest = gap
            mob.refuse("the nearest {:kind}, {} blocks off, {:rejection}", mob.at(other.row), gap, cause)
    return best


@kernel
def find_lowest(mob: AnyMob, want: Wanted, rank: int, but: int = NOBODY) -> AnyMob:
    """Of the living who pass the tests of a `wanted(...)`, the lowest in rank. Ask whether it `exists`.

        weakest = mob.find_lowest(wanted(self.of, 16.0, combat=True), self.rank)  # rank = "health"

    Args:
        want: Whom it looks for.
        rank: A `ConditionOnOther` parameter that gives a number. Those who lack the value come last. Of equals, it
            takes the nearest, and then the lowest id.
        but: The id of one to pass over.
    """
    members, box = mob.registry.members, grown(mob.bounds, want.range, 0.0, want.range)
    best = (0.0, 0.0, NOBODY)
    for species in range(members.shape[1]):
        if members[want.kinds, species]:
            for near in mob.grid.near_of(species, box):
                if near.species == species and mob.at(near.row).id != but:
                    best = _lower(mob, mob.at(near.row), want, rank, best)
    return mob.find(best[2])


@kernel
def _lower(
    mob: BaseMob, other: BaseMob, want: Wanted, rank: int, best: tuple[float, float, int]
) -> tuple[float, float, int]:
    """The better of two keys. Only one who would be the best so far is worth a line of sight."""
    gap = mob.distance_to(other.feet)
    if gap > want.range or not other.alive:
        return best
    value = evaluate(other, rank) if rank else 0.0
    key = (math.inf if math.isnan(value) else value, gap, other.id)
    return key if (best[2] == NOBODY or key < best) and not _why_not_accept(mob, other, want) else best

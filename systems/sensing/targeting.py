"""Whom a mob can see, attack or pick out. Sensors and goals all ask here."""

from typing import NamedTuple

from ...components import Controls, Difficulty, Equipment, GameMode, Goals, Player, Rider
from ...ecs import NO_ROW, kernel, symbol
from ...terrain import is_clear
from ...terrain.geometry import grown, length
from ..api.body import Body
from ..api.memories import ATTACK_TARGET
from ..api.mob import Mob
from ..conditions.machine import holds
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
    return Wanted(kinds, range, 1 if sight else 0, 1 if combat else 0, holding, where, 1 if passengers else 0)


@kernel
def can_see(body: Body, other: Body) -> bool:
    """Whether a line from eye to eye meets no block."""
    return body.distance_to(other.feet) <= SIGHT_LIMIT and is_clear(body.terrain, body.eyes, other.eyes)


@kernel
def can_attack(mob: Mob, other: Mob) -> bool:
    """Whether the other is fair game: open to attack, no ally, and not in the mob's `cannot_attack`."""
    if not other.alive or other.health.invulnerable or other.health.ignored or game_mode(other) != GameMode.SURVIVAL:
        return False
    if (other.species.is_player and mob.environment.difficulty == Difficulty.PEACEFUL) or are_allies(mob, other):
        return False
    for index in range(mob.kin.first_ban, mob.kin.first_ban + mob.kin.bans):
        ban = mob.relations.bans[index]
        named = (ban.of == NO_KINDS or other.is_one_of(ban.of)) and not other.is_one_of(ban.but)
        if named and holds(mob, ban.when) and holds(other, ban.where):
            return False
    return True


@kernel
def game_mode(body: Body) -> int:
    return body.get(Player).game_mode if body.has(Player) else GameMode.SURVIVAL.value


@kernel
def visibility(other: Body) -> float:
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
def _is_noticed(mob: Mob, other: Mob, reach: float) -> bool:
    """Nothing hides anyone within two blocks, nor shakes off a pursuer."""
    gap = mob.distance_to(other.feet)
    if reach <= 0 or gap <= 2:
        return True
    disguised = other.has(Equipment) and mob.registry.lists_name(mob.kin.fooled_by, other.equipment.head)
    if gap <= reach * visibility(other) * (0.5 if disguised else 1.0):
        return True
    return gap <= reach and mob.recall(ATTACK_TARGET) == other.id


@kernel
def is_holding(other: Body, items: int) -> bool:
    if not other.has(Equipment):
        return False
    hands = other.get(Equipment)
    return other.registry.lists_name(items, hands.main_hand) or other.registry.lists_name(items, hands.off_hand)


@kernel
def fits(mob: Mob, other: Mob, want: Wanted) -> bool:
    """The whole targeting test but for the kind, with the cheapest parts first."""
    if other.row == mob.row or (other.has(Goals) and not other.alive) or game_mode(other) == GameMode.SPECTATOR:
        return False
    if not want.passengers and other.has(Rider) and other.get(Rider).vehicle == mob.id:
        return False
    if (want.holding and not is_holding(other, want.holding)) or not _is_noticed(mob, other, want.range):
        return False
    if (want.combat and not can_attack(mob, other)) or not holds(other, want.where):
        return False
    if not want.sight:
        return True
    return not (mob.kin.blind_when != NO_CONDITION and holds(mob, mob.kin.blind_when)) and can_see(mob, other)


@kernel
def population(body: Body, kinds: int) -> int:
    """How many of some kinds there are in the whole world."""
    members, count = body.registry.members, 0
    for species in range(members.shape[1]):
        if members[kinds, species]:
            count += body.grid.headcounts[species]
    return count


@kernel
def find_nearest(mob: Mob, want: Wanted) -> Mob:
    """The nearest entity that fits. Ask whether it `exists`."""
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
def _nearer(mob: Mob, want: Wanted, other: Neighbour, best: tuple[float, int]) -> tuple[float, int]:
    here = mob.position
    gap = length(other.x - here.x, other.y - here.y, other.z - here.z)
    if (gap < best[0] or (gap == best[0] and other.row < best[1])) and fits(mob, mob.at(other.row), want):
        return gap, other.row
    return best

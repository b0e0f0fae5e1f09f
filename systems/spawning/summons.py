"""Mobs calling on others: rousing their kin, summoning help, taking an owner."""

from ...components import Allegiance, Bred
from ...ecs import NOBODY, Column, Int32, Phase, Requests, Symbol, kernel, request, system
from ...terrain import Vec
from ...terrain.geometry import distance, grown, point_box
from ..api.memories import ATTACK_TARGET, Holds, memory
from ..api.mob import Mob

ALERTED_TO = memory("alerted_to", Holds.ENTITY)
ALERT_TICKS, ALERT_HEIGHT = 4, 10.0


@request
class Alert:
    """Tell those of the caller's type who are within its follow range, and have no target, about an enemy."""

    caller: int = NOBODY
    enemy: int = NOBODY


@request
class Summons:
    """Spawn a mob, unless there are `cap` of its type within `range` of the place."""

    kind: Symbol = 0
    x: float = 0.0
    y: float = 0.0
    z: float = 0.0
    owner: int = NOBODY
    cap: Int32 = 1
    range: float = 16.0
    parent: int = NOBODY  # with one, the mob is a baby
    velocity_x: float = 0.0
    velocity_z: float = 0.0


@request
class Submission:
    """Have a mob that can be tamed accept an owner."""

    pet: int = NOBODY
    owner: int = NOBODY


@system(Phase.LIFE)
def alert_kin(alerts: Requests[Alert], mobs: Column[Mob]) -> None:
    for alert in alerts:
        caller = mobs[0].find(alert.caller)
        if not caller.exists:
            continue
        reach = caller.attributes.follow_range
        for near in caller.grid.near(grown(caller.bounds, reach, 0.0, reach)):
            if near.species == caller.kind.species and abs(near.y - caller.position.y) <= ALERT_HEIGHT:
                other = caller.at(near.row)
                if caller.distance_to(other.feet) <= reach and not other.remembers(ATTACK_TARGET):
                    other.remember(ALERTED_TO, alert.enemy, ALERT_TICKS)


@system(Phase.LIFE, precompile=False)
def answer_summons(calls: Requests[Summons], mobs: Column[Mob]) -> None:
    """The cap is kept here, since mobs that call in the same tick know nothing of each other."""
    for number in range(len(calls)):
        call = calls[number]
        place = Vec(call.x, call.y, call.z)
        there = count_near(mobs[0], call.kind, place, call.range, call.cap)
        for earlier in calls[:number]:
            there += earlier.kind == call.kind and distance(place, Vec(earlier.x, earlier.y, earlier.z)) <= call.range
        if there < call.cap:
            spawn = mobs[0].spawn(call.kind, place)
            spawn.owner, spawn.baby = call.owner, call.parent != NOBODY
            spawn.velocity_x, spawn.velocity_z = call.velocity_x, call.velocity_z
            if spawn.baby:
                mobs[0].emit(Bred).first = call.parent
        else:
            call.kind = 0  # Refused, so later calls do not count it.


@kernel
def count_near(mobs: Mob, kind: int, place: Vec, reach: float, most: int) -> int:
    """How many of the type with this symbol are within a distance of a place, up to `most`."""
    count = 0
    for near in mobs.grid.near(grown(point_box(place), reach, 0.0, reach)):
        other = mobs.at(near.row)
        count += other.kind.name == kind and other.distance_to(place) <= reach
        if count >= most:
            break
    return count


@system(Phase.LIFE, precompile=False)
def submit(submissions: Requests[Submission], mobs: Column[Mob]) -> None:
    for submission in submissions:
        pet = mobs[0].find(submission.pet)
        if pet.exists and pet.has(Allegiance):
            pet.get(Allegiance).owner = submission.owner

"""Mobs calling on others: rousing their kin, summoning help, taking an owner."""

from ...components import Alert, Allegiance, Bred, Summons, Taming
from ...ecs import NOBODY, Column, Phase, Requests, kernel, system
from ...terrain import Vec
from ...terrain.geometry import distance, grown, point_box
from ..api.base_body import BaseBody
from ..api.base_mob import BaseMob
from ..api.memories import ATTACK_TARGET, Holds, memory

ALERTED_TO = memory("alerted_to", Holds.ENTITY)
ALERT_TICKS, ALERT_HEIGHT = 4, 10.0


@system(Phase.LIFE)
def alert_kin(alerts: Requests[Alert], mobs: Column[BaseMob]) -> None:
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
def answer_summons(calls: Requests[Summons], mobs: Column[BaseMob]) -> None:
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
def count_near(mobs: BaseBody, kind: int, place: Vec, reach: float, most: int) -> int:
    """How many entities of the type with the symbol `kind` are within `reach` blocks of a place, up to `most`."""
    count = 0
    for near in mobs.grid.near(grown(point_box(place), reach, 0.0, reach)):
        other = mobs.at(near.row)
        count += other.kind.name == kind and other.distance_to(place) <= reach
        if count >= most:
            break
    return count


@system(Phase.LIFE, precompile=False)
def submit(submissions: Requests[Taming], mobs: Column[BaseMob]) -> None:
    for submission in submissions:
        pet = mobs[0].find(submission.pet)
        if pet.exists and pet.has(Allegiance):
            pet.get(Allegiance).owner = submission.owner

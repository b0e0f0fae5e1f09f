"""Vibrations: what makes them, what stops them, and the sensor that feels them."""

import math

from mobkit import (
    NOBODY,
    Blocks,
    Cell,
    Column,
    Distance,
    Events,
    Holds,
    Mob,
    Phase,
    Rows,
    Ticks,
    Vec,
    kernel,
    memory,
    sensor,
    system,
    written,
)
from mobkit.components import BlockChanged, Exploded, Projectile
from mobkit.terrain import MISS, cast_move, cell_of, distance, foot_of

from .components import Listener

VIBRATION = memory("vibration", Holds.CELL)
VIBRATION_SOURCE = memory("vibration_source", Holds.ENTITY)
VIBRATION_SHOOTER = memory("vibration_shooter", Holds.ENTITY)
SAMPLES = 4  # for each block of a vibration's way


class ListenerView(Mob):
    listener: Listener


@system(Phase.SENSE, before="run_sensors")
def overhear(rows: Rows, mobs: Column[ListenerView], changes: Events[BlockChanged], blasts: Events[Exploded]) -> None:
    """Sensors cannot read events, so each listener is handed the nearest."""
    for row in rows:
        mob = mobs[row]
        mob.listener.noise = 0.0
        for change in changes:
            if not (mob.terrain.palette.blocks[change.before].fluid or mob.terrain.palette.blocks[change.after].fluid):
                _offer(mob, foot_of(Cell(change.x, change.y, change.z)))
        for blast in blasts:
            _offer(mob, foot_of(cell_of(Vec(blast.x, blast.y, blast.z))))


@kernel
def _offer(mob: ListenerView, place: Vec) -> None:
    ear = mob.listener
    if not ear.noise or mob.distance_to(place) < mob.distance_to(mob.place_from(ear.noise)[1]):
        ear.noise = mob.value_of(place)


@sensor(scan_rate=1, writes=[VIBRATION, VIBRATION_SOURCE, VIBRATION_SHOOTER], known_as="VibrationSystem")
class Vibrations:
    """Feels the nearest step, landing, wound, impact, blast or changed block. It travels a block a tick.

    For the tick of its arrival, `vibration` is the place. `vibration_source` is who made it, or
    `vibration_shooter` whose projectile did. Those that the mob may not attack go unheard.
    """

    range: Distance = 16.0
    deaf_ticks: Ticks = 40  # after each
    muffled_by: Blocks = written([])  # steps on these are silent, and whole blocks of them stop vibrations

    def sense(self, mob: ListenerView) -> None:
        ear, tick = mob.listener, mob.clock.tick
        if not ear.cell and tick >= ear.deaf_until:
            _listen(mob, self.range, self.muffled_by)
        if ear.cell and tick >= ear.arrives:
            mob.remember(VIBRATION, ear.cell, 0)
            if mob.find(ear.source).alive:
                mob.remember(VIBRATION_SHOOTER if ear.shot else VIBRATION_SOURCE, ear.source, 0)
            ear.cell, ear.deaf_until = 0.0, tick + self.deaf_ticks


@kernel
def _listen(mob: ListenerView, reach: float, mufflers: int) -> None:
    if mob.listener.noise:
        reach = _catch(mob, mob.place_from(mob.listener.noise)[1], NOBODY, False, reach, mufflers)
    for other in mob.nearby(reach):
        if mob.distance_to(other.feet) > reach:
            continue
        if other.has(Projectile):
            if _is_landing(other):
                reach = _catch(mob, other.feet, other.get(Projectile).owner, True, reach, mufflers)
        elif other.is_mob and (_is_wounded(other) or _treads(other)):
            if mob.can_attack(other) and (_is_wounded(other) or not _stands_on(other, mufflers)):
                reach = _catch(mob, other.feet, other.id, False, reach, mufflers)


@kernel
def _catch(mob: ListenerView, place: Vec, source: int, shot: bool, reach: float, mufflers: int) -> float:
    """Send a vibration on its way, if it is the nearest so far. Returns the distance of the nearest."""
    ear, gap = mob.listener, mob.distance_to(place)
    if gap > reach or _is_muffled(mob, Vec(place.x, math.floor(place.y) + 0.5, place.z), mufflers):
        return reach
    ear.cell, ear.source, ear.shot = mob.value_of(place), source, shot
    ear.arrives = mob.clock.tick + int(gap)
    return gap


@kernel
def _is_landing(shot: Mob) -> bool:
    move = Vec(shot.velocity.x, shot.velocity.y, shot.velocity.z)
    return not shot.get(Projectile).stuck and cast_move(shot.terrain, shot.feet, move) != MISS


@kernel
def _is_wounded(other: Mob) -> bool:
    return other.clock.tick - other.last_hurt.tick <= 1


@kernel
def _treads(other: Mob) -> bool:
    contact = other.contact
    steps = contact.landed_from > 0 or (contact.moving and (contact.on_ground or contact.water_depth > 0))
    return steps and not (contact.carried or other.controls.sneak)


@kernel
def _stands_on(other: Mob, blocks: int) -> bool:
    x, y, z = other.feet
    return other.is_block(Vec(x, y - 0.01, z), blocks)


@kernel
def _is_muffled(mob: Mob, start: Vec, mufflers: int) -> bool:
    end = mob.eyes
    steps = int(SAMPLES * distance(start, end)) if mufflers else 0
    for step in range(steps):
        share = step / steps
        x, y, z = (end.x - start.x) * share, (end.y - start.y) * share, (end.z - start.z) * share
        block = mob.terrain.block_around(Vec(start.x + x, start.y + y, start.z + z))
        if block.cube and mob.is_among(block.name, mufflers):
            return True
    return False

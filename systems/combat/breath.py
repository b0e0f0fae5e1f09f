"""Drowning, suffocating and freezing."""

from ...components import Breath, Contact, Dismount, Rider
from ...ecs import NOBODY, Column, Int32, Phase, Requests, Rows, kernel, request, symbol, system
from ...terrain import WATER, Box, cells_of, overlap
from ..api.base_mob import BaseMob
from ..navigation.nav_profile import WATER_BREATHING
from ..navigation.safety.reflexes import LOOK_TICKS, watch_water
from ..physics.collision import POWDER_SNOW
from ..physics.surroundings import block_of
from ..physics.travel import FROZEN
from .damage import deal_damage

DROWN, IN_WALL, FREEZE = map(symbol, ("drown", "in_wall", "freeze"))


@request
class Chill:
    """Add to a mob's frost."""

    target: int = NOBODY
    ticks: Int32 = 0


@system(Phase.LIFE, before=deal_damage, precompile=False)
def take_chills(chills: Requests[Chill], mobs: Column[BaseMob]) -> None:
    for chill in chills:
        mob = mobs[0].find(chill.target)
        if mob.alive and mob.has(Breath) and not (mob.is_immune(FREEZE) or mob.health.invulnerable):
            mob.get(Breath).frost = min(mob.get(Breath).frost + chill.ticks, FROZEN)


@system(Phase.LIFE, before=deal_damage, threads=True)
def breathe(rows: Rows, mobs: Column[BaseMob], breath: Column[Breath], contact: Column[Contact]) -> None:
    for row in rows:
        lungs = breath[row]
        if contact[row].entangled or lungs.air < lungs.capacity or lungs.frost or lungs.gills:
            _use_air(mobs[row], lungs)
            _feel_cold(mobs[row], lungs)
        if contact[row].buried and not mobs[row].box.ghost and _is_smothered(mobs[row]):
            _smother(mobs[row])


@kernel
def _use_air(mob: BaseMob, lungs: Breath) -> None:
    if lungs.gills:
        choking = mob.contact.water_depth == 0
    else:
        choking = mob.contact.eye_fluid == WATER and not mob.terrain.block_around(mob.eyes).bubbles
    if not choking:
        lungs.air = min(lungs.air + lungs.gulp, lungs.capacity)
    elif not (mob.is_immune(DROWN) or mob.effect(WATER_BREATHING)):
        lungs.air -= 1
        if lungs.air <= -20:
            lungs.air = 0
            mob.hurt(2.0, DROWN)
    if (choking or mob.contact.water_depth > 0) and (mob.clock.tick + mob.id) % LOOK_TICKS == 0:
        watch_water(mob, lungs, choking)


@kernel
def _feel_cold(mob: BaseMob, lungs: Breath) -> None:
    if block_of(mob).freezes and not (mob.is_immune(FREEZE) or mob.is_immune(POWDER_SNOW) or _is_warm(mob)):
        lungs.frost = min(lungs.frost + 1, FROZEN)
        if lungs.frost == FROZEN and mob.clock.tick % 40 == 0:
            mob.hurt(1.0, FREEZE)
    else:
        lungs.frost = max(lungs.frost - 2, 0)


@kernel
def _is_warm(mob: BaseMob) -> bool:
    worn, warm = mob.equipment, False
    for name in (worn.head, worn.chest, worn.legs, worn.feet):
        warm |= mob.rules.item(name).warm
    return warm


@kernel
def _smother(mob: BaseMob) -> None:
    """One who rides a mob gets off instead. A boat or a cart holds its passenger."""
    if mob.has(Rider) and mob.find(mob.get(Rider).vehicle).is_mob:
        mob.emit(Dismount).rider = mob.id
    else:
        mob.hurt(1.0, IN_WALL)


@kernel
def _is_smothered(mob: BaseMob) -> bool:
    """Whether a flat square at its eyes cuts a block that suffocates."""
    (x, y, z), half = mob.eyes, 0.4 * mob.box.width
    square = Box(x - half, y - 1e-6, z - half, x + half, y + 1e-6, z + half)
    first, last = cells_of(square)
    for x in range(first.x, last.x):
        for z in range(first.z, last.z):
            block = mob.terrain.block_at(x, first.y, z)
            for number in range(block.box_count * block.suffocates):
                if overlap(square, mob.terrain.box_of(block, number, x, first.y, z)):
                    return True
    return False

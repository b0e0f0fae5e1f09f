"""How the living move: walking, jumping, climbing and swimming, by the keys that their minds hold down."""

import math

import numpy as np

from ...components import Breath, Effects, External, Fins, Mode, Move, Navigator, Waypoints
from ...ecs import Column, Phase, Rows, cold_kernel, kernel, symbol, system
from ...ecs.jit.prefetching import upcoming
from ...terrain.geometry import clamp, grown, length, shifted
from ..api.base_body import BaseBody
from ..api.base_mob import BaseMob
from .collision import is_free
from .loads import jump_strength_of
from .moving import JUMP_BOOST, move, prepare, rest_if_settled
from .surroundings import block_of, ground_of, is_surveyed

# The game's constants are single precision.
KEEP_ACROSS, KEEP_UP, KEEP_IN_WATER, KEEP_INPUT, AIR_CONTROL, GRIP = (
    float(np.float32(value)) for value in (0.91, 0.98, 0.8, 0.98, 0.02, 0.21600002)
)
LEAST_SPEED = 0.003
CLIMB_LIMIT = 0.15
CLING = 0.05  # blocks from a wall
SWIM_UP = 0.04
JUMP_DELAY = 10
FROZEN = 140  # ticks in powder snow

SPEED, SLOWNESS, LEVITATION, SLOW_FALLING, DOLPHINS_GRACE = map(
    symbol, ("speed", "slowness", "levitation", "slow_falling", "dolphins_grace")
)


@system(Phase.PHYSICS, threads=True, without=External)
def travel(rows: Rows, mobs: Column[BaseMob]) -> None:
    """Move every mob by one tick. One that lies still, with nothing acting on it, is passed over."""
    for index, row in enumerate(rows):
        mob = mobs[row]
        mob.terrain.expect(mobs[upcoming(rows, index)].feet)
        if not _is_resting(mob) and not mob.contact.carried:
            travel_one(mob)


@kernel
def _is_resting(mob: BaseMob) -> bool:
    controls, velocity = mob.controls, mob.velocity
    stands = (controls.forward == 0) & (controls.strafe == 0)
    idle = stands & (controls.up == 0) & (controls.jump == 0) & (controls.swim_up == 0)
    still = (velocity.x == 0) & (velocity.z == 0) & (velocity.y == mob.footing.resting_fall) & (velocity.y < 0)
    return idle & still and is_surveyed(mob) and not mob.has(Effects)


@kernel
def travel_one(mob: BaseMob) -> None:
    velocity, contact, start = mob.velocity, mob.contact, mob.feet
    prepare(mob)
    fall = velocity.y
    velocity.x, velocity.y, velocity.z = _cut(velocity.x), _cut(velocity.y), _cut(velocity.z)
    _jump(mob)
    swimming, weightless = contact.water_depth > 0 or contact.lava_depth > 0, is_weightless(mob)
    in_water, gravity, keep = contact.water_depth > 0, _gravity(mob), keep_of(mob)
    _accelerate(mob, acceleration_of(mob))
    if contact.climbing and not swimming:
        _hold_on(mob)
    move(mob, mob.attributes.step_height)
    contact.climbing |= contact.blocked and mob.navigator.mode == Mode.CLIMB and _means_to_climb(mob)
    if mob.navigator.mode == Mode.CLIMB and velocity.y < 0 and not (contact.on_ground or contact.climbing):
        contact.climbing = _clings(mob)
    if contact.climbing and ((contact.blocked and _presses_on(mob)) or (mob.controls.jump and not swimming)):
        velocity.y = 0.2
    velocity.x, velocity.z = velocity.x * keep, velocity.z * keep
    if weightless:
        velocity.y *= keep
        contact.fall_distance = 0.0
    elif swimming:
        _sink(mob, in_water, gravity)
    elif mob.effect(LEVITATION):
        velocity.y = (velocity.y + 0.2 * (0.05 * mob.effect(LEVITATION) - velocity.y)) * KEEP_UP
        contact.fall_distance = 0.0
    else:
        velocity.y = (velocity.y - gravity) * KEEP_UP
    if swimming and contact.blocked and mob.navigator.mode != Mode.SWIM:
        _climb_out(mob, start.y)
    rest_if_settled(mob, start, fall)


@kernel
def _cut(speed: float) -> float:
    return 0.0 if abs(speed) < LEAST_SPEED else speed


@kernel
def is_weightless(mob: BaseMob) -> bool:
    """Whether it is in its element: a flier anywhere, or a swimmer in water."""
    mode = mob.navigator.mode
    swims = (mode == Mode.SWIM or mode == Mode.AMPHIBIOUS) and mob.contact.water_depth > shallow_depth(mob)
    return (mode == Mode.FLY or swims) and mob.health.points > 0


@kernel
def is_aloft(body: BaseBody) -> bool:
    """Whether a mob has jumped, been thrown or is falling, and so has little say in where it goes."""
    contact, rising = body.contact, body.velocity.y
    is_wet = contact.water_depth > 0 or contact.lava_depth > 0
    is_borne = is_wet or contact.carried or contact.climbing or body.get(Navigator).mode == Mode.FLY
    return not is_borne and (rising > 0 or (rising < 0 and not contact.on_ground))


@kernel
def _gravity(mob: BaseMob) -> float:
    if mob.velocity.y <= 0 and mob.effect(SLOW_FALLING):
        mob.contact.fall_distance = 0.0
        return min(mob.attributes.gravity, 0.01)
    return mob.attributes.gravity


@kernel
def speed_of(mob: BaseMob) -> float:
    """The speed attribute, with the goal's pace, effects and frost."""
    speed = mob.get(Fins).speed if mob.contact.water_depth > 0 and mob.has(Fins) else mob.attributes.speed
    if mob.has(Breath):
        speed -= 0.05 * mob.get(Breath).frost / FROZEN
    if mob.has(Effects):
        speed *= (1 + 0.2 * mob.effect(SPEED)) * (1 - 0.15 * mob.effect(SLOWNESS))
    return max(speed, 0.0) * mob.controls.pace * mob.controls.speed_factor * (1.3 if mob.controls.sprint else 1.0)


@kernel
def acceleration_of(mob: BaseMob) -> float:
    """What a full input adds to its velocity in this tick."""
    contact = mob.contact
    if contact.water_depth > 0 and mob.has(Fins) and mob.get(Fins).stroke:
        return mob.get(Fins).stroke * speed_of(mob)
    if contact.water_depth > 0 or contact.lava_depth > 0 or mob.navigator.mode == Mode.FLY:
        return AIR_CONTROL
    if contact.on_ground:
        return speed_of(mob) * GRIP / ground_of(mob).slipperiness ** 3
    return AIR_CONTROL * (1.3 if mob.controls.sprint else 1.0)


@kernel
def keep_of(mob: BaseMob) -> float:
    """The share of its velocity across that it keeps in this tick."""
    contact = mob.contact
    if contact.water_depth > 0:
        if mob.has(Fins) and mob.get(Fins).keep:
            return mob.get(Fins).keep
        return 0.96 if mob.effect(DOLPHINS_GRACE) else 0.9 if mob.controls.sprint else KEEP_IN_WATER
    if contact.lava_depth > 0:
        return 0.5
    return KEEP_ACROSS * ground_of(mob).slipperiness if contact.on_ground and not is_weightless(mob) else KEEP_ACROSS


@kernel
def shallow_depth(mob: BaseMob) -> float:
    """Up to this depth a mob wades, and beyond it swims."""
    return 0.4 if mob.box.eye_height >= 0.4 else 0.0


@kernel
def _accelerate(mob: BaseMob, acceleration: float) -> None:
    controls = mob.controls
    if (controls.forward or controls.strafe or controls.up) and mob.health.points > 0:
        forward, strafe = controls.forward * KEEP_INPUT, controls.strafe * KEEP_INPUT
        up = controls.up * KEEP_INPUT if controls.up and is_weightless(mob) else 0.0
        scale = acceleration / max(length(forward, up, strafe), 1.0)
        mob.velocity.y += up * scale
        x, z = facing_of(mob)
        mob.velocity.x += strafe * (z * scale) + forward * (x * scale)
        mob.velocity.z += forward * (z * scale) - strafe * (x * scale)


@kernel
def facing_of(mob: BaseMob) -> tuple[float, float]:
    """The x and z of the direction of its yaw. A mob seldom turns, so they are kept."""
    footing = mob.footing
    if footing.yaw != mob.rotation.yaw:
        footing.yaw, yaw = mob.rotation.yaw, math.radians(np.float64(mob.rotation.yaw))
        footing.ahead_x, footing.ahead_z = -math.sin(yaw), math.cos(yaw)
    return footing.ahead_x, footing.ahead_z


@kernel
def _jump(mob: BaseMob) -> None:
    controls, contact, velocity = mob.controls, mob.contact, mob.velocity
    wanted, controls.swim_up = (controls.jump or controls.swim_up) and mob.health.points > 0, False
    controls.jump_cooldown = max(controls.jump_cooldown - 1, 0) if wanted else 0
    if not wanted:
        return
    depth = contact.lava_depth if contact.lava_depth > 0 else contact.water_depth
    if depth > 0 and (not contact.on_ground or depth > shallow_depth(mob)):
        velocity.y += SWIM_UP
    elif contact.on_ground and controls.jump_cooldown == 0:
        factor = block_of(mob).jump_factor if block_of(mob).jump_factor != 1 else ground_of(mob).jump_factor
        strength = jump_strength_of(mob) * factor + 0.1 * mob.effect(JUMP_BOOST)
        controls.jump_cooldown = JUMP_DELAY
        if strength > 1e-5:
            velocity.y = strength
            if controls.sprint:
                x, z = facing_of(mob)
                velocity.x, velocity.z = velocity.x + 0.2 * x, velocity.z + 0.2 * z


@kernel
def _presses_on(mob: BaseMob) -> bool:
    """One that only hops or is shoved against a vine has no wish to go up it."""
    return mob.controls.forward != 0 or mob.controls.strafe != 0 or mob.controls.driven or not mob.navigator.cautious


@cold_kernel
def _clings(mob: BaseMob) -> bool:
    """A climber that has no more cause to go up a wall lets itself down it, and does not drop."""
    is_wary = mob.navigator.cautious and mob.health.points > 0 and not mob.controls.driven
    return is_wary and not is_free(mob.terrain, grown(mob.bounds, CLING, 0.0, CLING))


@cold_kernel
def _means_to_climb(mob: BaseMob) -> bool:
    """A climber that only brushes a wall, or is shoved against one, would go up it and fall."""
    route = mob.route
    if route.next >= route.count or mob.controls.driven or not mob.navigator.cautious:
        return _presses_on(mob)
    path = mob.get(Waypoints)
    point = path.points[route.next]
    above = mob.position.y - (path.y + point.y)
    return above < -0.01 or (point.move == Move.JUMP and above < mob.attributes.safe_fall_distance)


@kernel
def _hold_on(mob: BaseMob) -> None:
    velocity = mob.velocity
    velocity.x, velocity.z = clamp(velocity.x, -CLIMB_LIMIT, CLIMB_LIMIT), clamp(velocity.z, -CLIMB_LIMIT, CLIMB_LIMIT)
    velocity.y = max(velocity.y, 0.0 if mob.controls.sneak and not block_of(mob).bears else -CLIMB_LIMIT)
    mob.contact.fall_distance = 0.0


@kernel
def _sink(mob: BaseMob, in_water: bool, gravity: float) -> None:
    velocity = mob.velocity
    if in_water or mob.contact.lava_depth <= shallow_depth(mob):
        velocity.y = velocity.y * KEEP_IN_WATER - (0.0 if mob.controls.sprint else gravity / 16)
    else:
        velocity.y *= 0.5
    if not in_water:
        velocity.y -= gravity / 4


@cold_kernel
def _climb_out(mob: BaseMob, start_y: float) -> None:
    velocity = mob.velocity
    rise = velocity.y + 0.6 - mob.position.y + start_y
    if is_free(mob.terrain, shifted(mob.bounds, velocity.x, rise, velocity.z), True):
        velocity.y = 0.3

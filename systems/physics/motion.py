"""Gravity, thrust and drag for all that is not alive, in whichever order its type takes them."""

from ...components import Motion
from ...components.body import MAX_SPEED
from ...ecs import kernel
from ...terrain.geometry import clamp, length
from ..api.body import Body
from .surroundings import ground_of

_MOVE, _ACCELERATE, _DRAG = range(3)
_STEPS = (0, 1, 2, 0, 2, 1, 1, 0, 2, 1, 2, 0, 2, 0, 1, 2, 1, 0)  # three for each `Order`
_SPRING = 0.1  # how hard a fluid pushes a floating thing toward its draught
_FASTEST_RISE = 0.06


class Thing(Body):
    motion: Motion


@kernel
def take_steps(thing: Thing, after_moving: bool) -> None:
    """Take the steps of the tick that come before the move, or those that come after it."""
    moved = False
    for place in range(3):
        step = _STEPS[3 * thing.motion.order + place]
        if step == _MOVE:
            moved = True
        elif moved == after_moving:
            if step == _ACCELERATE:
                _accelerate(thing)
            else:
                _drag(thing)
    if not after_moving:
        velocity, limit = thing.velocity, thing.motion.speed_limit
        velocity.x, velocity.z = clamp(velocity.x, -limit, limit), clamp(velocity.z, -limit, limit)
        velocity.y = clamp(velocity.y, -MAX_SPEED, MAX_SPEED)


@kernel
def _accelerate(thing: Thing) -> None:
    motion, velocity = thing.motion, thing.velocity
    speed = length(velocity.x, velocity.y, velocity.z)
    if motion.thrust and speed > 1e-9:
        gain = 1 + motion.thrust / speed
        velocity.x, velocity.y, velocity.z = velocity.x * gain, velocity.y * gain, velocity.z * gain
    depth = max(thing.contact.water_depth, thing.contact.lava_depth)
    if motion.buoyancy and depth > 0:
        lift = clamp((depth - motion.draught) * _SPRING, -motion.gravity, motion.buoyancy)
        velocity.y += lift if lift < 0 or velocity.y < _FASTEST_RISE else 0.0
    else:
        velocity.y -= motion.gravity


@kernel
def _drag(thing: Thing) -> None:
    motion, velocity, contact = thing.motion, thing.velocity, thing.contact
    across, up = motion.keep_across, motion.keep_up
    if motion.keep_in_water and (contact.water_depth > 0 or contact.lava_depth > 0):
        across = up = motion.keep_in_water
    if contact.on_ground:
        across *= motion.keep_on_ground * (ground_of(thing).slipperiness if motion.grips else 1.0)
    velocity.x, velocity.y, velocity.z = velocity.x * across, velocity.y * up, velocity.z * across

"""The move and jump controls: which keys take a body along a straight leg, and stop it at the end."""

import math

from ....components import Mode, Move, Refuge, Waypoint
from ....ecs import kernel
from ....terrain import WATER, Vec, clamp, length, turned, yaw_of
from ...api.mob import Mob
from ...physics.surroundings import block_of, floor_of
from ...physics.travel import (
    AIR_CONTROL,
    KEEP_ACROSS,
    KEEP_INPUT,
    LEAST_SPEED,
    acceleration_of,
    facing_of,
    is_weightless,
    keep_of,
    speed_of,
)
from ..traffic.ledges import overshoots

SLACK = 0.18  # how far it may swing wide of a waypoint in the open
LEAST_STROKE = 0.4  # of full input. Any weaker, and physics rounds a diagonal swim down to nothing
LEAST_KEPT = 1.75 * LEAST_SPEED  # likewise, what drag must leave of the first step of one who crawls, or is on ice
ON_LINE = 0.02  # further than this from its leg, a mob in traffic does not know that the ground is safe
TOEHOLD = 0.05
LEAD = 0.6  # blocks
TRUE_ENOUGH = 3e-7  # a yaw is single precision
TURN, BETA_TURN = 90.0, 30.0  # degrees a tick
_NO_SHOVE = Vec(0.0, 0.0, 0.0)


@kernel
def release_keys(mob: Mob) -> None:
    controls = mob.controls
    if (controls.forward != 0) | (controls.strafe != 0) | (controls.up != 0) | controls.jump | controls.sneak:
        controls.forward = controls.strafe = controls.up = 0.0
        controls.jump = False
        controls.sneak &= not mob.contact.climbing


@kernel
def steer(
    mob: Mob, start: Vec, end: Vec, point: Waypoint, slack: float, lane: float = 0.0, shove: Vec = _NO_SHOVE
) -> None:
    """Hold the line from `start` to `end`. The body pushes no harder than the game's mobs, but knows its momentum.

    It keeps `lane` blocks to the right of the line. Others are about to add `shove` to its velocity.
    """
    controls, route, feet, velocity = mob.controls, mob.route, mob.feet, mob.velocity
    controls.pace = route.pace
    throttle = 1.0 if mob.navigator.full_throttle else min(speed_of(mob), 1.0)
    if mob.contact.water_depth > 0 or mob.contact.lava_depth > 0:
        swims_hard = mob.is_escaping or (mob.contact.eye_fluid == WATER and mob.navigator.max_dive > 0)
        throttle = max(throttle, (1.0 if swims_hard else LEAST_STROKE) * (throttle > 0))
    gain = acceleration_of(mob) * KEEP_INPUT
    keep = keep_of(mob)
    if (mob.contact.sticky_across or mob.contact.lava_depth > 0) and mob.navigator.cautious:
        throttle = 1.0 * (throttle > 0)  # It struggles.
    elif LEAST_SPEED * (1 - keep) < gain * throttle * keep < LEAST_KEPT and _is_setting_out(mob):
        throttle = min(LEAST_KEPT / (gain * keep), 1.0)
    push = gain * throttle
    if push <= 0 or _is_letting_itself_down(mob, start, end):
        return
    leg = length(end.x - start.x, 0.0, end.z - start.z)
    ahead_x, ahead_z = ((end.x - start.x) / leg, (end.z - start.z) / leg) if leg > 1e-6 else (0.0, 1.0)
    to_go = (end.x - feet.x) * ahead_x + (end.z - feet.z) * ahead_z
    astray = (end.x - feet.x) * ahead_z - (end.z - feet.z) * ahead_x
    route.heading_x, route.heading_z = ahead_x, ahead_z * (leg > 1e-6)
    route.thrust, route.cruise = push, push / (1 - keep)
    in_traffic = lane != 0 or shove != _NO_SHOVE or route.held_up > 0
    leeway = ON_LINE if in_traffic else TOEHOLD if point.tight else 2 * SLACK
    is_off_route = lane != 0 or abs(astray) > leeway or to_go > leg + 2 * SLACK
    astray -= lane
    speed_x, speed_z = velocity.x * (abs(velocity.x) >= LEAST_SPEED), velocity.z * (abs(velocity.z) >= LEAST_SPEED)

    onward = _approach(to_go, slack if abs(feet.y - end.y) < 0.01 else 0.0, push, keep)
    if point.move == Move.DROP and mob.contact.on_ground and feet.y > end.y:
        # It must be able to stop in the air, where it has far less grip.
        onward = min(onward, _approach(to_go + slack, 0.0, AIR_CONTROL * KEEP_INPUT * throttle, KEEP_ACROSS))
    most = push if mob.contact.blocked or leg <= 1e-6 else 0.8 * push
    sideways = _approach(astray, 0.0, push, keep)
    if in_traffic and not mob.contact.blocked:
        # It makes for a point a little way along its lane, since holding the line exactly would take all its strength.
        lead = clamp(to_go, LEAD / 2, LEAD)
        scale, most = route.cruise / length(astray, 0.0, lead), push if abs(astray) > LEAD else most
        sideways, onward = clamp(sideways, -scale * abs(astray), scale * abs(astray)), min(onward, scale * lead)
    aside = clamp(sideways - (speed_x * ahead_z - speed_z * ahead_x), -most, most)
    spare = math.sqrt(push**2 - aside**2)
    onward = clamp(onward - (speed_x * ahead_x + speed_z * ahead_z), -spare, spare)
    x, z = onward * ahead_x + aside * ahead_z, onward * ahead_z - aside * ahead_x
    is_afoot = mob.contact.on_ground and not point.held and mob.contact.lava_depth == 0
    if is_off_route and (is_afoot or is_weightless(mob)):
        overhang = max(mob.box.width / 2 - TOEHOLD, TOEHOLD)
        is_free = shove == _NO_SHOVE
        stops_x, stops_z = overshoots(mob, speed_x + shove.x + x, speed_z + shove.z + z, overhang, is_free)
        x, z = clamp(-speed_x, -push, push) if stops_x else x, clamp(-speed_z, -push, push) if stops_z else z

    if to_go > 0.25 and leg > 0.3:
        swerve = math.copysign(1.0, astray) * (lane != 0 and abs(astray) > 2 * LEAD)
        _turn_to(mob, ahead_x + swerve * ahead_z, ahead_z - swerve * ahead_x)
    facing_x, facing_z = facing_of(mob)
    x, z = x / gain, z / gain
    controls.forward, controls.strafe = z * facing_z + x * facing_x, x * facing_z - z * facing_x

    if is_weightless(mob):
        share_left = clamp(to_go / leg, 0.0, 1.0) if leg > 1e-6 and point.move == Move.GLIDE else 0
        height = end.y - (end.y - start.y) * share_left
        rising = velocity.y * (abs(velocity.y) >= LEAST_SPEED)
        controls.up = clamp(_approach(height - feet.y, 0.0, push, keep) - rising, -push, push) / gain
    _choose_to_jump(mob, end, point)


@kernel
def _is_setting_out(mob: Mob) -> bool:
    return abs(mob.velocity.x) + abs(mob.velocity.z) < LEAST_KEPT


@kernel
def _is_letting_itself_down(mob: Mob, start: Vec, end: Vec) -> bool:
    """A climber's new route begins at the foot of the wall that it is on."""
    if not (mob.contact.climbing and mob.navigator.mode == Mode.CLIMB and mob.route.next == 1):
        return False
    is_high = mob.position.y - max(start.y, end.y) > mob.attributes.safe_fall_distance - 1
    return is_high and mob.navigator.cautious


@kernel
def _turn_to(mob: Mob, x: float, z: float) -> None:
    facing_x, facing_z = facing_of(mob)
    if abs(facing_x - x) + abs(facing_z - z) > TRUE_ENOUGH:
        turn = BETA_TURN if mob.navigator.mode == Mode.BETA else TURN
        mob.rotation.yaw = turned(mob.rotation.yaw, yaw_of(x, z), turn)


@kernel
def _approach(gap: float, slack: float, push: float, keep: float) -> float:
    """The greatest speed toward a point from which the body can stop within `slack` beyond it."""
    room = abs(gap) + slack
    speed = (1 - keep) * room + 0.6 * math.sqrt(push * room)
    return math.copysign(speed if speed < room else room, gap)


@kernel
def _choose_to_jump(mob: Mob, end: Vec, point: Waypoint) -> None:
    controls, contact, y = mob.controls, mob.contact, mob.position.y
    at_a_wall = contact.blocked and (point.move == Move.JUMP or y < end.y - 0.01)
    if contact.water_depth > 0 or contact.lava_depth > 0:
        swims = (mob.navigator.floats or mob.is_escaping) and not is_weightless(mob)
        lift = max(0.1, 0.55 - mob.box.eye_height) * point.held  # which keeps a small mob's eyes out
        sinks_too_low = y + 4 * mob.velocity.y < end.y + lift - 0.05
        if mob.is_escaping and mob.route.refuge == Refuge.AIR:
            sinks_too_low = y + mob.velocity.y < end.y  # This way may leave no room to bob.
        controls.jump = at_a_wall or (swims and sinks_too_low and not contact.on_ground)
        controls.jump |= swims and contact.on_ground and point.held and y < end.y
        controls.swim_up = False  # The route knows best how deep to be.
    elif (contact.climbing and block_of(mob).bears) or (mob.navigator.ladders and floor_of(mob).bears):
        # Scaffolding bears a body until it sneaks.
        controls.jump = y < end.y and (at_a_wall or point.move == Move.GLIDE)
        controls.sneak = y > end.y + 0.5 and point.move == Move.GLIDE
    elif contact.climbing and mob.navigator.mode != Mode.CLIMB and not contact.on_ground:
        controls.jump = y < end.y
        keeps_its_height = (point.held or point.move != Move.GLIDE) and point.move != Move.DROP
        # A drop is planned from the side of the ladder, and not from further down it.
        is_leaving = point.move == Move.DROP and mob.navigator.ladders and not contact.blocked
        is_leaving &= length(end.x - mob.position.x, 0.0, end.z - mob.position.z) > 0.5
        controls.sneak = (end.y <= y < end.y + 0.25 and keeps_its_height) or (is_leaving and y > end.y)
    else:
        at_a_ladder = contact.climbing and point.move == Move.GLIDE and y < end.y
        controls.jump = (at_a_wall and point.move == Move.JUMP and contact.on_ground) or at_a_ladder

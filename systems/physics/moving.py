"""One move of any body that collides: the collision, the landing, and what the blocks that it meets do to it."""

import math

from ...components import Attributes
from ...components.body import MAX_SPEED
from ...components.requests import Misfit
from ...ecs import InputError, cold_kernel, kernel, symbol
from ...terrain import LAVA, MAX_COORDINATE, WATER, Block, Box, Cell, Vec, body_box, cells_of, clamp, grown
from ..api.base_body import BaseBody
from ..blocks.calling import begin_reactions, meet_block
from ..blocks.tables import LAND, STEP, TOUCH
from .collision import collide
from .currents import drift
from .loads import stack_size
from .surroundings import SKIN, block_of, floor_cell, floor_of, ground_of, is_sneaking, is_surveyed, survey

FALL, VOID = symbol("fall"), symbol("void")
VOID_DEPTH = 64  # below the terrain
CEILING = 1_000_000  # above it, where the void is too
JUMP_BOOST = symbol("jump_boost")
_GRAIN = 2.0**30  # a landing is rounded to this many parts of a block, so that feet stand exactly on the floor


@kernel
def prepare(body: BaseBody) -> None:
    """Begin a body's tick: refuse nonsense, look round if anything has changed, and let currents act."""
    position, velocity, contact = body.position, body.velocity, body.contact
    if not abs(velocity.x) + abs(velocity.y) + abs(velocity.z) <= 4 * MAX_SPEED:
        raise InputError("a system or a behaviour gave an entity a velocity that is NaN, infinite or huge")
    if not is_surveyed(body):
        if not abs(position.x) + abs(position.y) + abs(position.z) <= 3 * MAX_COORDINATE:
            raise InputError("a system or a behaviour gave an entity a position that is NaN, infinite or huge")
        _look_afresh(body)
    if not body.terrain.y0 - VOID_DEPTH <= position.y <= body.terrain.y1 + CEILING:
        if body.has(Attributes) and abs(position.y) < MAX_COORDINATE:
            body.hurt(4.0, VOID)
        else:
            body.remove()
    if contact.water_depth > 0:
        contact.fall_distance = 0.0
        drift(body, WATER)
    if contact.lava_depth > 0:
        contact.fall_distance /= 2
        drift(body, LAVA)


@cold_kernel
def _look_afresh(body: BaseBody) -> None:
    """Physics lets a body walk on through a block that it overlaps, so a mob is first moved out of one."""
    last, contact = body.footing, body.contact
    has_grown = last.girth < body.box.width + body.box.height
    was_clear_here = Vec(last.x, last.y, last.z) == body.feet and not contact.buried
    survey(body)
    if contact.buried and (has_grown or was_clear_here) and body.has(Attributes) and not body.box.ghost:
        misfit = body.emit(Misfit)
        misfit.entity = body.id
        misfit.x, misfit.y, misfit.z = body.feet


@kernel
def move(body: BaseBody, step_height: float) -> None:
    """Move a body by its velocity."""
    position, velocity, contact = body.position, body.velocity, body.contact
    wanted = Vec(velocity.x, velocity.y, velocity.z)
    if contact.sticky_across:
        wanted = Vec(wanted.x * contact.sticky_across, wanted.y * contact.sticky_up, wanted.z * contact.sticky_across)
        velocity.x = velocity.y = velocity.z = contact.sticky_across = contact.sticky_up = 0.0
    box, allowed = _with_riders(body, wanted, step_height) if body.contact.rider else (body.bounds, wanted)
    made = _stay_inside(body, wanted) if body.box.ghost else collide(body, box, allowed, step_height)
    stopped_x, stopped_z = abs(made.x - wanted.x) > 1e-7, abs(made.z - wanted.z) > 1e-7
    stopped_y = abs(made.y - wanted.y) > 1e-7
    contact.blocked, contact.on_ground = stopped_x or stopped_z, stopped_y and wanted.y < 0
    contact.landed_from = 0.0
    contact.moving = made.x**2 + made.z**2 > 1e-6
    position.x, position.y, position.z = position.x + made.x, position.y + made.y, position.z + made.z
    if contact.on_ground:
        position.y = math.floor(position.y * _GRAIN + 0.5) / _GRAIN
    survey(body)
    if body.box.ghost:
        return
    is_fast = contact.fall_distance > 0 and made.x**2 + made.y**2 + made.z**2 >= 1
    if contact.water_depth > 0 or (is_fast and _passed_a_fall_breaker(body, made)):
        contact.fall_distance = 0.0
    if contact.on_ground:
        if contact.fall_distance > 0:
            distance = contact.fall_distance * floor_of(body).fall_cushion
            contact.landed_from, contact.fall_distance = distance, 0.0
            land(body, body, distance)
    elif made.y < 0:
        contact.fall_distance -= made.y
    if stopped_y:
        velocity.y *= -_bounce(body) if contact.on_ground and velocity.y < 0 else 0.0
    slowing = _slowing(body)
    velocity.x, velocity.z = 0.0 if stopped_x else velocity.x, 0.0 if stopped_z else velocity.z
    if contact.on_ground and floor_of(body).triggers >> STEP & 1:
        _step_on(body, max(abs(made.x), abs(made.z)))
    if contact.entangled:
        _touch_blocks(body, max(abs(made.x), abs(made.z)))
    velocity.x, velocity.z = velocity.x * slowing, velocity.z * slowing


@cold_kernel
def _with_riders(body: BaseBody, wanted: Vec, step_height: float) -> tuple[Box, Vec]:
    """Its box up to their heads, and the part of a move that leaves room for their shoulders."""
    (width, height), (x, y, z) = stack_size(body), body.feet
    if width > body.box.width:
        knee = min(step_height, height / 2)
        across = collide(body, body_box(Vec(x, y + knee, z), width, height - knee), Vec(wanted.x, 0.0, wanted.z), 0.0)
        wanted = Vec(across.x, wanted.y, across.z)
    return body_box(body.feet, body.box.width, height), wanted


@kernel
def rest_if_settled(body: BaseBody, start: Vec, fall: float) -> None:
    """If a whole tick has changed nothing, and only plain blocks bear and touch the body, the next will not either."""
    contact, floor = body.contact, floor_of(body)
    if contact.on_ground and body.velocity.y == fall and body.feet == start and not contact.entangled:
        is_inert = floor.plain and not floor.triggers >> STEP & 1 and floor.box_count != 0
        if is_inert and (start.y == math.floor(start.y - 0.2) + floor.top or not body.grid.solids):
            body.footing.resting_fall = fall


@cold_kernel
def _passed_a_fall_breaker(body: BaseBody, made: Vec) -> bool:
    """Whether its feet have gone through water, a cobweb, a bush or a ladder, too fast to be caught there."""
    (x, y, z), samples = body.feet, math.ceil(4 * (abs(made.x) + abs(made.y) + abs(made.z)))
    for sample in range(samples + 1):
        back = sample / samples
        block = body.terrain.block_around(Vec(x - back * made.x, y - back * made.y, z - back * made.z))
        if block.fluid == WATER or block.climbable or (block.sticky_across and not block.freezes):
            return True
    return False


@kernel
def _stay_inside(body: BaseBody, wanted: Vec) -> Vec:
    """The terrain's sides stop even what passes through blocks."""
    terrain, box = body.terrain, body.bounds
    x = clamp(wanted.x, min(terrain.x0 - box.x0, 0.0), max(terrain.x1 - box.x1, 0.0))
    return Vec(x, wanted.y, clamp(wanted.z, min(terrain.z0 - box.z0, 0.0), max(terrain.z1 - box.z1, 0.0)))


@kernel
def _bounce(body: BaseBody) -> float:
    bounce = floor_of(body).bounce
    return 0.0 if not bounce or is_sneaking(body) else bounce if body.has(Attributes) else bounce * 0.8


@kernel
def _slowing(body: BaseBody) -> float:
    """The share of its velocity across that the blocks underfoot leave a body."""
    feet = block_of(body)
    return feet.speed_factor if feet.speed_factor != 1 or feet.fluid == WATER else ground_of(body).speed_factor


@cold_kernel
def land(body: BaseBody, lowest: BaseBody, distance: float) -> None:
    """End a fall. `lowest` is what has met the floor: the body itself, or what it rides."""
    floor = floor_of(lowest)
    factor = floor.fall_factor
    if floor.triggers >> LAND & 1:
        block = begin_reactions(body, LAND, floor_cell(lowest), lowest.footing.floor)
        block.fall_distance, block.fall_factor = distance, factor
        meet_block(body, block, body.row != lowest.row)
        distance, factor = block.fall_distance, block.fall_factor
    if body.has(Attributes):
        safe = body.get(Attributes).safe_fall_distance + body.effect(JUMP_BOOST)
        damage = math.ceil((distance - safe) * factor - 1e-9)
        if damage > 0:
            body.hurt(damage, FALL)


@cold_kernel
def _step_on(body: BaseBody, moved: float) -> None:
    if not body.is_immune(floor_of(body).name):
        floor = begin_reactions(body, STEP, floor_cell(body), body.footing.floor)
        floor.moved = moved
        meet_block(body, floor, False)


@cold_kernel
def _touch_blocks(body: BaseBody, moved: float) -> None:
    first, last = cells_of(grown(body.bounds, -SKIN / 100, -SKIN / 100, -SKIN / 100))
    for x in range(first.x, last.x):
        for y in range(first.y, last.y):
            for z in range(first.z, last.z):
                block = body.terrain.block_at(x, y, z)
                if not (block.sticky_across or block.triggers >> TOUCH & 1) or body.is_immune(block.name):
                    continue
                if block.sticky_across:
                    _stick(body, block)
                if block.triggers >> TOUCH & 1:
                    touched = begin_reactions(body, TOUCH, Cell(x, y, z), body.terrain.state_at(x, y, z))
                    touched.moved = moved
                    meet_block(body, touched, False)


@kernel
def _stick(body: BaseBody, block: Block) -> None:
    """A plant catches only the living, and powder snow only feet that are in it."""
    contact = body.contact
    if (not block.plant or body.has(Attributes)) and (not block.freezes or block_of(body).freezes):
        contact.sticky_across, contact.sticky_up, contact.fall_distance = block.sticky_across, block.sticky_up, 0.0

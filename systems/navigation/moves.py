"""The move rules. Each allows a move only if the real body, steered straight, can make it."""

import math

from ...components import Mode, Move
from ...ecs import kernel
from ...terrain import WATER, Box, PathType, Terrain, Vec
from ...terrain.geometry import EPSILON, body_box, cell_of, cells_of, grown, meet, swept
from ...terrain.voxels import MAX_HEIGHT
from ..physics.collision import is_free
from .beta import beta_allows
from .penalties import NEAR_TO, ON_TOP_OF, SOLID_TYPES, TYPES_FELT_NEARBY
from .spans import AFLOAT, AS_THEY_ARE, CRUST, HAZARD, HEADROOM, OPENED, POOL, RUNGS, SHUT, SOLID, list_spans
from .traveller import FORBIDDEN, MAX_SPANS, Step, Traveller, no_step

WALL_CLIMB = 24.0  # the highest wall that a climber plans to go up at one go
ESCAPE = 16.0  # the penalty of a forbidden place, to a mob that is already in one like it
STICKY = 4.0


@kernel
def stride(traveller: Traveller, terrain: Terrain, start: Vec, held: bool, x: float, z: float) -> Step:
    """Walk straight to a column: up onto what is in the way, across, and down to what is there."""
    end, rise = Vec(x, start.y, z), _greatest_rise(traveller, terrain, start, held)
    traveller.met_door = traveller.met_narrow = False
    for doors in (AS_THEY_ARE, OPENED, SHUT):
        list_spans(traveller, terrain, start, end, rise, doors)
        step = _cross(traveller, terrain, start, held, end, rise)
        if doors != AS_THEY_ARE and step.penalty >= 0:
            door = traveller.penalties[PathType.WALKABLE_DOOR.value]
            return Step(step.y, FORBIDDEN if door < 0 else step.penalty + door + 0.5, step.move, step.held, True, True)
        if not traveller.met_door or (step.penalty >= 0 and step.move != Move.JUMP):
            return step
    return no_step()


@kernel
def _greatest_rise(traveller: Traveller, terrain: Terrain, start: Vec, held: bool) -> float:
    """How far above its feet a body can get from where it is."""
    if traveller.mode == Mode.CLIMB:
        return WALL_CLIMB
    rise, step = traveller.jump, 0.0 if held else traveller.step
    first, last = cells_of(body_box(start, 2 * traveller.half, traveller.height))
    for x in range(first.x, last.x):
        for z in range(first.z, last.z):
            factor = terrain.block_at(x, math.floor(start.y - 0.5 - EPSILON), z).jump_factor
            if factor < 1:
                rise = min(rise, traveller.apex(factor))
            for y in range(first.y, last.y):
                block = terrain.block_at(x, y, z)
                if block.sticky_across:
                    rise = 0.0
                elif block.fluid and not terrain.block_at(x, y + 1, z).fluid and start.y < y + block.fluid_amount / 9:
                    return max(step, min(y + 1.0 + 0.2 * (block.fluid_amount == 8) - start.y, 1.25))
                elif block.climbable:
                    rise = min(rise, first.y + 1 - start.y)  # A jump here turns into a climb.
    return step if held and not terrain.block_around(start).fluid else max(rise, step)


@kernel
def _cross(traveller: Traveller, terrain: Terrain, start: Vec, held: bool, end: Vec, rise: float) -> Step:
    crest = _crest(traveller, start.y, rise)
    if crest > start.y + rise + EPSILON or traveller.count == MAX_SPANS:
        return no_step()
    jumps = crest > start.y + (0.0 if held else traveller.step) + EPSILON
    slanting = start.x != end.x and start.z != end.z  # Pressed to a wall at a slant, a body slides on along it.
    if jumps and slanting and traveller.met_narrow:
        return no_step()
    landing, lands_held, floor = _landing(traveller, crest)
    wet_start, wet_end = _wetness(traveller, start.y, landing)
    # A jump may rise higher than it has to, and a fall counts from the top.
    apex = max(crest, start.y + min(rise, traveller.jump)) if jumps else crest
    if landing == -math.inf or (apex - landing > traveller.drop + EPSILON and not wet_end):
        return no_step()
    bobs = held or lands_held or (wet_start and jumps)
    if crest > start.y or bobs:
        low = start.y - HEADROOM * (held and wet_start and crest > start.y)  # It may be at the bottom of a bob.
        wall = _first_wall(traveller, low)
        if not _has_headroom(traveller, low, 1.0 if slanting else wall, crest, HEADROOM if bobs else 0.0):
            return no_step()
        # A ladder bears it, but gives it nothing to step or jump from.
        if crest > start.y and not wet_start and _borne_until(traveller, start.y, start.y, CRUST) < wall - EPSILON:
            return no_step()
    if jumps and not (wet_start or traveller.mode == Mode.CLIMB or _jump_fits(traveller, start.y, crest)):
        return no_step()
    if not _is_borne(traveller, start.y, landing) or not _is_sure_footing(
        traveller, start.y, landing, crest, lands_held
    ):
        return no_step()
    place = Vec(end.x, landing, end.z)
    penalty, wary = _penalty(traveller, terrain, start.y, place, apex, floor)
    move = Move.JUMP if jumps else Move.DROP if landing < crest - EPSILON else Move.WALK
    return Step(landing, penalty, move, lands_held, wary or held or landing < crest - 1.5, False)


@kernel
def _crest(traveller: Traveller, y: float, rise: float) -> float:
    """The lowest height, from `y` up, at which the body is clear of every box along the stride."""
    limit, lifted = y + rise + EPSILON, True
    while lifted and y <= limit:
        lifted = False
        for index in range(traveller.count):
            span = traveller.spans[index]
            if span.sort == SOLID and meet(y, y + traveller.height, span.bottom, span.top):
                y, lifted = span.top, True
    return y


@kernel
def _landing(traveller: Traveller, crest: float) -> tuple[float, bool, int]:
    """Where the body comes to rest at the end, whether it is held there, and the type of its floor."""
    landing, held, floor = -math.inf, False, 0
    for index in range(traveller.count):
        span = traveller.spans[index]
        if span.at_end and span.sort <= CRUST and landing - EPSILON < span.top <= crest + EPSILON:
            landing, held, floor = span.top, False, span.path
        elif span.at_end and POOL <= span.sort <= RUNGS and span.bottom <= crest + EPSILON:
            level = span.top if span.top < crest else crest
            if level > landing + EPSILON:
                landing, held, floor = level, True, 0
    return landing, held, floor


@kernel
def _wetness(traveller: Traveller, start: float, landing: float) -> tuple[bool, bool]:
    """Whether the body is in a fluid as it starts, and whether water breaks its fall."""
    before = after = False
    for index in range(traveller.count):
        span = traveller.spans[index]
        if span.sort == HAZARD and (span.path == PathType.WATER or span.path == PathType.LAVA):
            before |= span.at_start and span.bottom <= start < span.top
            after |= span.at_end and span.path == PathType.WATER and span.bottom <= landing < span.bottom + 0.8
    return before, after


@kernel
def _first_wall(traveller: Traveller, y: float) -> float:
    """How far along the stride a body that stays level gets."""
    wall, head = 1.0, y + traveller.height
    for index in range(traveller.count):
        span = traveller.spans[index]
        if span.sort == SOLID and meet(y, head, span.bottom, span.top) and span.enter < wall:
            wall = span.enter
    return wall


@kernel
def _has_headroom(traveller: Traveller, y: float, wall: float, crest: float, spare: float) -> bool:
    """Whether the body can rise to the crest from anywhere before the wall."""
    head = y + traveller.height
    for index in range(traveller.count):
        span = traveller.spans[index]
        overhead = span.sort == SOLID and head - EPSILON <= span.bottom < crest + traveller.height + spare - EPSILON
        if overhead and (span.at_start or span.enter < wall - EPSILON or span.top > crest + EPSILON):
            return False
    return True


@kernel
def _jump_fits(traveller: Traveller, y: float, crest: float) -> bool:
    """Whether a jump spends a tick between the crest and the ceiling over it. It can fly past a low opening."""
    ceiling = over_start = math.inf
    for index in range(traveller.count):
        span = traveller.spans[index]
        if span.sort == SOLID and span.top > crest + EPSILON:
            ceiling = min(ceiling, span.bottom - traveller.height)
            over_start = min(over_start, span.bottom - traveller.height) if span.at_start else over_start
    if ceiling >= y + traveller.jump:
        return True
    speed = traveller.jump_strength
    while not crest - EPSILON <= y <= ceiling + EPSILON:
        if speed <= 0 and y < crest:
            return False
        y, speed = (y + speed, speed) if y + speed < over_start else (over_start, 0.0)
        speed = (speed - max(traveller.gravity, 0.001)) * 0.98
        speed *= abs(speed) >= 0.003 or traveller.gravity < 0.01
    return True


@kernel
def _is_borne(traveller: Traveller, y: float, landing: float) -> bool:
    """Whether something is under the body all the way, and nothing stands in its way once it is down."""
    lower = y if y < landing else landing
    if _borne_until(traveller, lower, y if y > landing else landing, RUNGS) < 1:
        return False
    if landing < y - EPSILON:
        edge = _borne_until(traveller, y, y, RUNGS)
        for index in range(traveller.count):
            span = traveller.spans[index]
            in_the_way = span.sort == SOLID and span.top > landing + EPSILON and span.bottom < y + traveller.height
            if in_the_way and span.enter >= edge and span.enter > 0:
                return False
    return True


@kernel
def _is_sure_footing(traveller: Traveller, y: float, landing: float, crest: float, held: bool) -> bool:
    """It needs more than a toehold, and one that opens doors cannot also walk on top of them."""
    sure = held
    for index in range(traveller.count):
        span = traveller.spans[index]
        if span.sort <= CRUST and min(y, landing) - EPSILON < span.top < crest + EPSILON:
            if span.path == PathType.WALKABLE_DOOR:
                return False
            sure |= span.firm and abs(span.top - landing) < EPSILON
    return sure


@kernel
def _borne_until(traveller: Traveller, lowest: float, highest: float, softest: int) -> float:
    """How far along the stride there is an unbroken run of things to stand on, from `lowest` up."""
    reached, extended = 0.0, True
    while extended and reached < 1:
        extended = False
        for index in range(traveller.count):
            span = traveller.spans[index]
            bears = span.sort <= softest and span.top >= lowest - EPSILON and span.bottom < highest + traveller.height
            bears &= span.sort == SOLID or span.bottom <= highest + EPSILON
            if bears and span.enter <= reached + EPSILON and span.leave > reached:
                reached, extended = span.leave, True
    return reached


@kernel
def _penalty(traveller: Traveller, terrain: Terrain, y: float, end: Vec, apex: float, floor: int) -> tuple[float, bool]:
    """The penalty of the worst place that the body passes through, and whether it must tread carefully."""
    touched = before = 0
    lower = y if y < end.y else end.y
    for index in range(traveller.count):
        span = traveller.spans[index]
        if span.sort == HAZARD:
            # Magma and the like count from on top. Fluids and plants do not.
            top = span.top + 0.01 * (span.path == PathType.DAMAGE_FIRE or span.path == PathType.POWDER_SNOW)
            if span.at_start and meet(y, y + traveller.height, span.bottom, top):
                before |= 1 << span.path
            if (span.leave > 0.5 or span.path == PathType.BLOCKED) and meet(
                lower, apex + traveller.height, span.bottom, top
            ):
                touched |= 1 << span.path
    underfoot = ON_TOP_OF[floor] if floor else PathType.WALKABLE.value
    if not SOLID_TYPES >> underfoot & 1 or traveller.penalties[underfoot] > 0:
        touched |= 1 << underfoot
    if before >> PathType.UNPASSABLE_RAIL.value & 1 and touched >> PathType.UNPASSABLE_RAIL.value & 1:
        touched ^= 1 << PathType.UNPASSABLE_RAIL.value | 1 << PathType.RAIL.value
    nearby = types_nearby(traveller, terrain, end) if touched == 1 << PathType.WALKABLE.value else 0
    # There is no struggling out of a current that is stronger than it is.
    penalty = worst_penalty(traveller, touched | nearby, before & ~(1 << PathType.BLOCKED.value))
    if penalty >= 0 and terrain.block_around(end).sticky_across:
        penalty += STICKY
    return penalty, nearby & ~(1 << PathType.WATER_BORDER.value) != 0


@kernel
def worst_penalty(traveller: Traveller, types: int, escaping: int) -> float:
    """The highest penalty of a set of types, given as bits."""
    worst, kind = 0.0, 0
    while types >> kind:
        if types >> kind & 1:
            penalty = traveller.penalties[kind]
            if penalty < 0 and not escaping >> kind & 1:
                return FORBIDDEN
            worst = max(worst, ESCAPE if penalty < 0 else penalty)
        kind += 1
    return worst


@kernel
def types_nearby(traveller: Traveller, terrain: Terrain, place: Vec) -> int:
    """The types that the blocks round a place give it, as bits."""
    types = 0
    if terrain.palette.path_types & TYPES_FELT_NEARBY:
        first, last = cells_of(grown(body_box(place, 2 * traveller.half, 0.5), 1.0, 1.0, 1.0))
        for x in range(first.x, last.x):
            for z in range(first.z, last.z):
                for y in range(first.y, last.y):
                    types |= 1 << NEAR_TO[terrain.block_at(x, y, z).path]
    return types & ~(1 << PathType.OPEN.value)


@kernel
def climb(traveller: Traveller, terrain: Terrain, start: Vec, direction: int) -> Step:
    """Go straight up or down by one block, on a ladder or in water."""
    y = math.floor(start.y + EPSILON) if direction > 0 else math.ceil(start.y - EPSILON) - 1
    x, _, z = cell_of(start)
    block, end = terrain.block_at(x, y, z), float(y + (direction > 0))
    dives = traveller.mode == Mode.AMPHIBIOUS
    if block.fluid == WATER and traveller.floats and (direction > 0 or dives):
        end = min(end, y + (1.0 if terrain.block_at(x, y + 1, z).fluid else AFLOAT))
        if (end - start.y) * direction <= 0:
            return no_step()
    elif not (block.climbable and traveller.ladders):
        return no_step()
    if direction < 0:
        list_spans(traveller, terrain, start, start, 0.0, AS_THEY_ARE)
        for index in range(traveller.count):
            span = traveller.spans[index]
            if span.sort == SOLID and end < span.top <= start.y + EPSILON:
                end = span.top
    body = body_box(start, 2 * traveller.half, traveller.height)
    if abs(end - start.y) < EPSILON or not is_free(terrain, swept(body, 0.0, end - start.y, 0.0)):
        return no_step()
    body = body_box(Vec(start.x, end, start.z), 2 * traveller.half, traveller.height)
    penalty = worst_penalty(traveller, _types_within(terrain, body), 0)
    return Step(end, penalty, Move.GLIDE, is_free(terrain, swept(body, 0.0, -0.01, 0.0)), True, False)


@kernel
def glide(traveller: Traveller, terrain: Terrain, start: Vec, end: Vec) -> Step:
    """Fly or swim straight to a place. All of the box that holds both ends must be clear."""
    body = body_box(start, 2 * traveller.half, traveller.height)
    space = swept(body, end.x - start.x, end.y - start.y, end.z - start.z)
    if not (terrain.y0 <= end.y <= terrain.y1 and is_free(terrain, space)):
        return no_step()
    types = _types_within(terrain, space)
    if traveller.mode == Mode.FLY:
        types |= types_nearby(traveller, terrain, end)
    elif types & 1 << PathType.OPEN.value:
        # Only its back may leave the water.
        if (
            _types_within(
                terrain,
                swept(body_box(start, 2 * traveller.half, 0.5), end.x - start.x, end.y - start.y, end.z - start.z),
            )
            & 1
        ):
            return no_step()
        types |= 1 << PathType.BREACH.value
    return Step(end.y, worst_penalty(traveller, types, _types_within(terrain, body)), Move.GLIDE, True, False, False)


@kernel
def _types_within(terrain: Terrain, box: Box) -> int:
    """The types of the cells that a box overlaps, as bits. Those that are settled by their shapes count as open."""
    types = 0
    first, last = cells_of(box)
    for x in range(first.x, last.x):
        for z in range(first.z, last.z):
            for y in range(first.y, last.y):
                block = terrain.block_at(x, y, z)
                path = PathType.WATER.value if block.fluid == WATER else block.path
                types |= 1 << (PathType.OPEN.value if SOLID_TYPES >> path & 1 else path)
    return types


@kernel
def level_move(traveller: Traveller, terrain: Terrain, start: Vec, held: bool, end: Vec) -> Step:
    """Go to another column, by whichever rule this traveller keeps to."""
    if not terrain.has_column(math.floor(end.x), math.floor(end.z)):
        return no_step()
    if traveller.mode >= Mode.SWIM:
        return glide(traveller, terrain, start, end)
    step = stride(traveller, terrain, start, held, end.x, end.z)
    if traveller.mode == Mode.BETA and not beta_allows(traveller, terrain, Vec(end.x, step.y, end.z)):
        return no_step()
    return step


@kernel
def leg_penalty(traveller: Traveller, terrain: Terrain, start: Vec, held: bool, end: Vec, level: bool) -> float:
    """The worst penalty along a straight leg of a route, or FORBIDDEN. With `level`, it must be a plain walk."""
    worst = 0.0
    x, y, z = end.x - start.x, end.y - start.y, end.z - start.z
    upright = traveller.mode < Mode.SWIM and abs(x) + abs(z) < EPSILON
    moves, place = max(1, math.ceil((abs(y) if upright else max(abs(x), abs(z))) - 0.51)), start
    for move in range(1, moves + 1):
        to = Vec(start.x + x * move / moves, start.y + y * move / moves, start.z + z * move / moves)
        if upright:
            step = climb(traveller, terrain, place, 1 if y > 0 else -1)
        else:
            step = level_move(traveller, terrain, place, held, to)
        if step.penalty < 0 or (level and (step.move != Move.WALK or step.y != start.y or traveller.met_narrow)):
            return FORBIDDEN
        place, held, worst = Vec(to.x, step.y, to.z), step.held, max(worst, step.penalty)
    return worst if abs(place.y - end.y) < 1e-3 else FORBIDDEN


@kernel
def settle(traveller: Traveller, terrain: Terrain, place: Vec) -> tuple[float, bool]:
    """The height at which a body comes to rest if it is let go at a place, and whether it is held there."""
    drop, traveller.drop = traveller.drop, float(MAX_HEIGHT)
    list_spans(traveller, terrain, place, place, 0.0, AS_THEY_ARE)
    traveller.drop = drop
    landing, held, _ = _landing(traveller, place.y)
    return place.y if landing == -math.inf else landing, held

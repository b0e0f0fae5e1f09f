"""The rule for walking. It looks at a stride from the side, as a row of boxes to get over, under and across."""

import math

from ...components import Mode, Move
from ...ecs import kernel
from ...terrain import PathType, Terrain, Vec
from ...terrain.geometry import EPSILON, body_box, cells_of, meet
from ...terrain.voxels import MAX_HEIGHT
from .nav_profile import FORBIDDEN, MAX_SPANS, MoveResult, NavProfile, no_step
from .obstacles import CRUST, HAZARD, HEADROOM, POOL, RUNGS, SOLID, is_walled, list_spans
from .path_types import stride_penalty
from .sidesteps import passes_narrow

KERB = 0.2  # the highest narrow thing that it steps onto at a slant
WALL_CLIMB = 24.0  # the highest wall that a climber plans to go up at one go


@kernel
def stride(profile: NavProfile, terrain: Terrain, start: Vec, held: bool, x: float, z: float) -> MoveResult:
    """Walk straight to a column: up onto what is in the way, across, and down to what is there."""
    end, rise = Vec(x, start.y, z), _greatest_rise(profile, terrain, start, held)
    profile.met_door = profile.met_narrow = False
    if is_walled(profile, terrain, start, end, rise):
        profile.met_narrow = passes_narrow(profile, terrain, start, end, rise)
        return no_step()
    # A climber seldom meets a wall, so it first looks no higher than a walker would.
    walkable = min(rise, max(profile.jump, profile.step)) if profile.mode == Mode.CLIMB else rise
    list_spans(profile, terrain, start, end, walkable)
    if walkable < rise and _crest(profile, start.y, walkable) > start.y + walkable:
        list_spans(profile, terrain, start, end, rise)
    step = _cross(profile, terrain, start, held, end, rise)
    if not profile.met_door or step.penalty < 0:
        return step
    door = profile.penalties[PathType.WALKABLE_DOOR.value]
    return MoveResult(step.y, FORBIDDEN if door < 0 else step.penalty + door, step.move, step.held, True, True)


@kernel
def _greatest_rise(profile: NavProfile, terrain: Terrain, start: Vec, held: bool) -> float:
    """How far above its feet a body can get from where it is."""
    if profile.mode == Mode.CLIMB:
        return WALL_CLIMB
    rise, step = profile.jump, 0.0 if held else profile.step
    first, last = cells_of(body_box(start, 2 * profile.half, profile.height))
    for x in range(first.x, last.x):
        for z in range(first.z, last.z):
            factor = terrain.block_at(x, math.floor(start.y - 0.5 - EPSILON), z).jump_factor
            if factor < 1:
                rise = min(rise, profile.apex(factor))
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
def _cross(profile: NavProfile, terrain: Terrain, start: Vec, held: bool, end: Vec, rise: float) -> MoveResult:
    crest = _crest(profile, start.y, rise)
    if crest > start.y + rise + EPSILON or profile.count == MAX_SPANS:
        return no_step()
    jumps = crest > start.y + (0.0 if held else profile.step) + EPSILON
    slanting = start.x != end.x and start.z != end.z  # Pressed to a wall at a slant, a body slides on along it.
    if (jumps or crest > start.y + KERB) and slanting and profile.met_narrow:
        return no_step()
    landing, lands_held, floor = _landing(profile, crest)
    wet_start, wet_end = _wetness(profile, start.y, landing)
    # A jump may rise higher than it has to, and a fall counts from the top.
    apex = max(crest, start.y + min(rise, profile.jump)) if jumps else crest
    if landing == -math.inf or (apex - landing > profile.drop + EPSILON and not wet_end):
        return no_step()
    spare = _room_to_bob(start.y, crest, held, wet_start)
    if spare and not wet_start:  # A roof over a ladder stops the body from climbing past a low way out.
        spare = min(spare, max(_roof_over_start(profile, start.y) - crest, 0.0))
    if crest > start.y or spare:
        low = start.y - HEADROOM * (held and wet_start and crest > start.y)  # It may be at the bottom of a bob.
        wall = _first_wall(profile, low)
        if not _has_headroom(profile, low, 1.0 if slanting else wall, crest, spare):
            return no_step()
        # A ladder bears it, but gives it nothing to step or jump from.
        if crest > start.y and not wet_start and _borne_until(profile, start.y, start.y, CRUST) < wall - EPSILON:
            return no_step()
    if profile.mode == Mode.CLIMB and jumps and _meets_a_recess(profile, start.y, crest):
        return no_step()
    if jumps and not (wet_start or profile.mode == Mode.CLIMB or _jump_fits(profile, start.y, crest)):
        return no_step()
    if not _is_borne(profile, start.y, landing) or not (lands_held or _is_sure_footing(profile, landing)):
        return no_step()
    place = Vec(end.x, landing, end.z)
    penalty, wary = stride_penalty(profile, terrain, start.y, place, apex, floor)
    move = Move.JUMP if jumps else Move.DROP if landing < crest - EPSILON else Move.WALK
    return MoveResult(landing, penalty, move, lands_held, wary or held or landing < crest - 1.5, False)


@kernel
def _crest(profile: NavProfile, y: float, rise: float) -> float:
    """The lowest height, from `y` up, at which the body is clear of every box along the stride."""
    limit, lifted = y + rise + EPSILON, True
    while lifted and y <= limit:
        lifted = False
        for index in range(profile.count):
            span = profile.spans[index]
            if span.sort == SOLID and meet(y, y + profile.height, span.bottom, span.top):
                y, lifted = span.top, True
    return y


@kernel
def _landing(profile: NavProfile, crest: float) -> tuple[float, bool, int]:
    """Where the body comes to rest at the end, whether it is held there, and the type of its floor."""
    landing, held, floor = -math.inf, False, 0
    for index in range(profile.count):
        span = profile.spans[index]
        if span.at_end and span.sort <= CRUST and landing - EPSILON < span.top <= crest + EPSILON:
            landing, held, floor = span.top, False, span.path
        elif span.at_end and POOL <= span.sort <= RUNGS and span.bottom <= crest + EPSILON:
            level = span.top if span.top < crest else crest
            if level > landing + EPSILON:
                landing, held, floor = level, True, 0
    return landing, held, floor


@kernel
def _wetness(profile: NavProfile, start: float, landing: float) -> tuple[bool, bool]:
    """Whether the body is in a fluid as it starts, and whether water breaks its fall."""
    before = after = False
    for index in range(profile.count):
        span = profile.spans[index]
        if span.sort == HAZARD and (span.path == PathType.WATER or span.path == PathType.LAVA):
            before |= span.at_start and span.bottom <= start < span.top
            after |= span.at_end and span.path == PathType.WATER and span.bottom <= landing < span.bottom + 0.8
    return before, after


@kernel
def _room_to_bob(y: float, crest: float, held: bool, wet: bool) -> float:
    """The headroom beyond its height that a body needs to get off a ladder, swim on, or be thrown up a bank."""
    if not wet:
        return HEADROOM * held
    if crest > y:
        return HEADROOM * (crest > math.floor(y) + 1 or not held)
    return HEADROOM / 2 * held


@kernel
def _roof_over_start(profile: NavProfile, y: float) -> float:
    """The highest that the feet can rise to, where they start."""
    highest = math.inf
    for index in range(profile.count):
        span = profile.spans[index]
        if span.sort == SOLID and span.at_start and span.bottom >= y + profile.height - EPSILON:
            highest = min(highest, span.bottom - profile.height)
    return highest


@kernel
def _first_wall(profile: NavProfile, y: float) -> float:
    """How far along the stride a body that stays level gets."""
    wall, head = 1.0, y + profile.height
    for index in range(profile.count):
        span = profile.spans[index]
        if span.sort == SOLID and meet(y, head, span.bottom, span.top) and span.enter < wall:
            wall = span.enter
    return wall


@kernel
def _has_headroom(profile: NavProfile, y: float, wall: float, crest: float, spare: float) -> bool:
    """Whether the body can rise to the crest from anywhere before the wall."""
    head = y + profile.height
    for index in range(profile.count):
        span = profile.spans[index]
        overhead = span.sort == SOLID and head - EPSILON <= span.bottom < crest + profile.height + spare - EPSILON
        if overhead and (span.at_start or span.enter < wall - EPSILON or span.top > crest + EPSILON):
            return False
    return True


@kernel
def _meets_a_recess(profile: NavProfile, y: float, crest: float) -> bool:
    """Whether a climber would go in over a sill on its way up, and then find a lintel over it."""
    for index in range(profile.count):
        sill = profile.spans[index].top
        if profile.spans[index].sort == SOLID and y + EPSILON < sill < crest - EPSILON:
            if not _has_headroom(profile, sill, _first_wall(profile, sill), crest, 0.0):
                return True
    return False


@kernel
def _jump_fits(profile: NavProfile, y: float, crest: float) -> bool:
    """Whether a jump spends a tick between the crest and the ceiling over it. It can fly past a low opening."""
    ceiling = over_start = math.inf
    for index in range(profile.count):
        span = profile.spans[index]
        if span.sort == SOLID and span.top > crest + EPSILON:
            ceiling = min(ceiling, span.bottom - profile.height)
            over_start = min(over_start, span.bottom - profile.height) if span.at_start else over_start
    if ceiling >= y + profile.jump:
        return True
    speed = profile.jump_strength
    while not crest - EPSILON <= y <= ceiling + EPSILON:
        if speed <= 0 and y < crest:
            return False
        y, speed = (y + speed, speed) if y + speed < over_start else (over_start, 0.0)
        speed = (speed - max(profile.gravity, 0.001)) * 0.98
        speed *= abs(speed) >= 0.003 or profile.gravity < 0.01
    return True


@kernel
def _is_borne(profile: NavProfile, y: float, landing: float) -> bool:
    """Whether something is under the body all the way, and nothing stands in its way once it is down."""
    lower = y if y < landing else landing
    if _borne_until(profile, lower, y if y > landing else landing, RUNGS) < 1:
        return False
    if landing < y - EPSILON:
        edge = _borne_until(profile, y, y, RUNGS)
        for index in range(profile.count):
            span = profile.spans[index]
            in_the_way = span.sort == SOLID and span.top > landing + EPSILON and span.bottom < y + profile.height
            if in_the_way and span.enter >= edge and span.enter > 0:
                return False
    return True


@kernel
def _is_sure_footing(profile: NavProfile, landing: float) -> bool:
    """Whether the body ends with more than a toehold."""
    for index in range(profile.count):
        span = profile.spans[index]
        if span.sort <= CRUST and span.firm and abs(span.top - landing) < EPSILON:
            return True
    return False


@kernel
def _borne_until(profile: NavProfile, lowest: float, highest: float, softest: int) -> float:
    """How far along the stride there is an unbroken run of things to stand on, from `lowest` up."""
    reached, extended = 0.0, True
    while extended and reached < 1:
        extended = False
        for index in range(profile.count):
            span = profile.spans[index]
            bears = span.sort <= softest and span.top >= lowest - EPSILON and span.bottom < highest + profile.height
            bears &= span.sort == SOLID or span.bottom <= highest + EPSILON
            if bears and span.enter <= reached + EPSILON and span.leave > reached:
                reached, extended = span.leave, True
    return reached


@kernel
def settle(profile: NavProfile, terrain: Terrain, place: Vec) -> tuple[float, bool]:
    """The height at which a body comes to rest if it is let go at a place, and whether it is held there."""
    landing, held = _real_landing(profile, terrain, place)
    return place.y if landing == -math.inf else landing, held


@kernel
def outcome(profile: NavProfile, terrain: Terrain, x: float, z: float, step: MoveResult) -> MoveResult:
    """Where a move to a column really ends: a mob that trusts an open trapdoor falls through it."""
    if step.penalty < 0 or step.held or not profile.trusts_trapdoors:
        return step
    landing, held = _real_landing(profile, terrain, Vec(x, step.y, z))
    if landing >= step.y - EPSILON:
        return step
    return no_step() if landing == -math.inf else MoveResult(landing, step.penalty, Move.DROP, held, True, step.door)


@kernel
def _real_landing(profile: NavProfile, terrain: Terrain, place: Vec) -> tuple[float, bool]:
    drop, doors, trusts = profile.drop, profile.doors, profile.trusts_trapdoors
    profile.drop, profile.doors, profile.trusts_trapdoors = MAX_HEIGHT, False, False
    list_spans(profile, terrain, place, place, 0.0)
    profile.drop, profile.doors, profile.trusts_trapdoors = drop, doors, trusts
    landing, held, _ = _landing(profile, place.y)
    return landing, held

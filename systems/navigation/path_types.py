"""What sort of place a move leads through, and so what it costs."""

from ...ecs import kernel
from ...terrain import WATER, Box, PathType, Terrain, Vec
from ...terrain.geometry import body_box, cells_of, grown, meet
from .nav_profile import FORBIDDEN, NavProfile
from .obstacles import HAZARD, WEB
from .penalties import NEAR_TO, ON_TOP_OF, SOLID_TYPES, TYPES_FELT_NEARBY

ESCAPE = 16.0  # the penalty of a forbidden place, to a mob that is already in one like it
STICKY = 16.0  # a cobweb leaves a walker about a tenth of its pace


@kernel
def stride_penalty(
    profile: NavProfile, terrain: Terrain, y: float, end: Vec, apex: float, floor: int
) -> tuple[float, bool]:
    """The penalty of the worst place that the body passes through, and whether it must tread carefully."""
    touched, before, is_sticky = 0, 0, False
    lower = y if y < end.y else end.y
    for index in range(profile.count):
        span = profile.spans[index]
        # What it is on its way out of does not count, unless it must cross most of that.
        counts = span.leave > max(profile.half, 0.5) or span.at_end or not span.at_start
        is_sticky |= span.sort == WEB and counts and meet(lower, apex + profile.height, span.bottom, span.top)
        if span.sort == HAZARD:
            # Magma and the like count from on top. Fluids and plants do not.
            top = span.top + 0.01 * (span.path == PathType.DAMAGE_FIRE or span.path == PathType.POWDER_SNOW)
            if span.at_start and meet(y, y + profile.height, span.bottom, top):
                before |= 1 << span.path
            if (counts or span.path == PathType.BLOCKED) and meet(lower, apex + profile.height, span.bottom, top):
                touched |= 1 << span.path
    underfoot = ON_TOP_OF[floor] if floor else PathType.WALKABLE.value
    if not SOLID_TYPES >> underfoot & 1 or profile.penalties[underfoot] > 0:
        touched |= 1 << underfoot
    if before >> PathType.UNPASSABLE_RAIL.value & 1 and touched >> PathType.UNPASSABLE_RAIL.value & 1:
        touched ^= 1 << PathType.UNPASSABLE_RAIL.value | 1 << PathType.RAIL.value
    nearby = types_nearby(profile, terrain, end) if touched == 1 << PathType.WALKABLE.value else 0
    # There is no struggling out of a current that is stronger than it is.
    penalty = worst_penalty(profile, touched | nearby, before & ~(1 << PathType.BLOCKED.value))
    if penalty >= 0 and is_sticky:
        penalty += STICKY
    return penalty, nearby & ~(1 << PathType.WATER_BORDER.value) != 0


@kernel
def worst_penalty(profile: NavProfile, types: int, escaping: int) -> float:
    """The highest penalty of a set of types, given as bits."""
    worst, kind = 0.0, 0
    while types >> kind:
        if types >> kind & 1:
            penalty = profile.penalties[kind]
            if penalty < 0 and not escaping >> kind & 1:
                return FORBIDDEN
            profile.met_hazard |= penalty < 0
            worst = max(worst, ESCAPE if penalty < 0 else penalty)
        kind += 1
    return worst


@kernel
def types_nearby(profile: NavProfile, terrain: Terrain, place: Vec) -> int:
    """The types that the blocks round a place give it, as bits."""
    types = 0
    if terrain.palette.path_types & TYPES_FELT_NEARBY:
        first, last = cells_of(grown(body_box(place, 2 * profile.half, 0.5), 1.0, 1.0, 1.0))
        for x in range(first.x, last.x):
            for z in range(first.z, last.z):
                for y in range(first.y, last.y):
                    types |= 1 << NEAR_TO[terrain.block_at(x, y, z).path]
    return types & ~(1 << PathType.OPEN.value)


@kernel
def types_within(terrain: Terrain, box: Box) -> int:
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

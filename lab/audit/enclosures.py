"""Notices a mob that has got where it had no way to. Every two blocks, a search retraces its steps."""

from ...components import Ending, Mode
from ...components.navigation import PATH_TYPES
from ...ecs import cold_kernel, kernel, symbol
from ...systems.navigation.search import find_route, place_of
from ...systems.physics.collision import is_free
from ...systems.physics.currents import swims_upstream
from ...terrain import Vec, body_box, cell_of, distance, is_clear
from .trails import Alarm, AuditedMob, MobTrail, raise_alarm

STRIDE = 2.0  # blocks
WITHIN, NEAR, NOOK, KNEE = 1.3, 1.0, 3.0, 0.3
FEW_PLACES, MOST_PLACES = 64, 16_384  # the second is the largest enclosure
LANDED_TICKS = 3
COMMON_JUMP = 0.42  # a fence is built to hold this, so a stronger one is no way out
SLEEP = symbol("sleep")


@kernel
def watch_enclosure(mob: AuditedMob, trail: MobTrail) -> None:
    trail.was_swept |= mob.is_escaping
    is_near = distance(mob.feet, Vec(trail.retraced_x, trail.retraced_y, trail.retraced_z)) < STRIDE
    if trail.anchored and is_near and mob.box.width <= trail.anchor_width:  # Its next move may need its new size.
        return
    if trail.calm < LANDED_TICKS or not _is_on_a_node(mob):
        return
    place = _retrace(mob, trail) if trail.anchored else mob.feet
    trail.anchor_x, trail.anchor_y, trail.anchor_z = place
    trail.retraced_x, trail.retraced_y, trail.retraced_z = mob.feet
    if not trail.anchored or is_free(mob.terrain, body_box(place, mob.box.width, mob.box.height)):
        trail.anchor_width, trail.anchor_height = mob.box.width, mob.box.height  # It may have grown.
    trail.anchored, trail.was_swept, trail.anchor_revision = True, False, mob.terrain.revision


@kernel
def _is_on_a_node(mob: AuditedMob) -> bool:
    """Whether it is where a route of its kind could end."""
    mode, contact = mob.navigator.mode, mob.contact
    if mob.box.ghost or contact.buried or mob.pose.action == SLEEP:  # A sleeper is judged by where it gets up.
        return False
    if contact.water_depth > 0:
        return contact.water_depth >= mob.box.height and (mode == Mode.SWIM or mode == Mode.AMPHIBIOUS)
    return mode == Mode.FLY or (contact.on_ground and mode != Mode.SWIM)


@cold_kernel
def _retrace(mob: AuditedMob, trail: MobTrail) -> Vec:
    """Search from its anchor to where it is, and return its next anchor."""
    search, start = mob.search, Vec(trail.anchor_x, trail.anchor_y, trail.anchor_z)
    if _reshaped_between(mob, start, True) > trail.anchor_revision:
        return mob.feet  # The way that it came by may be gone.
    has_doors = _reshaped_between(mob, start, False) > trail.anchor_revision  # Another may have held one open.
    if has_doors and mob.navigator.mode >= Mode.BETA:
        return mob.feet
    # One that has grown on the way may have come by a way for either body.
    width, height = min(mob.box.width, trail.anchor_width), min(mob.box.height, trail.anchor_height)
    has_grown = width < mob.box.width and is_free(mob.terrain, body_box(start, mob.box.width, mob.box.height))
    for grown in range(1 + has_grown):
        _take_measure(mob, mob.box.width if grown else width, mob.box.height if grown else height, has_doors)
        search.profile.swims_upstream = swims_upstream(mob) or trail.was_swept  # In its plight, it swims harder.
        for limit in (FEW_PLACES, MOST_PLACES):  # A mob with a toehold on a ledge is not worth a long search.
            find_route(search, mob.terrain, start, mob.feet, WITHIN, 1e9, limit)
            nearest = place_of(search.open_set.nodes[search.last])
            if search.ending == Ending.REACHED or _is_in_a_nook(mob, nearest):
                return nearest
    if search.ending == Ending.WALLED_OFF and not _reaches_the_edge(mob):
        trail.left_x, trail.left_y, trail.left_z = start
        raise_alarm(trail, Alarm.ESCAPED.value)
    return mob.feet


@kernel
def _reshaped_between(mob: AuditedMob, start: Vec, but_doors: bool) -> int:
    """The revision of the latest edit near either end of its way."""
    first, last, terrain = cell_of(start), cell_of(mob.feet), mob.terrain
    return max(terrain.reshaped_at(first.x, first.z, but_doors), terrain.reshaped_at(last.x, last.z, but_doors))


@kernel
def _take_measure(mob: AuditedMob, width: float, height: float, has_doors: bool) -> None:
    profile = mob.search.profile
    profile.become(mob.box, mob.attributes, mob.navigator, 0)
    profile.half, profile.height, profile.doors = width / 2, height, profile.doors or has_doors
    profile.jump_strength = min(profile.jump_strength, COMMON_JUMP)
    profile.jump, profile.max_dive = profile.apex(1.0), 0.0
    for kind in range(PATH_TYPES):  # Any way will do, so none is worth a detour.
        profile.penalties[kind] = min(profile.penalties[kind], 0.0)


@kernel
def _is_in_a_nook(mob: AuditedMob, place: Vec) -> bool:
    """Whether it is a jump from a place of its enclosure, or a little way off with nothing between."""
    x, y, z = mob.feet
    if max(abs(place.x - x), abs(place.z - z)) <= NEAR and -STRIDE <= y - place.y <= WITHIN:
        return True
    is_close = distance(place, mob.feet) <= NOOK and abs(place.y - y) < NEAR
    return is_close and is_clear(mob.terrain, Vec(x, y + KNEE, z), Vec(place.x, place.y + KNEE, place.z))


@kernel
def _reaches_the_edge(mob: AuditedMob) -> bool:
    """Whether the last search has been outside, in the sense that `reach` gives that word."""
    terrain, open_set = mob.terrain, mob.search.open_set
    for index in range(open_set.count):
        node = open_set.nodes[index]
        gap = min(min(node.x - terrain.x0, terrain.x1 - node.x), min(node.z - terrain.z0, terrain.z1 - node.z))
        if gap < mob.search.profile.half + 0.6:
            return True
    return False

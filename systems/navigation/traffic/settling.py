"""Where those who are sent to one place come to rest."""

import math

from ....ecs import cold_kernel, kernel
from ....terrain import Terrain, Vec, body_box, cast_ray, length
from .commuter import Commuter
from .right_of_way import rests_at_goal_of

FULL = 0.6  # the share of the ground that a group at rest covers
PRESS_TICKS = 5  # without gaining ground, after which it takes it that the group cannot make more room
RAYS, RAY_HEIGHT = 12, 1.1  # that look for walls, and their height: over a step, and under the top of a fence
WIDEST_GROUP = 32.0  # blocks from its middle


@cold_kernel
def has_no_room_nearer(mob: Commuter) -> bool:
    """Whether one who touches the group at its goal may stop. It presses in until then, so that grows all round."""
    if mob.route.stalled > PRESS_TICKS:
        return True
    end = mob.waypoint(mob.route.count - 1)
    radius = length(end.x - mob.position.x, 0.0, end.z - mob.position.z)
    if radius > WIDEST_GROUP:
        return False
    covered = 0.0
    for near in mob.grid.near(body_box(end, 2 * radius, 1.0)):
        if length(near.x - end.x, 0.0, near.z - end.z) < radius and rests_at_goal_of(mob.at(near.row), mob.route):
            covered += (2 * near.half_width) ** 2
    radius = max(radius - mob.box.width / 4, 0.01)
    share = covered / (FULL * math.pi * radius**2)
    # Walls seldom leave less than a corner does, so it need not look for them below that.
    middle = Vec(end.x, end.y + RAY_HEIGHT, end.z)
    return share >= 1 or (share >= 0.2 and share >= _open_share(mob.terrain, middle, radius))


@kernel
def _open_share(terrain: Terrain, middle: Vec, radius: float) -> float:
    """The share of a circle that does not lie behind walls."""
    area = 0.0
    for ray in range(RAYS):
        angle = math.tau * (ray + 0.5) / RAYS
        rim = Vec(middle.x + radius * math.cos(angle), middle.y, middle.z + radius * math.sin(angle))
        area += min(cast_ray(terrain, middle, rim).fraction, 1.0) ** 2
    return area / RAYS

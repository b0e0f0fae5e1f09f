"""What the auditor remembers of each mob. It is kept outside the world, so that the state hash stays as it is."""

from enum import IntEnum
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ...components import Waypoints
from ...ecs import NOBODY, Array, Column, Int32, fixed, kernel, layout_of, record
from ...systems.api.mob import Mob
from ...systems.navigation.search import Search
from ...terrain import Vec

AIMS = 4
LONG_AGO = -(2**30)


class Alarm(IntEnum):
    """What the compiled watch may suspect. Python then decides whether it is an incident."""

    BURIED = 0
    ESCAPED = 1
    STUCK = 2
    SPINNING = 3
    FLAPPING = 4
    DITHERING = 5
    FAILING = 6
    SEARCHING = 7
    AT_SITE = 8


class AuditedMob(Mob):
    waypoints: Waypoints
    search: Search


@record
class Destination:
    """A place that a mob has lately set out for. It moves with a goal that moves."""

    x: float = 0.0
    y: float = 0.0
    z: float = 0.0
    nearest: float = 0.0  # that the mob has come
    tried_at: Int32 = LONG_AGO  # the latest tick
    returns: Int32 = 0  # times that it has turned back to this, since it last got nearer
    failing: Int32 = 0  # ticks without a route
    costly: Int32 = 0  # searches that were long, and failed


@record
class MobTrail:
    """One mob's recent past."""

    id: int = NOBODY
    x: float = 0.0  # as the last tick ended
    y: float = 0.0
    z: float = 0.0
    yaw: float = 0.0
    alarms: Int32 = 0  # a bit for each `Alarm`
    doubted_at: Array[np.int32] = fixed(len(Alarm))  # the tick at which each last seemed true, or 0
    calm: Int32 = 0  # ticks in safety since it was placed, thrown or driven
    buried: Int32 = 0  # ticks
    on_ground: bool = False
    ordered: bool = False
    was_ordered: bool = False  # a tick earlier
    status: Int32 = 0  # of its route
    touched_harm_at: Int32 = LONG_AGO
    strayed_at: Int32 = LONG_AGO  # when it last did so with no excuse
    struck_at: Int32 = LONG_AGO  # when it last hurt another
    beaten_at: Int32 = LONG_AGO  # when another last hurt it
    jostled_by: int = NOBODY  # as it last left the ground
    target: int = NOBODY  # the latest that it has had,
    former_target: int = NOBODY  # and the one before

    mark_x: float = 0.0  # where it has been lingering
    mark_y: float = 0.0
    mark_z: float = 0.0
    window: Int32 = 0  # ticks for which the next three have been counted there
    turned: float = 0.0  # degrees, clockwise
    swung: float = 0.0  # degrees, either way
    interruptions: Int32 = 0
    interrupted_at: Int32 = LONG_AGO
    trying: Int32 = 0  # ticks for which it has wanted to leave
    tried_at: Int32 = LONG_AGO
    at_site: Int32 = 0  # ticks beside a site that it has claimed

    anchored: bool = False
    was_swept: bool = False  # it has been making for a refuge since
    retraced_x: float = 0.0  # where it was when its steps were last retraced
    retraced_y: float = 0.0
    retraced_z: float = 0.0
    anchor_x: float = 0.0  # the last place that it is known to have had a way to,
    anchor_y: float = 0.0
    anchor_z: float = 0.0
    anchor_width: float = 0.0  # the body that it had there,
    anchor_height: float = 0.0
    anchor_revision: int = 0  # and the revision of the terrain
    left_x: float = 0.0  # its last anchor in the enclosure that it has left
    left_y: float = 0.0
    left_z: float = 0.0

    aim: Int32 = 0  # the latest of `aims`
    aims: Column[Destination] = fixed(AIMS)


@kernel
def raise_alarm(trail: MobTrail, alarm: int) -> None:
    trail.alarms |= 1 << alarm


@kernel
def goal_of(mob: AuditedMob) -> Vec:
    """Where its route is meant to lead. One that makes for air or a bank has put its own goal aside."""
    route, path = mob.route, mob.waypoints
    if not (mob.is_escaping and route.count):
        return Vec(route.x, route.y, route.z)
    end = path.points[route.count - 1]
    return Vec(path.x + end.x, path.y + end.y, path.z + end.z)


class MobTrails:
    """A trail for each row of a world. Each follows its entity when rows move."""

    def __init__(self) -> None:
        self.records: Any = layout_of(MobTrail).zeros(0)
        self._ids = np.zeros(0, np.int64)

    def follow(self, ids: NDArray[np.int64]) -> None:
        """Catch up with the id that each row now holds."""
        layout, known = layout_of(MobTrail), self._ids
        if len(ids) > len(self.records):
            self.records, old = layout.zeros(2 * len(ids)), self.records
            self.records.view(layout.raw)[: len(old)] = old.view(layout.raw)
        shared, raw = min(len(ids), len(known)), self.records.view(layout.raw)
        changed = np.flatnonzero(ids[:shared] != known[:shared]).tolist()
        leaving = {int(known[row]): raw[row].copy() for row in (*changed, *range(shared, len(known)))}
        for row in (*changed, *range(shared, len(ids))):
            raw[row] = leaving.get(int(ids[row]), layout.blank.view(layout.raw)[0])
        self._ids = ids.copy()

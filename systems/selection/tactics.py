"""The systems behind footwork, and behind what a mob has observed going stale."""

import math

from ...components import External
from ...components.tactics import Footwork, Vigil
from ...ecs import Column, Phase, Rows, kernel, system
from ...terrain import Cell, Vec
from ...terrain.geometry import clamp, distance, turned, yaw_of
from ...terrain.voxels import JOURNAL
from ..memories import Holds, memory
from ..mob import Mob
from ..navigation.following import follow_routes
from ..physics.travel import speed_of

OBSERVED = memory("observed", Holds.FLAG)
STALE = memory("stale", Holds.FLAG)

TURN = 30.0  # degrees a tick
RUN_TICKS = 60  # edits that are no further apart than this make a run


class Fencer(Mob):
    footwork: Footwork


class Observer(Mob):
    vigil: Vigil


@kernel
def step(mob: Fencer, x: float, z: float, facing: Vec, pace: float) -> None:
    """Move in a direction for this tick, turned toward a point."""
    wish = mob.footwork
    wish.tick, wish.x, wish.z, wish.pace = mob.clock.tick, x, z, pace
    wish.facing = yaw_of(facing.x - mob.position.x, facing.z - mob.position.z)


@system(Phase.NAVIGATE, after=follow_routes, threads=True, without=External)
def take_steps(rows: Rows, mobs: Column[Fencer]) -> None:
    """Turn footwork into held keys."""
    for row in rows:
        mob = mobs[row]
        wish, controls = mob.footwork, mob.controls
        if wish.tick == mob.clock.tick and not (controls.driven or mob.walking):
            mob.rotation.yaw, controls.pace = turned(mob.rotation.yaw, wish.facing, TURN), wish.pace
            throttle = 1.0 if mob.navigator.full_throttle else min(speed_of(mob), 1.0)
            angle = math.radians(yaw_of(wish.x, wish.z) - mob.rotation.yaw)
            controls.forward, controls.strafe = throttle * math.cos(angle), -throttle * math.sin(angle)


@system(Phase.SENSE, threads=True)
def notice_building(rows: Rows, mobs: Column[Observer]) -> None:
    """A run of edits near the spot that a mob has observed makes that observation stale."""
    for row in rows:
        mob = mobs[row]
        vigil, latest = mob.vigil, mob.terrain.revision
        for revision in range(max(vigil.revision, latest - JOURNAL) + 1, latest + 1):
            if mob.remembers(OBSERVED) and _is_near(vigil, mob.terrain.edit_of(revision)):
                if mob.clock.tick - vigil.edited_at > RUN_TICKS:
                    vigil.edits_left = vigil.edits
                vigil.edits_left, vigil.edited_at = max(vigil.edits_left - 1, 0), mob.clock.tick
                if vigil.edits_left == 0:
                    mob.remember(STALE)
        vigil.revision = latest


@kernel
def _is_near(vigil: Vigil, edit: tuple[Cell, Cell]) -> bool:
    low, high = edit
    nearest = Vec(clamp(vigil.x, low.x, high.x), clamp(vigil.y, low.y, high.y), clamp(vigil.z, low.z, high.z))
    return distance(nearest, Vec(vigil.x, vigil.y, vigil.z)) < vigil.range

"""What a mob has observed goes stale when somebody builds there."""

from ...ecs import Column, Phase, Rows, kernel, system
from ...systems.api.memories import Holds, memory
from ...systems.api.mob import Mob
from ...terrain import Cell, Vec
from ...terrain.geometry import clamp, distance
from ...terrain.voxels import JOURNAL
from .components import Vigil

OBSERVED = memory("observed", Holds.FLAG)
STALE = memory("stale", Holds.FLAG)

RUN_TICKS = 60  # edits that are no further apart than this make a run


class ObserverView(Mob):
    vigil: Vigil


@system(Phase.SENSE, threads=True)
def notice_building(rows: Rows, mobs: Column[ObserverView]) -> None:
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

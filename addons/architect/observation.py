"""What a mob has observed goes stale when somebody builds there."""

from mobkit import Cell, Column, Float32, Holds, Int32, Mob, Phase, Rows, Vec, component, kernel, memory, system
from mobkit.terrain import clamp, distance

OBSERVED = memory("observed", Holds.FLAG)
STALE = memory("stale", Holds.FLAG)

RUN_TICKS = 60  # edits that are no further apart than this make a run


@component
class Vigil:
    """The spot that a mob has observed, and the building that has gone on round it since."""

    internal = True
    x: float = 0.0
    y: float = 0.0
    z: float = 0.0
    range: Float32 = 0.0  # 0 until it has observed
    edits_left: Int32 = 0  # in the present run of them, before what it saw is stale
    edits: Int32 = 0  # that make a run
    edited_at: int = 0  # the tick
    revision: int = 0  # of the terrain, when it last looked


class ObserverView(Mob):
    vigil: Vigil


@system(Phase.SENSE, threads=True)
def notice_building(rows: Rows, mobs: Column[ObserverView]) -> None:
    """A run of edits near the spot that a mob has observed makes that observation stale."""
    for row in rows:
        mob = mobs[row]
        vigil, latest = mob.vigil, mob.terrain.revision
        for revision in range(max(vigil.revision + 1, mob.terrain.oldest_edit()), latest + 1):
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

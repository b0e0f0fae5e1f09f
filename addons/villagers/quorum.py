"""Counts who would join in. Minds cannot read each other, so they ask here."""

from ...ecs import NOBODY, Column, Int32, Phase, Requests, Symbol, kernel, request, system
from ...systems.api.memories import Holds, memory
from ...systems.api.mob import Mob
from ...systems.conditions.machine import holds
from ...systems.sensing.neighbour_grid import box_of
from ...terrain.geometry import grown, overlap

MUSTERED = memory("mustered", Holds.FLAG)
MUSTERED_TICKS = 2  # long enough for a goal, which is tried on every other tick


@request
class RollCall:
    """Tell the caller if enough of its type are willing. The fields are the parameters of `muster`."""

    caller: int = NOBODY
    quorum: Int32 = 1
    willing: Int32 = 0
    range: float = 0.0
    marks: Symbol = 0
    ticks: Int32 = 0


@system(Phase.SELECT)
def call_rolls(calls: Requests[RollCall], mobs: Column[Mob]) -> None:
    """Calls are answered in order, so the mark of one can leave the next without a quorum."""
    for call in calls:
        caller = mobs[0].find(call.caller)
        if caller.alive and _go_round(caller, call, 0) >= call.quorum:
            _go_round(caller, call, call.marks)
            caller.remember(MUSTERED, 1.0, MUSTERED_TICKS)


@kernel
def _go_round(caller: Mob, call: RollCall, mark: int) -> int:
    """Count the willing, the caller among them, and leave a mark on everyone if one is given."""
    grid, box, willing = caller.grid, grown(caller.bounds, call.range, call.range, call.range), 0
    for near in grid.near(box):
        if near.species == caller.kind.species and overlap(box, box_of(near)):
            other = caller.at(near.row)
            willing += other.alive and holds(other, call.willing)
            if mark:
                other.remember(mark, 1.0, call.ticks)
    return willing

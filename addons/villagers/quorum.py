"""Finding enough neighbours of one mind. Mobs cannot read each other's memories as they think, so a system counts."""

from mobkit import (
    NOBODY,
    OWN_TYPE,
    Column,
    Condition,
    Count,
    Distance,
    Holds,
    Int32,
    Mob,
    NewFlagMemory,
    Phase,
    Requests,
    Symbol,
    Task,
    Ticks,
    World,
    behaviour,
    check_range,
    kernel,
    memory,
    request,
    save_check,
    system,
    written,
)
from mobkit.terrain import grown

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


@save_check(RollCall)
def check_calls(world: World, calls: Column[RollCall]) -> None:
    """A call names a condition by its number, and is answered in the tick that makes it."""
    check_range(calls["willing"], 0, 0, "RollCall.willing")


@behaviour()
class Muster:
    """If it is `willing`, counts those of its type round it that are. With a quorum, it remembers `mustered`."""

    quorum: Count
    willing: Condition = written("")  # asked of each, so it can read their memories
    range: Distance = 10.0  # each way
    marks: NewFlagMemory = written("")  # set on all in range, willing or not, if there is a quorum
    ticks: Ticks = 600  # before that expires

    def can_start(self, mob: Mob, task: Task) -> bool:
        return mob.holds(self.willing) or mob.refuse("it is not willing, since this is false: {:failed}", self.willing)

    def start(self, mob: Mob, task: Task) -> None:
        call = mob.emit(RollCall)
        call.caller, call.quorum, call.willing, call.range = mob.id, self.quorum, self.willing, self.range
        call.marks, call.ticks = self.marks, self.ticks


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
    willing = _answer(caller, call, mark)
    for other in caller.touching(grown(caller.bounds, call.range, call.range, call.range), OWN_TYPE):
        willing += _answer(other, call, mark)
    return willing


@kernel
def _answer(mob: Mob, call: RollCall, mark: int) -> int:
    is_willing = mob.alive and mob.holds(call.willing)
    if mark:
        mob.remember(mark, 1.0, call.ticks)
    return is_willing

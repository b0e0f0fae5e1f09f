"""The brain: the core and one activity say which tasks may start, and all of those that can, do."""

from ...components import DAY
from ...components.brain import Brain
from ...ecs import Column, Phase, Rows, kernel, system
from ..api.behaviour import INTERRUPT
from ..conditions.machine import holds
from ..species_registry import Activity
from .goals import FLAG_COUNT, MOVE, denied_flags
from .task_runner import READY, TaskView, assess, entry_of, is_running, recollect, run, start, stop, switch_off

SCHEDULE_TICKS = 21  # between looks at the time


class BrainView(TaskView):
    brain: Brain


@system(Phase.SELECT, threads=True)
def run_brains(rows: Rows, mobs: Column[BrainView]) -> None:
    """Choose an activity, try to start each of its idle tasks, then run or stop every running one."""
    for row in rows:
        mob = mobs[row]
        species, verdicts, order = mob.species, mob.agenda.verdicts, mob.registry.lists
        denied = denied_flags(mob)
        if denied < 0 or not holds(mob, species.brain_when):
            switch_off(mob, 0, species.brain_entries)
            _take_up(mob, 0)
            continue
        if mob.goals.running and mob.goals.holders[FLAG_COUNT]:
            denied |= MOVE  # A goal has the legs.
        _take_up(mob, _choose(mob))
        place = _activity(mob, mob.brain.current).tasks
        while order[place]:
            number = order[place] - 1
            if not is_running(mob, number):
                verdicts[number] = assess(mob, number, denied)
                if verdicts[number] == READY:
                    start(mob, number, denied)
            place += 1
        run(mob, 0, species.brain_entries, denied)


@kernel
def _activity(mob: BrainView, number: int) -> Activity:
    return mob.registry.activities[mob.species.first_activity + number - 1]


@kernel
def _choose(mob: BrainView) -> int:
    """The first activity whose requirements hold, or else the last."""
    brain, last = mob.brain, mob.species.activities
    if not brain.current or (mob.clock.tick + mob.id) % SCHEDULE_TICKS == 0:
        brain.scheduled = _scheduled(mob)
    for number in range(1, last):
        activity = _activity(mob, number)
        is_open = not activity.scheduled or brain.scheduled == number
        if is_open and recollect(mob, activity.present, activity.absent) == READY and holds(mob, activity.when):
            return number
    return last


@kernel
def _scheduled(mob: BrainView) -> int:
    for number in range(mob.species.shifts):
        shift = mob.registry.shifts[mob.species.first_shift + number]
        if (mob.environment.time - shift.start) % DAY < shift.length and holds(mob, shift.when):
            return shift.activity
    return 0


@kernel
def _take_up(mob: BrainView, number: int) -> None:
    """Change activity. Tasks with a duration run on to its end; the others end with their activity."""
    if mob.brain.current and mob.brain.current != number:
        left, order = _activity(mob, mob.brain.current), mob.registry.lists
        place = left.tasks
        while order[place]:
            entry = entry_of(mob, order[place] - 1)
            if not (entry.core or entry.duration):
                stop(mob, order[place] - 1, INTERRUPT)
            place += 1
        mob.forget_all(left.erases)
    mob.brain.current, mob.brain.activity = number, _activity(mob, number).name if number else 0

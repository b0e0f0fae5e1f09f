"""Behaviour groups: the highest priority interrupts the rest, equals run together, and the core stands apart."""

from ...components import Verdict
from ...components.brain import Group
from ...ecs import Column, Phase, Rows, kernel, mix, system
from ..api.behaviour import INTERRUPT
from ..conditions.machine import holds
from .goals import denied_flags
from .task_runner import NO_TASK, READY, UNTRIED, TaskView, assess, entry_of, is_running, run, start, stop, switch_off

_LOWEST = -(2**31)


class GroupView(TaskView):
    group: Group


@system(Phase.SELECT, threads=True)
def run_groups(rows: Rows, mobs: Column[GroupView]) -> None:
    """Evaluate the idle behaviours that are due, let the best in, then run or stop every running one."""
    for row in rows:
        mob = mobs[row]
        first, last, denied = mob.species.brain_entries, mob.species.entries, denied_flags(mob)
        if denied < 0 or not holds(mob, mob.species.group_when):
            switch_off(mob, first, last)
            continue
        level = _evaluate(mob, first, last, denied)
        # The losers stop before the winners start, or their stop hooks would undo what the winners began.
        for number in range(first, last):
            if is_running(mob, number) and _is_outranked(mob, number, level):
                stop(mob, number, INTERRUPT)
        for number in range(first, last):
            if mob.agenda.verdicts[number] == READY:
                if _is_outranked(mob, number, level):
                    mob.agenda.verdicts[number] = Verdict.OUTRANKED.value
                else:
                    start(mob, number, denied)
        run(mob, first, last, denied)


@kernel
def _evaluate(mob: GroupView, first: int, last: int, denied: int) -> int:
    """Returns the highest priority that is running or ready to."""
    verdicts, waited, number = mob.agenda.verdicts, mob.group.waited, first
    running, ready, yields = _LOWEST, _LOWEST, True
    while number < last:
        entry = entry_of(mob, number)
        if not is_running(mob, number):
            waited[number] += 1
            # Each mob starts at its own point in the period, so that the load is even.
            if entry.period == 1 or (waited[number] + mix(mob.clock.seed + number, mob.id)) % entry.period == 0:
                verdicts[number] = assess(mob, number, denied)
            elif verdicts[number] == Verdict.SWITCHED_OFF.value:
                verdicts[number] = UNTRIED
            if verdicts[number] == READY and not entry.core:
                ready = max(ready, entry.priority)
        elif not entry.core:
            running, yields = entry.priority, yields and entry.interruptible
        number += entry.size
    return max(running, ready) if yields else running


@kernel
def _is_outranked(mob: GroupView, number: int, level: int) -> bool:
    entry = entry_of(mob, number)
    return entry.parent == NO_TASK and not entry.core and entry.priority != level

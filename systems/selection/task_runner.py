"""Tests, starts, runs and stops the tasks of brains and groups. Tasks are numbered within their species."""

from ...components import Task, Verdict
from ...components.brain import Agenda
from ...ecs import kernel
from ..api.behaviour import CAN_START, FAIL, FINISH, INTERRUPT, START, TICK, next_step, verdict_after
from ..api.mob import Mob
from ..conditions.machine import holds
from ..species_registry import NO_CONDITION, Entry, Gate

RUNNING, READY, UNTRIED = Verdict.RUNNING.value, Verdict.READY.value, Verdict.NOT_EVALUATED.value
NO_TASK = -1


class TaskView(Mob):
    agenda: Agenda


@kernel
def entry_of(mob: TaskView, number: int) -> Entry:
    return mob.registry.entries[mob.species.first_entry + number]


@kernel
def is_running(mob: TaskView, number: int) -> bool:
    return mob.agenda.verdicts[number] == RUNNING


@kernel
def recollect(mob: Mob, present: int, absent: int) -> int:
    """READY if the memories of one list are all present and those of the other all absent, or else why not."""
    names = mob.registry.lists
    while names[present]:
        if not mob.remembers(names[present]):
            return Verdict.MEMORY_MISSING.value
        present += 1
    while names[absent]:
        if mob.remembers(names[absent]):
            return Verdict.MEMORY_PRESENT.value
        absent += 1
    return READY


@kernel
def assess(mob: TaskView, number: int, denied: int) -> int:
    """READY if a task can start, or else why not."""
    entry, task = entry_of(mob, number), mob.agenda.tasks[number]
    verdict = recollect(mob, entry.present, entry.absent) if entry.present or entry.absent else READY
    if verdict != READY:
        return verdict
    if entry.cooldown and mob.clock.tick < task.ready_at:
        return Verdict.COOLING_DOWN.value
    if entry.flags & denied or (entry.takes_legs and not _can_take_legs(mob, number)):
        return Verdict.LOCKED_OUT.value
    if not holds(mob, entry.when):
        return Verdict.CONDITION_FALSE.value
    if entry.chance < 1 and not mob.chance(entry.chance):
        return Verdict.UNLUCKY.value
    if entry.has_evaluator and not mob.call(
        entry_of(mob, number + 1).behaviour, CAN_START, mob.agenda.tasks[number + 1]
    ):
        return Verdict.EVALUATOR_REFUSED.value
    can_start = entry.gate != Gate.NONE or mob.call(entry.behaviour, CAN_START, task) != 0
    return READY if can_start else Verdict.CANNOT_START.value


@kernel
def _can_take_legs(mob: TaskView, number: int) -> bool:
    holder = mob.agenda.legs - 1
    return holder == NO_TASK or (number < holder and entry_of(mob, holder).interruptible)


@kernel
def start(mob: TaskView, root: int, denied: int) -> None:
    """Start a task that is READY. A gate tries its children, and theirs, and starts only if one of them does."""
    verdicts, number = mob.agenda.verdicts, root
    _begin(mob, root)
    while True:
        entry = entry_of(mob, number)
        child = _next_child(mob, number) if entry.gate != Gate.NONE else NO_TASK
        if child != NO_TASK:
            verdicts[child] = assess(mob, child, denied)
            if verdicts[child] == READY:
                number = child
                _begin(mob, child)
            continue
        if entry.gate != Gate.NONE and not _is_busy(mob, number):
            verdicts[number] = Verdict.CANNOT_START.value
        else:
            _raise_flags(mob, entry.sets)
        if number == root:
            return
        number = entry.parent


@kernel
def _begin(mob: TaskView, number: int) -> None:
    agenda, entry = mob.agenda, entry_of(mob, number)
    if entry.takes_legs:
        if agenda.legs:
            stop(mob, agenda.legs - 1, INTERRUPT)
        agenda.legs = number + 1
    agenda.verdicts[number], agenda.tasks[number].ticks = RUNNING, 0
    agenda.durations[number] = mob.draw(entry.duration)
    for inner in range(number + 1, number + entry.size):
        agenda.verdicts[inner] = UNTRIED
    if entry.gate == Gate.NONE:
        mob.call(entry.behaviour, START, agenda.tasks[number])


@kernel
def _raise_flags(mob: Mob, names: int) -> None:
    while mob.registry.lists[names]:
        mob.remember(mob.registry.lists[names])
        names += 1


@kernel
def _is_busy(mob: TaskView, gate: int) -> bool:
    for inner in range(gate + 1, gate + entry_of(mob, gate).size):
        if is_running(mob, inner):
            return True
    return False


@kernel
def _next_child(mob: TaskView, number: int) -> int:
    """The child that a gate should try now, or NO_TASK. A shuffled one draws by weight among those untried."""
    gate, chosen, total = entry_of(mob, number), NO_TASK, 0.0
    if gate.gate != Gate.TRY_ALL and _is_busy(mob, number):
        return NO_TASK
    child = number + 1 + gate.has_evaluator
    while child < number + gate.size:
        entry, verdict = entry_of(mob, child), mob.agenda.verdicts[child]
        if verdict == UNTRIED:
            if not gate.shuffled:
                return child
            total += entry.weight
            if mob.random() * total < entry.weight:
                chosen = child
        elif gate.gate == Gate.SEQUENCE and verdict != Verdict.FINISHED.value:
            return NO_TASK
        child += entry.size
    return chosen


@kernel
def run(mob: TaskView, first: int, last: int, denied: int) -> None:
    """Give each running task in a range its tick, and stop those that are done."""
    for number in range(first, last):
        if not is_running(mob, number):
            continue
        entry, task = entry_of(mob, number), mob.agenda.tasks[number]
        step = INTERRUPT if entry.flags & denied else _tick(mob, number, entry, task)
        if step != TICK:
            stop(mob, number, step)
        task.ticks += 1
        gate = number if entry.gate != Gate.NONE and is_running(mob, number) else entry.parent
        while gate != NO_TASK and not _goes_on(mob, gate, denied):
            stop(mob, gate, FAIL if step == FAIL else FINISH)
            gate = entry_of(mob, gate).parent


@kernel
def _tick(mob: TaskView, number: int, entry: Entry, task: Task) -> int:
    """TICK if the task goes on, and else how it ends."""
    if entry.duration and task.ticks >= mob.agenda.durations[number]:
        return FINISH
    if entry.until != NO_CONDITION and holds(mob, entry.until):
        return FINISH
    return next_step(mob.call(entry.behaviour, TICK, task)) if entry.gate == Gate.NONE else TICK


@kernel
def _goes_on(mob: TaskView, gate: int, denied: int) -> bool:
    """Whether anything under a gate is running, once a sequence has moved to its next step."""
    step = _next_child(mob, gate) if entry_of(mob, gate).gate == Gate.SEQUENCE else NO_TASK
    if step != NO_TASK:
        mob.agenda.verdicts[step] = assess(mob, step, denied)
        if mob.agenda.verdicts[step] == READY:
            start(mob, step, denied)
    return _is_busy(mob, gate)


@kernel
def stop(mob: TaskView, root: int, reason: int) -> None:
    """Stop a task if it is running. What runs under it is interrupted first."""
    agenda = mob.agenda
    for number in range(root + entry_of(mob, root).size - 1, root - 1, -1):
        if not is_running(mob, number):
            continue
        entry, task, ending = entry_of(mob, number), agenda.tasks[number], reason if number == root else INTERRUPT
        agenda.verdicts[number] = verdict_after(ending)
        task.ready_at = mob.clock.tick + mob.draw(entry.cooldown)
        if agenda.legs == number + 1:
            agenda.legs = 0
        if entry.gate == Gate.NONE:
            mob.call(entry.behaviour, ending, task)
        mob.forget_all(entry.sets)
        mob.forget_all(entry.erases)


@kernel
def switch_off(mob: TaskView, first: int, last: int) -> None:
    for number in range(first, last):
        if is_running(mob, number):
            stop(mob, number, INTERRUPT)
        mob.agenda.verdicts[number] = Verdict.SWITCHED_OFF.value if entry_of(mob, number).parent == NO_TASK else UNTRIED

"""`do = "sequence"` as a goal: one behaviour that runs others in turn. Brains and groups have their own gates."""

from dataclasses import dataclass
from typing import Annotated, Any

from pydantic import Field

from ...components import Task, Tasks, Verdict
from ...components.mind import FLAGS, MAX_GOALS
from ...ecs import InputError, Int32, kernel
from ...schema.toml import Name, Schema
from ...systems.api.behaviour import CAN_START, FINISH, INTERRUPT, START, TICK, Behaviour, behaviours
from ...systems.api.mob import Mob
from ...systems.api.parameters import Ends
from ...systems.conditions.machine import holds
from ...systems.species_registry import NO_CONDITION, Entry, Goal
from ..definitions.mob_keys import GoalKeys, Table
from .part_linker import PartLinker, named

SEQUENCE = "sequence"


class StepKeys(Schema):
    """What every step of a goal's sequence takes, beside the parameters of its behaviour."""

    do: Name
    when: str = ""  # if this fails as its turn comes, the sequence ends
    until: str = ""
    duration: Ends = [0, 0]  # the longest that it runs; 0 for no limit
    optional: bool = False  # if it cannot start, the sequence goes on to the next


class SequenceKeys(GoalKeys):
    tasks: Annotated[list[Table], Field(min_length=1, max_length=MAX_GOALS)]


class Sequence:
    """Runs entries of the registry in turn. Its task's `count` is the step, and `timer` that step's duration."""

    first_entry: Int32 = 0
    first_task: Int32 = 0  # the steps' own come after those of the mob's goals
    length: Int32 = 0
    optional: int = 0  # a bit for each step

    def can_start(self, mob: Mob, task: Task) -> bool:
        return _find_step(mob, task, self.first_entry, self.first_task, self.length, self.optional, 0)

    def start(self, mob: Mob, task: Task) -> None:
        _begin(mob, task, self.first_entry, self.first_task)

    def tick(self, mob: Mob, task: Task) -> bool:
        entry = mob.registry.entries[self.first_entry + task.count]
        own = mob.get(Tasks).of[self.first_task + task.count]
        over = (entry.duration and own.ticks >= task.timer) or (entry.until != NO_CONDITION and holds(mob, entry.until))
        if not over and mob.call(entry.behaviour, TICK, own):
            own.ticks += 1
            return True
        _end(mob, task, self.first_entry, self.first_task, FINISH)
        if not _find_step(mob, task, self.first_entry, self.first_task, self.length, self.optional, task.count + 1):
            return False
        _begin(mob, task, self.first_entry, self.first_task)
        return True

    def stop(self, mob: Mob, task: Task, interrupted: bool) -> None:
        if mob.goals.verdicts[self.first_task + task.count] == Verdict.RUNNING.value:
            _end(mob, task, self.first_entry, self.first_task, INTERRUPT)


@kernel
def _find_step(mob: Mob, task: Task, entries: int, tasks: int, length: int, optional: int, step: int) -> bool:
    """Make the next step that can start the task's `count`. Only optional ones are passed over."""
    for later in range(step, length):
        mob.goals.verdicts[tasks + later] = Verdict.NOT_EVALUATED.value
    for later in range(step, length):
        entry = mob.registry.entries[entries + later]
        allowed = holds(mob, entry.when)
        if allowed and mob.call(entry.behaviour, CAN_START, mob.get(Tasks).of[tasks + later]):
            task.count = later
            return True
        mob.goals.verdicts[tasks + later] = Verdict.CANNOT_START.value if allowed else Verdict.CONDITION_FALSE.value
        if not optional >> later & 1:
            break
    return False


@kernel
def _begin(mob: Mob, task: Task, entries: int, tasks: int) -> None:
    entry, own = mob.registry.entries[entries + task.count], mob.get(Tasks).of[tasks + task.count]
    own.ticks, task.timer = 0, mob.draw(entry.duration)
    mob.goals.verdicts[tasks + task.count] = Verdict.RUNNING.value
    mob.call(entry.behaviour, START, own)


@kernel
def _end(mob: Mob, task: Task, entries: int, tasks: int, reason: int) -> None:
    ending = Verdict.FINISHED.value if reason == FINISH else Verdict.INTERRUPTED.value
    mob.goals.verdicts[tasks + task.count] = ending
    mob.call(mob.registry.entries[entries + task.count].behaviour, reason, mob.get(Tasks).of[tasks + task.count])


_BEHAVIOUR = Behaviour(Sequence, (), (), 0)


@dataclass(frozen=True)
class SequenceStep:
    """What `explain` needs to know of a step."""

    name: str
    number: int  # of its verdict, among the goals'
    keys: StepKeys


class Sequences:
    """Links one species' sequences. Their steps go into the registry last, after the tasks of its other policies."""

    def __init__(self, goals: int) -> None:
        self._next_task = goals
        self._waiting: list[tuple[Any, list[Entry]]] = []

    def link(self, table: Table, fitter: PartLinker, key: str) -> tuple[SequenceKeys, Goal, list[SequenceStep]] | None:
        """A goal that needs all the flags that its steps do, unless it names its own."""
        if not (keys := fitter.problems.validate(SequenceKeys, table, key)):
            return None
        settings = _BEHAVIOUR.settings(first_task=self._next_task, length=len(keys.tasks))
        self._next_task += len(keys.tasks)
        if self._next_task > MAX_GOALS:
            raise InputError(f"a mob can have {MAX_GOALS} goals, targets and steps in all; a brain has more room")
        goal, entries, steps = Goal(fitter.linker.call(_BEHAVIOUR, settings)), list[Entry](), list[SequenceStep]()
        for index, step in enumerate(keys.tasks):
            with fitter.problems.at(f"{key}.tasks[{index}].do"):
                if linked := _link_step(step, fitter, f"{key}.tasks[{index}]"):
                    entries.append(linked[1])
                    steps.append(SequenceStep(linked[0].do, settings.first_task + index, linked[0]))
                    settings.optional |= linked[0].optional << index
        needed = {flag for step in steps for flag in behaviours[step.name].flags}
        keys.flags = [flag for flag in FLAGS if flag in needed] if keys.flags is None else keys.flags  # pyright: ignore
        fitter.goal(goal, None, keys, key)
        self._waiting.append((settings, entries))
        return keys, goal, steps

    def finish(self, entries: list[Entry]) -> None:
        for settings, steps in self._waiting:
            settings.first_entry = len(entries)
            entries += steps


def _link_step(table: Table, fitter: PartLinker, key: str) -> tuple[StepKeys, Entry] | None:
    keys, callback = fitter.part(behaviours[named(table, "do", "behaviour", behaviours)], StepKeys, table, key)
    if not keys:
        return None
    entry = Entry(callback, duration=fitter.linker.span(keys.duration))
    entry.when = fitter.link(f"{key}.when", fitter.linker.condition, keys.when)
    entry.until = fitter.link(f"{key}.until", fitter.linker.condition, keys.until)
    return keys, entry

"""`do = "sequence"` as a goal: one behaviour that runs others in turn. Brains and groups have their own gates."""

from dataclasses import dataclass
from typing import Annotated, Any

from pydantic import Field

from ...components import Task, Tasks, Verdict
from ...components.mind import FLAGS, MAX_GOALS
from ...ecs import InputError, Int32, kernel
from ...schema.toml import Name, Schema
from ...systems.api.behaviour import (
    CAN_START,
    DONE,
    FAIL,
    FAILED,
    FINISH,
    INTERRUPT,
    RUNNING,
    START,
    TICK,
    Behaviour,
    Progress,
    behaviours,
    next_step,
    verdict_after,
)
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
    optional: bool = False  # if it cannot start, or fails, the sequence goes on to the next


class SequenceKeys(GoalKeys):
    tasks: Annotated[list[Table], Field(min_length=1, max_length=MAX_GOALS)]


class Sequence:
    """Runs entries of the registry in turn, until one that is not optional fails or cannot start."""

    first_entry: Int32 = 0
    first_task: Int32 = 0  # the steps' own come after those of the mob's goals
    length: Int32 = 0
    optional: int = 0  # a bit for each step

    class State:
        duration: Int32 = 0  # of the step, as drawn
        step: Int32 = 0

    def can_start(self, mob: Mob, task: Task, state: State) -> bool:
        return _find_step(self, mob, state, 0)

    def start(self, mob: Mob, task: Task, state: State) -> None:
        _begin(self, mob, state)

    def tick(self, mob: Mob, task: Task, state: State) -> Progress:
        entry, own = _entry(self, mob, state.step), _task(self, mob, state.step)
        is_over = entry.duration != 0 and own.ticks >= state.duration
        is_over = is_over or (entry.until != NO_CONDITION and holds(mob, entry.until))
        ending = FINISH if is_over else next_step(mob.call(entry.behaviour, TICK, own))
        if ending == TICK:
            own.ticks += 1
            return RUNNING
        _end(self, mob, state, ending)
        if ending == FAIL and not self.optional >> state.step & 1:
            return FAILED
        if not _find_step(self, mob, state, state.step + 1):
            return DONE
        _begin(self, mob, state)
        return RUNNING

    def stop(self, mob: Mob, task: Task, interrupted: bool, state: State) -> None:
        if mob.goals.verdicts[self.first_task + state.step] == Verdict.RUNNING.value:
            _end(self, mob, state, INTERRUPT)


@kernel
def _entry(sequence: Sequence, mob: Mob, step: int) -> Entry:
    return mob.registry.entries[sequence.first_entry + step]


@kernel
def _task(sequence: Sequence, mob: Mob, step: int) -> Task:
    return mob.get(Tasks).of[sequence.first_task + step]


@kernel
def _find_step(sequence: Sequence, mob: Mob, state: Sequence.State, first: int) -> bool:
    """Move on to the next step that can start. Only optional ones are passed over."""
    verdicts = mob.goals.verdicts
    for step in range(first, sequence.length):
        verdicts[sequence.first_task + step] = Verdict.NOT_EVALUATED.value
    for step in range(first, sequence.length):
        entry, task = _entry(sequence, mob, step), _task(sequence, mob, step)
        allowed = holds(mob, entry.when) or mob.refuse(
            "the condition of step {} is false: {:failed}", step + 1, entry.when
        )
        if allowed and mob.call(entry.behaviour, CAN_START, task):
            state.step = step
            return True
        verdicts[sequence.first_task + step] = Verdict.CANNOT_START.value if allowed else Verdict.CONDITION_FALSE.value
        if not sequence.optional >> step & 1:
            break
    return False


@kernel
def _begin(sequence: Sequence, mob: Mob, state: Sequence.State) -> None:
    entry, task = _entry(sequence, mob, state.step), _task(sequence, mob, state.step)
    task.ticks, state.duration = 0, mob.draw(entry.duration)
    mob.goals.verdicts[sequence.first_task + state.step] = Verdict.RUNNING.value
    mob.call(entry.behaviour, START, task)


@kernel
def _end(sequence: Sequence, mob: Mob, state: Sequence.State, ending: int) -> None:
    entry, task = _entry(sequence, mob, state.step), _task(sequence, mob, state.step)
    mob.goals.verdicts[sequence.first_task + state.step] = verdict_after(ending)
    mob.call(entry.behaviour, ending, task)


_BEHAVIOUR = Behaviour(Sequence)
OF_GOALS = {SEQUENCE: _BEHAVIOUR}  # what a goal can name, beside the declared behaviours


@dataclass(frozen=True)
class SequenceStep:
    """What `explain` needs to know of a step."""

    name: str
    number: int  # of its verdict, among the goals'
    keys: StepKeys
    entry: Entry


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
                    steps.append(SequenceStep(linked[0].do, settings.first_task + index, *linked))
                    fitter.place_state(behaviours[linked[0].do], Tasks, settings.first_task + index)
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

"""Links a type's brain and its behaviour group."""

from dataclasses import dataclass, replace

from ...components import DAY
from ...components.brain import MAX_TASKS, Agenda, Brain, Group
from ...ecs import Callback, InputError, symbol, unknown
from ...systems.api.behaviour import Behaviour, behaviours
from ...systems.api.memories import Holds
from ...systems.selection.goals import MOVE
from ...systems.species_registry import Activity, Entry, Gate, Shift, Species
from ..definitions.mob_keys import (
    ActivityTable,
    BrainTable,
    EvaluatorKeys,
    GateKeys,
    GroupTable,
    Requirements,
    Table,
    TaskKeys,
)
from ..definitions.walk_definition import GATES, priority_of
from .part_linker import PartLinker, named

CORE = "core"


@dataclass(frozen=True)
class TaskNote:
    """What `explain` needs to know of a task."""

    name: str
    policy: str  # "brain", "group" or "utility"
    activity: str  # or action
    number: int
    keys: TaskKeys
    entry: Entry
    evaluator: tuple[Behaviour, Callback] | None = None


def link_brain(brain: BrainTable, species: Species, fitter: PartLinker) -> list[TaskNote]:
    linker = fitter.linker
    fitter.give(Agenda, Brain)
    activities = {name: table for name, table in brain.activities.items() if name != brain.default}
    activities[brain.default] = brain.activities.get(brain.default) or ActivityTable()
    if CORE in activities:
        fitter.problems.add("brain.activities.core", "the core is no activity; list its tasks as brain.core")
    if "default" in brain.model_fields_set and brain.default not in brain.activities:
        fitter.problems.add("brain.default", unknown("activity", brain.default, brain.activities))
    tables = [(CORE, task, f"brain.core[{index}]") for index, task in enumerate(brain.core)]
    for name, table in activities.items():
        tables += [(name, task, f"brain.activities.{name}.tasks[{index}]") for index, task in enumerate(table.tasks)]
    notes: list[TaskNote] = []
    for activity, task, key in sorted(tables, key=lambda listed: priority_of(listed[1])):
        notes += TaskLinker(fitter, species, "brain", activity).link(task, key)
    species.brain_entries = species.entries = len(linker.entries) - species.first_entry
    species.brain_when = fitter.link("brain.when", linker.condition, brain.when)
    scheduled = _link_schedules(brain, list(activities), species, fitter)
    species.first_activity, species.activities = len(linker.activities), len(activities)
    for name, table in activities.items():
        key = f"brain.activities.{name}"
        order = [note.number + 1 for note in notes if note.entry.parent < 0 and note.activity in (CORE, name)]
        when = fitter.link(f"{key}.when", linker.condition, table.when)
        present, absent, erases = _requirements(table, fitter, key)
        linker.activities.append(
            Activity(symbol(name), linker.number_list(order), present, absent, erases, when, name in scheduled)
        )
    return notes


def link_group(group: GroupTable, species: Species, fitter: PartLinker) -> list[TaskNote]:
    fitter.give(Agenda, Group)
    notes: list[TaskNote] = []
    for section, activity in (("core", CORE), ("behaviours", "")):
        for index, table in enumerate(getattr(group, section)):
            notes += TaskLinker(fitter, species, "group", activity).link(table, f"group.{section}[{index}]")
    species.entries = len(fitter.linker.entries) - species.first_entry
    species.group_when = fitter.link("group.when", fitter.linker.condition, group.when)
    return notes


def _requirements(table: Requirements, fitter: PartLinker, key: str) -> list[int]:
    """The lists `present`, `absent` and `erases`. `registered` is settled here, once and for all."""
    names = ("registered", "present", "absent", "erases")
    return [fitter.link(f"{key}.{name}", fitter.linker.memory_list, getattr(table, name)) for name in names][1:]


def _link_schedules(brain: BrainTable, activities: list[str], species: Species, fitter: PartLinker) -> set[str]:
    """Returns the activities that are scheduled."""
    shifts = fitter.linker.shifts
    species.first_shift = len(shifts)
    for index, schedule in enumerate(brain.schedules):
        key, starts = f"brain.schedules[{index}]", dict[int, int]()
        when = fitter.link(f"{key}.when", fitter.linker.condition, schedule.when)
        for time, name in schedule.at.items():
            with fitter.problems.at(f"{key}.at.{time}"):
                if not (time.isdecimal() and len(time) < 9 and int(time) < DAY):
                    raise InputError(f"a schedule's keys are ticks of the day, from 0 to {DAY - 1}")
                if name not in activities:
                    raise unknown("activity", name, activities)
                starts[int(time)] = activities.index(name) + 1
        times = sorted(starts)
        for start, end in zip(times, times[1:] + times[:1], strict=True):
            shifts.append(Shift(when, start, (end - start) % DAY or DAY, starts[start]))
    species.shifts = len(shifts) - species.first_shift
    return {name for schedule in brain.schedules for name in schedule.at.values()}


@dataclass(frozen=True)
class TaskLinker:
    """Lays out a task, followed by its evaluator and its children."""

    fitter: PartLinker
    species: Species
    policy: str
    activity: str
    root_keys: tuple[type[TaskKeys], type[GateKeys]] = (TaskKeys, GateKeys)  # of a task that is under no gate

    def link(self, table: Table, key: str, parent: int = -1) -> list[TaskNote]:
        with self.fitter.problems.at(f"{key}.do"):
            return self._link(table, key, parent)
        return []

    def _link(self, table: Table, key: str, parent: int) -> list[TaskNote]:
        fitter, entries = self.fitter, self.fitter.linker.entries
        name = named(table, "do", "behaviour", behaviours.keys() | GATES.keys())
        behaviour = None if name in GATES else behaviours[name]
        task_keys, gate_keys = self.root_keys if parent < 0 else (TaskKeys, GateKeys)
        if behaviour:
            keys, callback = fitter.part(behaviour, task_keys, table, key)
        else:
            keys, callback = fitter.problems.validate(gate_keys, table, key), Callback()
        if not keys:
            return []
        if keys.period != 1 and (self.policy != "group" or parent >= 0):
            fitter.problems.add(f"{key}.period", "only a group's own behaviours have a period; try a cooldown")
        entry = Entry(callback, parent=parent, core=self.activity == CORE, gate=GATES.get(name, Gate.NONE))
        fitter.goal(entry, behaviour, keys, key)
        entry.takes_legs = self.policy == "brain" and bool(behaviour and entry.flags & MOVE)
        entry.present, entry.absent, entry.erases = _requirements(keys, fitter, key)
        entry.sets = fitter.link(f"{key}.sets", fitter.linker.memory_list, keys.sets, Holds.FLAG)
        entry.duration, entry.period = fitter.linker.span(keys.duration), keys.period
        entry.chance, entry.weight, entry.has_evaluator = keys.chance_to_start, keys.weight, keys.evaluator is not None
        number = self._add(entry, behaviour)
        notes = [TaskNote(name, self.policy, self.activity, number, keys, entry)]
        if keys.evaluator is not None:
            with fitter.problems.at(f"{key}.evaluator.do"):
                evaluator = behaviours[named(keys.evaluator, "do", "behaviour", behaviours)]
                _, callback = fitter.part(evaluator, EvaluatorKeys, keys.evaluator, f"{key}.evaluator")
                self._add(Entry(callback, parent=number), evaluator)
                notes[0] = replace(notes[0], evaluator=(evaluator, callback))
        if isinstance(keys, GateKeys):
            entry.shuffled = entry.gate is Gate.RUN_ONE if keys.shuffled is None else keys.shuffled
            for index, child in enumerate(keys.tasks):
                notes += self.link(child, f"{key}.tasks[{index}]", number)
        entry.size = len(entries) - self.species.first_entry - number
        return notes

    def _add(self, entry: Entry, behaviour: Behaviour | None) -> int:
        number = len(self.fitter.linker.entries) - self.species.first_entry
        if number == MAX_TASKS:
            raise InputError(f"a mob can have {MAX_TASKS} tasks in all, counting gates and evaluators")
        self.fitter.linker.entries.append(entry)
        self.fitter.place_state(behaviour, Agenda, number)
        return number

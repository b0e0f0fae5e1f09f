"""Links a type's memories, sensors and policies into the registry's tables."""

import functools
from collections.abc import Callable
from dataclasses import dataclass, field

from ...components import Navigator, Tasks
from ...components.brain import MAX_CLAIMS, MAX_LISTS, Lists, MoreMemory
from ...components.mind import MAX_GOALS, MAX_MEMORIES
from ...schema.toml import Problems, normal_name
from ...systems.api.behaviour import Behaviour, behaviours
from ...systems.api.memories import Holds
from ...systems.linker import Linker
from ...systems.selection.utility_tables import Scoring
from ...systems.species_registry import Goal, Species
from ..definitions.library import Definition
from ..definitions.mob_keys import GoalKeys, MobTable, Table
from ..definitions.sensor_tables import named_sensors
from ..definitions.walk_definition import PartUse, behaviour_of, uses_in
from .brains import TaskNote, link_brain, link_group
from .part_linker import PartLinker, named
from .prefab import Prefab
from .sequences import OF_GOALS, SEQUENCE, Sequences, SequenceStep
from .states import StatePlace
from .utility import link_utility


@dataclass(frozen=True)
class GoalNote:
    """What `explain` needs to know of a goal."""

    name: str
    policy: str
    keys: GoalKeys
    goal: Goal
    steps: tuple[SequenceStep, ...] = ()  # of a sequence


@dataclass
class Mind:
    """What `explain` needs to know of a species."""

    table: MobTable
    goals: list[GoalNote] = field(default_factory=list)
    tasks: list[TaskNote] = field(default_factory=list)
    scoring: Scoring = field(default_factory=Scoring)
    states: list[StatePlace] = field(default_factory=list)

    @functools.cached_property
    def sensors(self) -> list[PartUse]:
        return list(uses_in(MobTable(), sensors_of(self.table)))


def link_species(definition: Definition, prefab: Prefab, linker: Linker, problems: Problems) -> Mind:
    """Add a species to the linker, and to its prefab what its mind needs. Whatever is wrong goes to `problems`."""
    table, mind = definition.table, Mind(definition.table)
    species = Species(len(linker.goals), len(table.targets), len(table.targets) + len(table.goals), len(linker.scans))
    species.is_player, species.first_entry = "player" in definition.answers_to, len(linker.entries)
    linker.own_name, linker.own_memories = definition.name, set()

    refused = [name.replace("_", "").lower() for name, given in table.components.items() if given is False]

    def fitter(key: str) -> PartLinker:
        return PartLinker(prefab, linker, problems, mind.states, refused).blaming(definition.source_of(key).problems())

    _check_limits(table, prefab, fitter)
    for name, holds in table.memories.items():
        fitter("memories").link(f"memories.{name}", linker.new_memory, name, Holds(holds))
    for index, entry in enumerate(sensors_of(table)):
        with fitter("sensors").problems.at(f"sensors[{index}].use"):
            fitter("sensors").sensor(entry, index, f"sensors[{index}]")
    species.sensors = len(linker.scans) - species.first_sensor
    sequences = Sequences(species.goals)
    for policy in ("targets", "goals"):
        for index, entry in enumerate(getattr(table, policy)):
            with fitter(policy).problems.at(f"{policy}[{index}].do"):
                mind.goals += _link_goal(entry, fitter(policy), policy, f"{policy}[{index}]", sequences)
                fitter(policy).place_state(
                    behaviour_of(entry) or OF_GOALS[SEQUENCE], Tasks, min(len(mind.goals), MAX_GOALS) - 1
                )
    if table.brain:
        mind.tasks = link_brain(table.brain, species, fitter("brain"))
    if table.group:
        mind.tasks += link_group(table.group, species, fitter("group"))
    if table.utility:
        mind.scoring, notes = link_utility(table.utility, species, fitter("utility"))
        mind.tasks += notes
    sequences.finish(linker.entries)
    species.goals_when = fitter("goals_when").link("goals_when", linker.condition, table.goals_when)
    _equip(mind, fitter("memories"))
    _link_belongings(table, species, fitter)
    linker.species.append(species)
    linker.answers_to.append(definition.answers_to)
    return mind


def _check_limits(table: MobTable, prefab: Prefab, fitter: Callable[[str], PartLinker]) -> None:
    if len(table.targets) + len(table.goals) > MAX_GOALS:
        fitter("goals").problems.add("goals", f"a mob can have {MAX_GOALS} goals and targets in all")
    for key in ("sensors", "targets", "goals", "brain", "group", "utility", "counters"):
        if getattr(table, key) and Tasks not in prefab:
            message = "only a mob can have these, and `fixed` or components.Motion makes this a thing"
            fitter(key).problems.add(key, message)
    claimed = {normal_name(str(use.value("memory"))) for use in uses_in(table, []) if use.part.name == "claim"}
    if len(claimed) > MAX_CLAIMS:
        fitter("memories").problems.add("memories", f"a mob can claim sites for {MAX_CLAIMS} memories")


def sensors_of(table: MobTable) -> list[Table]:
    """The listed sensors, and those that behaviours ask for, unless a listed one writes the same memory."""

    def purpose(name: str) -> str:
        return named_sensors().get(name, {}).get("memory", name)

    listed = [purpose(normal_name(str(entry.get("use")))) for entry in table.sensors]
    needed = [sensor for use in uses_in(table, []) if isinstance(use.part, Behaviour) for sensor in use.part.sensors]
    return table.sensors + [{"use": name} for name in dict.fromkeys(needed) if purpose(name) not in listed]


def _link_goal(entry: Table, fitter: PartLinker, policy: str, key: str, sequences: Sequences) -> list[GoalNote]:
    name = named(entry, "do", "behaviour", [*behaviours, SEQUENCE])
    if name == SEQUENCE:
        if not (linked := sequences.link(entry, fitter, key)):
            return []
        keys, goal, steps = linked
        fitter.linker.goals.append(goal)
        return [GoalNote(name, policy, keys, goal, tuple(steps))]
    keys, callback = fitter.part(behaviours[name], GoalKeys, entry, key)
    if not keys:
        return []
    goal = Goal(callback)
    fitter.goal(goal, behaviours[name], keys, key)
    fitter.linker.goals.append(goal)
    return [GoalNote(name, policy, keys, goal)]


def _equip(mind: Mind, fitter: PartLinker) -> None:
    """Give the prefab room for the memories that it uses, and let it float if its tasks do."""
    linker, navigation = fitter.linker, mind.table.navigation
    lists = [name for name in linker.own_memories if linker.memories[name] in (Holds.ENTITIES, Holds.CELLS)]
    if len(lists) > MAX_LISTS:
        fitter.problems.add("memories", f"a mob can have {MAX_LISTS} memories that are lists")
    if lists:
        fitter.give(Lists)
    # Behaviours also write memories that no parameter names.
    if mind.tasks or len(linker.own_memories) > MAX_MEMORIES // 2:
        fitter.give(MoreMemory)
    if mind.tasks and Navigator in fitter.prefab and not (navigation and "floats" in navigation.model_fields_set):
        fitter.prefab[Navigator]["floats"] = any(note.name == "float" for note in [*mind.goals, *mind.tasks])


def _link_belongings(table: MobTable, species: Species, fitter: Callable[[str], PartLinker]) -> None:
    linker = fitter("food").linker
    species.food = fitter("food").link("food", linker.items, table.food)
    items = [name for name in table.picks_up if name != "*"]
    species.picks_up = fitter("picks_up").link("picks_up", linker.items, items)
    species.picks_up_all = "*" in table.picks_up
    species.auto_pickup, species.auto_equip = table.auto_pickup, table.auto_equip

"""Links a type's sensors, goals and drops into the bestiary's tables."""

import functools
from dataclasses import dataclass
from typing import Any

from ..components import Tasks
from ..components.mind import FLAGS, MAX_GOALS
from ..ecs import InputError, unknown
from ..ecs.documents import DATA, Problems, normal_name, read_toml
from ..systems.behaviour import behaviours
from ..systems.bestiary import Drop, Goal, Scan, Species
from ..systems.linker import Linker
from ..systems.parameters import Part, schema_of
from ..systems.rules import item_symbol
from ..systems.sensor import sensors
from .library import Definition
from .prefab import Prefab
from .schema import GoalKeys, SensorKeys, Table


@dataclass(frozen=True)
class GoalNote:
    """What `explain` needs to know of a goal."""

    name: str
    policy: str
    keys: GoalKeys
    goal: Goal


@functools.cache
def named_sensors() -> dict[str, Table]:
    return read_toml(DATA / "sensors.toml")


def link_species(definition: Definition, prefab: Prefab, linker: Linker, problems: Problems) -> list[GoalNote]:
    """Add a species to the linker, and return its goals. Whatever is wrong is added to `problems`."""
    table = definition.table
    species = Species(len(linker.goals), len(table.targets), len(table.targets) + len(table.goals), len(linker.scans))
    species.first_drop, species.is_player = len(linker.drops), "player" in definition.answers_to

    species.experience = table.experience

    def within(key: str) -> Problems:
        return problems.within(definition.source_of(key).problems())

    if species.goals > MAX_GOALS:
        within("goals").add("goals", f"a mob can have {MAX_GOALS} goals and targets in all")
    for key in ("sensors", "targets", "goals"):
        if getattr(table, key) and Tasks not in prefab:
            within(key).add(key, "only a mob can have these, and `fixed` or components.Motion makes this a thing")
    for index, entry in enumerate(_with_needed_sensors(definition)):
        with within("sensors").at(f"sensors[{index}].use"):
            _link_sensor(entry, prefab, linker, within("sensors"), f"sensors[{index}]")
    notes = []
    for policy in ("targets", "goals"):
        for index, entry in enumerate(getattr(table, policy)):
            with within(policy).at(f"{policy}[{index}].do"):
                notes += _link_goal(entry, prefab, linker, within(policy), policy, f"{policy}[{index}]")
    with within("food").at("food"):
        species.food = linker.items(table.food)
    with within("picks_up").at("picks_up"):
        species.picks_up = linker.items([name for name in table.picks_up if name != "*"])
        species.picks_up_all = "*" in table.picks_up
    for index, drop in enumerate(table.drops):
        with within("drops").at(f"drops[{index}].item"):
            linker.drops.append(Drop(item_symbol(drop.item), min(drop.count), max(drop.count), drop.chance))
    species.sensors, species.drops = len(linker.scans) - species.first_sensor, len(linker.drops) - species.first_drop
    linker.species.append(species)
    linker.answers_to.append(definition.answers_to)
    return notes


def _with_needed_sensors(definition: Definition) -> list[Table]:
    table = definition.table
    listed = [normal_name(entry.get("use")) for entry in table.sensors]
    names = [normal_name(str(entry.get("do"))) for entry in table.targets + table.goals]
    needed = [sensor for name in names if name in behaviours for sensor in behaviours[name].sensors]
    return table.sensors + [{"use": name} for name in dict.fromkeys(needed) if name not in listed]


def _named(entry: Table, key: str, what: str, known: Any) -> str:
    if key not in entry:
        raise InputError(f"this key is required: it names the {what}")
    name = normal_name(str(entry[key]))
    if name not in known:
        raise unknown(what, name, known)
    return name


def _require_components(part: Part, prefab: Prefab) -> None:
    for cls in part.view.__layout__.components[1:]:
        if cls not in prefab and Tasks in prefab:
            raise InputError(f"{part.name} needs a component that this mob lacks; add components.{cls.__name__} = {{}}")


def _link_sensor(entry: Table, prefab: Prefab, linker: Linker, problems: Problems, key: str) -> None:
    name = _named(entry, "use", "sensor", sensors.keys() | named_sensors().keys())
    if name not in sensors:
        entry = named_sensors()[name] | entry | {"use": (name := named_sensors()[name]["use"])}
    sensor = sensors[name]
    _require_components(sensor, prefab)
    keys: Any = problems.validate(schema_of(sensor.settings, SensorKeys), entry, key)
    if keys:
        callback = linker.call(sensor, linker.settings(sensor, keys, problems, key))
        linker.scans.append(Scan(callback, keys.scan_rate or sensor.scan_rate))


def _link_goal(
    entry: Table, prefab: Prefab, linker: Linker, problems: Problems, policy: str, key: str
) -> list[GoalNote]:
    behaviour = behaviours[_named(entry, "do", "behaviour", behaviours)]
    _require_components(behaviour, prefab)
    keys: Any = problems.validate(schema_of(behaviour.settings, GoalKeys), entry, key)
    if not keys:
        return []
    goal = Goal(linker.call(behaviour, linker.settings(behaviour, keys, problems, key)), keys.priority)
    goal.flags = sum(1 << FLAGS.index(flag) for flag in set(behaviour.flags if keys.flags is None else keys.flags))
    goal.cooldown = behaviour.cooldown if keys.cooldown is None else keys.cooldown
    goal.interruptible = keys.interruptible
    for condition in ("when", "until"):
        with problems.at(f"{key}.{condition}"):
            setattr(goal, condition, linker.condition(getattr(keys, condition)))
    linker.goals.append(goal)
    return [GoalNote(behaviour.name, policy, keys, goal)]

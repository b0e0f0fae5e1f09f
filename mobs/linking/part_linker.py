"""Links one sensor or one behaviour from its table. Every policy shares this."""

from collections.abc import Collection
from dataclasses import MISSING, dataclass, fields, replace
from typing import Any, cast

from pydantic import BaseModel

from ...components import Tasks
from ...components.mind import FLAGS
from ...ecs import Callback, InputError, layout_of, unknown
from ...schema.toml import Problems, normal_name
from ...systems.api.behaviour import Behaviour
from ...systems.api.parameters import Pluggable, schema_of
from ...systems.api.sensor import sensors
from ...systems.linker import Linker
from ...systems.species_registry import Goal, Scan
from ..definitions.library import Library
from ..definitions.mob_keys import GoalKeys, SensorKeys, Table
from ..definitions.sensor_tables import named_sensors, sensor_parts
from .prefab import Prefab
from .states import StatePlace, place_state


def named(entry: Table, key: str, what: str, known: Collection[str]) -> str:
    if key not in entry:
        raise InputError(f"this key is required: it names the {what}")
    name = normal_name(str(entry[key]))
    if name not in known:
        raise unknown(what, name, known)
    return name


@dataclass(frozen=True)
class PartLinker:
    """Fits parts to one species, and notes what is wrong with them."""

    prefab: Prefab
    linker: Linker
    problems: Problems
    states: list[StatePlace]
    refused: Collection[str]  # the components that its file sets to false, in lower case

    def blaming(self, problems: Problems) -> "PartLinker":
        return replace(self, problems=self.problems.within(problems))

    def give(self, *components: type) -> None:
        for cls in components:
            self.prefab.setdefault(cls, layout_of(cls).blank.copy())

    def link(self, key: str, method: Any, *arguments: Any) -> int:
        """What a method of the linker makes of a value, or 0 if that is a problem."""
        with self.problems.at(key):
            return method(*arguments)
        return 0

    def part(
        self, part: Pluggable, base: type[BaseModel], entry: Table, key: str, trusted: Collection[str] = ()
    ) -> tuple[Any, Callback]:
        """The checked keys of a table, or None, and the call that they make."""
        if Tasks in self.prefab:
            self._meet_needs(part)
        keys = self.problems.salvage(schema_of(part.settings, base), entry, key)
        if not keys:
            return None, Callback()
        return keys, self.linker.call(part, self.linker.settings(part, keys, self.problems, key, trusted))

    def _meet_needs(self, part: Pluggable) -> None:
        needed = (*part.view.__layout__.components[1:], *part.declared.components)
        for cls in (cls for cls in needed if cls not in self.prefab):
            required = [field.name for field in fields(cls) if field.default is MISSING]
            if required or cls.__name__.lower() in self.refused:
                advice = f"write components.{cls.__name__} = {{ {', '.join(f'{name} = ...' for name in required)} }}"
                raise InputError(f"{part.name} needs a component that this mob lacks; {advice.replace('{  }', '{}')}")
            self.give(cls)
        for name in (*part.declared.reads, *part.declared.writes):
            if name in self.linker.memories:
                self.linker.own_memories.add(name)

    def place_state(self, behaviour: Behaviour | None, table: type, number: int) -> None:
        if behaviour:
            place_state(behaviour, table, number, self.prefab, self.states)

    def goal(self, goal: Goal, behaviour: Behaviour | None, keys: GoalKeys, key: str) -> None:
        """Fill in what goals and tasks have in common."""
        flags, cooldown = (behaviour.flags, behaviour.cooldown) if behaviour else ([], 0)
        goal.priority, goal.interruptible = keys.priority, keys.interruptible
        goal.flags = sum(1 << FLAGS.index(flag) for flag in set(flags if keys.flags is None else keys.flags))
        goal.cooldown = self.linker.span(cooldown if keys.cooldown is None else keys.cooldown)
        goal.when = self.link(f"{key}.when", self.linker.condition, keys.when)
        goal.until = self.link(f"{key}.until", self.linker.condition, keys.until)

    def sensor(self, entry: Table, phase: int, key: str) -> None:
        """The parts of one sensor share a phase, and so scan together."""
        name = named(entry, "use", "sensor", {*sensors, *named_sensors(), *cast(Library, self.linker.types).sensors})
        for inner, table in sensor_parts(entry):
            sensor = sensors[named(table, "use", "sensor", sensors)]
            trusted = () if name in sensors else table.keys() - entry.keys()
            keys, callback = self.part(sensor, SensorKeys, table, key + inner, trusted)
            if keys:
                when = self.link(f"{key}{inner}.when", self.linker.condition, keys.when)
                self.linker.scans.append(Scan(callback, keys.scan_rate or sensor.scan_rate, phase, when))

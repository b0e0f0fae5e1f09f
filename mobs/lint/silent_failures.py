"""Finds what a mob's file asks for that would quietly never happen."""

import ast
import difflib
from collections.abc import Iterator, Sequence
from typing import Any

from ...ecs import InputError, symbol, unknown
from ...schema.toml import Problems, normal_name
from ...systems.api.behaviour import behaviours
from ...systems.api.fact import facts
from ...systems.api.memories import ATTACK_TARGET, declared_memories, memories
from ...systems.api.sensor import sensors
from ...systems.conditions.parser import dotted, syntax
from ...systems.rules import SLOTS
from ..definitions.library import Library
from ..definitions.mob_keys import MobTable
from ..definitions.sensor_tables import named_sensors
from ..definitions.walk_definition import conditions_in, mind_tables, names_in, uses_in
from ..linking.minds import sensors_of
from ..linking.prefab import Prefab
from .component_use import components_taken_by
from .memory_use import memories_named_in, memory_use_of
from .unreachable_goals import dead_ends

TARGET = "attack_target"
# Parameters that name a memory in order to write it, or to erase it, though the memory is declared elsewhere.
_WRITES = {("remember", "memory"), ("change_counter", "counter")}
_ERASES = {("forget", "memories"), ("go_to_block", "forgets"), ("release", "memory")}
_CHOOSES = {"take_target", "give_up"}  # beside the behaviours with the flag "target"


def clashes(library: Library, names: Sequence[str]) -> list[str]:
    """In one world a memory has one type, so mobs that disagree about it could not be spawned together."""
    problems, first = Problems(""), dict[str, tuple[str, str]]()
    for definition in map(library.definition, names):
        for memory, holds in definition.table.memories.items():
            other, held = first.setdefault(memory, (definition.name, holds))
            if held != holds:
                advice = "rename one, or they cannot share a world"
                message = f"this holds a {holds} here, and a {held} for {other}; {advice}"
                problems.within(definition.lineage[0].problems()).add(f"memories.{memory}", message)
    return problems.lines


def lint(library: Library, name: str, systems: Sequence[Any] = ()) -> list[str]:
    """The silent failures of a type, as lines. `systems` are the user's, which may write memories."""
    definition, problems = library.definition(name), Problems("")
    functions = [getattr(system, "function", None) or system.process.__func__ for system in systems]
    review = _Linter(library, definition.table, functions)
    inherited = definition.source_of("targets") is not definition.lineage[0]
    found = [
        *review.unwritten(),
        *review.aimless(inherited),
        *review.misspelt(),
        *(review.undeclared(library.checked[name].prefab) if name in library.checked else ()),
        *dead_ends(definition.table),
    ]
    for key, message in found:
        source = definition.source_of(key.partition("[")[0].partition(".")[0])
        if source is not definition.lineage[0]:
            message += f" (it inherits this from {source.name})"
        problems.within(definition.lineage[0].problems()).add(key, message)
    return problems.lines


class _Linter:
    def __init__(self, library: Library, table: MobTable, functions: list[Any]) -> None:
        self.library, self.table, self.plugins = library, table, memories_named_in(functions)
        self.uses = list(uses_in(table, sensors_of(table), guess=True))
        self.written = {symbol(name) for name in (*table.counters, *table.told)} | self.plugins.writes
        self.read: dict[str, str] = {}  # the first key that reads each name
        self.trees = list(self._trees())
        for use in self.uses:
            self.written |= memory_use_of(use.part).writes
            for name in set(use.part.declared.needs) - {TARGET}:
                self.read.setdefault(name, use.key)
            for parameter, link, value in use.linked("memory", "new_memory", "memory_list"):
                role = use.part.name, parameter
                for name in names_in(value) if role not in _ERASES else ():
                    if link.method == "new_memory" or role in _WRITES:
                        self.written.add(symbol(name))
                    elif parameter in use.table:
                        self.read.setdefault(name, f"{use.key}.{parameter}")
                    if not use.part.ours:
                        self.written.add(symbol(name))
        for key, entry in mind_tables(table):
            self.written |= set(map(symbol, names_in(entry.get("sets"))))
            for role in ("present", "absent"):
                for name in names_in(entry.get(role)):
                    self.read.setdefault(name, f"{key}.{role}")
        for key, tree, on_other in self.trees:
            for node in ast.walk(tree) if not on_other else ():
                # A goal that asks when to keep its target does not thereby act on it.
                if isinstance(node, ast.Name) and not (key.startswith("targets") and dotted(node)[0] == TARGET):
                    self.read.setdefault(dotted(node)[0], key)

    def _trees(self) -> Iterator[tuple[str, ast.expr, bool]]:
        for key, text, on_other in conditions_in(self.table, self.uses):
            try:
                yield key, syntax(text), on_other
            except InputError:
                continue  # Linking reports it.

    def unwritten(self) -> Iterator[tuple[str, str]]:
        """Memories that are read and never written."""
        known = declared_memories().keys() | self.table.memories.keys()
        for name, key in self.read.items():
            if name in known and symbol(name) not in self.written and not self._comes_from_outside(name):
                yield key, f"the memory {name} is read and never written; {_how_to_write(name)}"
        for use in self.uses if ATTACK_TARGET not in self.written else ():
            needs_target = TARGET in use.part.declared.needs
            defaults = [use.value(name) for name, _, _ in use.linked("memory") if name not in use.table]
            if (needs_target or TARGET in defaults) and not self._comes_from_outside(TARGET):
                advice = _how_to_write(TARGET)
                yield use.key, f"{use.part.name} can never run, since nothing gives it a target; {advice}"

    def _comes_from_outside(self, name: str) -> bool:
        """Whether the engine writes it, or another mob tells it."""
        is_needed = any(name in use.part.declared.needs for use in self.uses)
        if name != TARGET and name in memories and not (is_needed or _writers(name)):
            return True
        others = (self.library.definition(s.name).table for s in self.library.added if s.sort == "mobs")
        tellers = (use for table in (self.table, *others) for use in uses_in(table, []) if use.part.name == "tell")
        return any(names_in(use.value("memory")) == [name] and name != TARGET for use in tellers)

    def aimless(self, inherited: bool) -> Iterator[tuple[str, str]]:
        """A target that is chosen, with nothing to act on it. A mob that inherits and has no mind takes orders."""
        choosers = [use for use in self.uses if ATTACK_TARGET in memory_use_of(use.part).writes and use.part.ours]
        actors = [use for use in self.uses if use not in choosers and use.part.name not in _CHOOSES]
        if not choosers or TARGET in self.read or ATTACK_TARGET in self.plugins.reads or (inherited and not actors):
            return
        for use in actors:
            if ATTACK_TARGET in memory_use_of(use.part).reads or TARGET in (name for *_, name in use.linked("memory")):
                return
        advice = 'add a goal such as { do = "melee" } or { do = "shoot" }, or write targets = []'
        yield choosers[0].key, f"{choosers[0].part.name} chooses a target, and nothing acts on it; {advice}"

    def undeclared(self, prefab: Prefab) -> Iterator[tuple[str, str]]:
        """Components that a user's code would crash for want of."""
        parts = {use.part: use.key for use in self.uses}
        parts |= {facts[name]: key for name, key in self.read.items() if name in facts}
        for part, key in parts.items():
            for cls in (cls.__name__ for cls in components_taken_by(part) if cls not in prefab):
                advice = f"add components.{cls} = {{}}" + f", or declare it with needs=[{cls}]" * part.takes_self
                yield key, f"{part.name} calls get({cls}), and this mob has no {cls}; {advice}"

    def misspelt(self) -> Iterator[tuple[str, str]]:
        """Comparisons with names that nothing has."""
        library = self.library
        known = {
            "mob": (("kind",), lambda: library.sources),
            "block": (("block", "floor"), library.blocks.block_names),
            "item": (("held", *SLOTS), library.items.names),
            "activity": (("activity",), lambda: [*self.table.brain.activities, "idle"] if self.table.brain else []),
        }
        for key, tree, _ in self.trees:
            for node in (node for node in ast.walk(tree) if isinstance(node, ast.Compare)):
                sides = [node.left, *node.comparators]
                subjects = {(s.id if isinstance(s, ast.Name) else getattr(s, "attr", "")).lower() for s in sides}
                words = [n.value for n in ast.walk(node) if isinstance(n, ast.Constant) and isinstance(n.value, str)]
                for what, (about, names) in known.items():
                    for word in map(normal_name, words) if subjects.intersection(about) else ():
                        if word and word not in names():
                            yield key, f"this compares with an {unknown(what, word, names())}"


def _writers(name: str) -> list[str]:
    """The behaviours and sensors whose own code writes a memory."""
    parts = [("behaviour", part) for part in behaviours.values()] + [("sensor", part) for part in sensors.values()]
    return [f"the {sort} {part.name}" for sort, part in parts if symbol(name) in memory_use_of(part).writes]


def _how_to_write(name: str) -> str:
    if name == TARGET:
        return 'add targets = [{ do = "nearest", of = ["player"] }], or the like'
    writers = _writers(name) + [
        f"the sensor {sensor}" for sensor, table in named_sensors().items() if f"'{name}'" in str(table)
    ]
    if writers:
        return f"add {' or '.join(difflib.get_close_matches(name, writers, 3, 0))}"
    return f'write it with a sensor, `remember`, `notice` or `mark`, or add told = ["{name}"] if your own code does'

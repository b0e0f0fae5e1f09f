"""Turns the names and conditions in definitions into the numbers and tables of the registry."""

import copy
import itertools
from collections.abc import Collection
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Protocol

import numpy as np
from pydantic import BaseModel

from ..ecs import Callback, InputError, Kernel, layout_of, symbol, symbol_name, unknown
from ..schema.toml import Problems
from ..terrain import Palette
from .api.fact import facts
from .api.memories import Holds, declared_memories
from .api.parameters import Pluggable, link_of
from .combat.effects import effect_symbol
from .conditions import machine
from .conditions.parser import parse
from .rules import ItemCatalogue, cause_symbol
from .sensing.poi_index import site_kinds
from .species_registry import (
    ANY_MOB,
    EMPTY_LIST,
    NO_CONDITION,
    Activity,
    Entry,
    Goal,
    Instruction,
    Scan,
    Shift,
    Spawnable,
    Species,
    SpeciesRegistry,
)

OWN_KIND = "self"


@dataclass
class Call:
    """A callback whose kernel need not have been compiled yet."""

    part: Pluggable
    settings: Any
    callback: Callback = field(default_factory=Callback)


class Types(Protocol):
    """What the linker must know of the types of entity."""

    @cached_property
    def kind_names(self) -> set[str]: ...
    @cached_property
    def items(self) -> ItemCatalogue: ...
    def spawnable(self, name: str) -> Spawnable: ...


class Linker:
    """Linking compiles nothing, so it also serves to check files. `publish` makes the tables live."""

    def __init__(self, palette: Palette, types: Types) -> None:
        self.palette, self.types, self.kind_names = palette, types, types.kind_names
        self.memories = declared_memories()
        self.own_name = ""  # of the species being linked
        self.own_memories: set[str] = set()  # those that its parameters name
        self.species: list[Species] = []
        self.answers_to: list[set[str]] = []  # for each species: its name, its ancestors' and its tags
        self.goals: list[Goal] = []
        self.entries: list[Entry] = []
        self.activities: list[Activity] = []
        self.shifts: list[Shift] = []
        self.scans: list[Scan] = []
        self.texts: dict[int, str] = {}  # of each condition
        self.asked_of_others: set[Any] = set()  # by conditions: facts, and the slots of components
        self._calls: list[Call] = []
        self._code = [Instruction(Callback(), machine.END)]
        self._spawnables: list[Spawnable] = []
        self._lists = [0]
        self._sets = {frozenset(["mob"]): ANY_MOB}

    def fork(self) -> "Linker":
        """A linker that goes on from this one, and leaves it as it is."""
        fork = copy.copy(self)
        vars(fork).update({name: v.copy() for name, v in vars(self).items() if isinstance(v, list | dict | set)})
        return fork

    def settings(
        self, part: Pluggable, table: BaseModel, problems: Problems, key: str, trusted: Collection[str] = ()
    ) -> Any:
        """A part's record of parameters, from its checked table.

        Under a `trusted` key, a list may name kinds, items or blocks that nobody has defined.
        """
        values = {}
        for name, declared in layout_of(part.settings).fields.items():
            link = link_of(declared)
            with problems.at(f"{key}.{name}"):
                value = getattr(table, name)
                if getattr(table, name) == "" and type(table).model_fields[name].is_required():
                    raise InputError("this cannot be empty")
                if not link:
                    values[name] = declared.encode(value)
                elif name in trusted and link.method == "kinds":
                    values[name] = self._set(value)
                elif name in trusted and link.method in ("items", "blocks"):
                    values[name] = self.number_list([*map(symbol, value)])
                else:
                    values[name] = getattr(self, link.method)(value, *link.arguments)
        return part.settings(**dict.fromkeys(layout_of(part.settings).fields, 0) | values)

    def call(self, part: Pluggable, settings: Any) -> Callback:
        self._calls.append(Call(part, settings))
        return self._calls[-1].callback

    @property
    def parts(self) -> list[Pluggable]:
        return list(dict.fromkeys(call.part for call in self._calls))

    @property
    def kernels(self) -> list[Kernel]:
        return [part.kernel for part in self.parts]

    def publish(self, registry: SpeciesRegistry) -> None:
        for call in self._calls:
            if not (call.callback.address and call.part.ours):  # A user's may have been compiled again.
                vars(call.callback).update(vars(call.part.bind(call.settings)))
        registry.species = layout_of(Species).pack_all(self.species)
        registry.goals = layout_of(Goal).pack_all(self.goals)
        registry.entries = layout_of(Entry).pack_all(self.entries)
        registry.activities = layout_of(Activity).pack_all(self.activities)
        registry.shifts = layout_of(Shift).pack_all(self.shifts)
        registry.scans = layout_of(Scan).pack_all(self.scans)
        registry.kinds = layout_of(Spawnable).pack_all(self._spawnables)
        registry.code = layout_of(Instruction).pack_all(self._code)
        registry.lists = np.array(self._lists)
        registry.members = np.array([[bool(kinds & names) for names in self.answers_to] for kinds in self._sets])

    # One method for each type of linked parameter.

    def kinds(self, names: list[str]) -> int:
        for name in names:
            if name not in self.kind_names and name != OWN_KIND:
                raise unknown("mob or tag", name, self.kind_names)
        return self._set(names)

    def entity_type(self, name: str) -> int:
        self._spawnables.append(self.types.spawnable(name))
        return len(self._spawnables) - 1

    def items(self, names: list[str]) -> int:
        return self.number_list([self.types.items.symbol(name) for name in names if name])

    def blocks(self, names: list[str]) -> int:
        if states := [name for name in names if "[" in name]:
            raise InputError(f"{states[0]!r:.100} is a state; this list takes only names, which mean every state")
        return self.number_list([symbol(name) for name in names if self.palette.catalogue.block_type(name)])

    def block_state(self, text: str) -> int:
        return self.palette.number(text)

    def block_states(self, texts: list[str]) -> int:
        return self.number_list(self.palette.numbers(texts))

    def item(self, name: str) -> int:
        return self.types.items.symbol(name)

    def cause(self, name: str) -> int:
        return cause_symbol(name)

    def effect(self, name: str) -> int:
        return effect_symbol(name)

    def condition(self, text: str, on_other: bool = False) -> int:
        if not text.strip():
            return NO_CONDITION
        start = len(self._code)
        for step in parse(text, self.memories, on_other):
            fact = self.call(step.fact, step.fact.settings()) if step.fact else Callback()
            self._code.append(step.instruction(fact, start))
            if (on_other or step.subject) and (step.fact or step.size):
                self.asked_of_others.add(step.fact or step.slot)
        self.texts[start] = text
        return start

    def condition_on_other(self, text: str) -> int:
        return self.condition(text, True)

    def memory(self, name: str, *holds: Holds) -> int:
        """A declared memory of one of these types, or of any if none is given. No name is no memory."""
        if not name:
            return 0
        fitting = [known for known, held in self.memories.items() if not holds or held in holds]
        if name in self.memories and name not in fitting:
            wanted = " or ".join(held.value for held in holds)
            raise InputError(f"the memory {name} is of the type {self.memories[name].value}, and not {wanted}")
        if name not in fitting:
            raise unknown("memory", name, fitting)
        self.own_memories.add(name)
        return symbol(name)

    def new_memory(self, name: str, holds: Holds) -> int:
        if name and name not in self.memories:
            if not name.isidentifier():
                raise InputError(f"a memory's name is letters, digits and underscores, not {name!r}")
            if name in facts:
                raise InputError(f"{name} is the name of a fact, so a memory cannot have it")
            self.memories[name] = holds
        return self.memory(name, holds)

    def memory_list(self, names: list[str], *holds: Holds) -> int:
        return self.number_list([self.memory(name, *holds) for name in names if name])

    def site_kind(self, name: str) -> int:
        if name not in site_kinds():
            raise unknown("kind of site", name, site_kinds())
        return list(site_kinds()).index(name)

    def span(self, ends: int | list[int]) -> int:
        ends = [ends] if isinstance(ends, int) else ends
        return min(ends) << 32 | max(ends)

    def number_list(self, symbols: list[int]) -> int:
        if not symbols:
            return EMPTY_LIST
        self._lists += [*symbols, 0]
        return len(self._lists) - len(symbols) - 1

    def _set(self, names: list[str]) -> int:
        members = frozenset(self.own_name if name == OWN_KIND else name for name in names)
        return self._sets.setdefault(members, len(self._sets)) if names else ANY_MOB

    # From numbers back to what was written.

    def names_at(self, start: int) -> list[str]:
        return [*map(symbol_name, itertools.takewhile(bool, self._lists[start:]))]

    def kinds_at(self, number: int) -> list[str]:
        return sorted(list(self._sets)[number])

"""Turns the names and conditions in definitions into the numbers and tables of the bestiary."""

from collections.abc import Collection
from dataclasses import dataclass, field
from typing import Any, Protocol

import numpy as np
from pydantic import BaseModel

from ..ecs import Callback, InputError, Kernel, layout_of, symbol, unknown
from ..ecs.documents import Problems
from ..terrain import Palette, block_type
from .bestiary import EMPTY_LIST, NO_CONDITION, Bestiary, Drop, Goal, Instruction, Scan, Spawnable, Species
from .conditions import machine
from .conditions.parser import Step, parse
from .memories import Holds, memories
from .parameters import Part, link_of
from .rules import item_symbol

ANY_MOB = 0  # the set of kinds that an empty list means


@dataclass
class Call:
    """A callback whose kernel need not have been compiled yet."""

    part: Part
    settings: Any
    callback: Callback = field(default_factory=Callback)


class Types(Protocol):
    """What the linker must know of the types of entity."""

    @property
    def kind_names(self) -> Collection[str]: ...
    def spawnable(self, name: str) -> Spawnable: ...


class Linker:
    """Linking compiles nothing, so it also serves to check files. `publish` makes the tables live."""

    def __init__(self, palette: Palette, types: Types) -> None:
        self.palette, self.types, self.kind_names = palette, types, types.kind_names
        self.memories = dict(memories)
        self.species: list[Species] = []
        self.answers_to: list[set[str]] = []  # for each species: its name, its ancestors' and its tags
        self.goals: list[Goal] = []
        self.scans: list[Scan] = []
        self.drops: list[Drop] = []
        self._calls: list[Call] = []
        self._code = [Instruction(Callback(), machine.END)]
        self._spawnables: list[Spawnable] = []
        self._lists = [0]
        self._sets = {frozenset(["mob"]): ANY_MOB}

    def settings(self, part: Part, table: BaseModel, problems: Problems, key: str) -> Any:
        """A part's record of parameters, from its checked table."""
        values = {}
        for name, declared in layout_of(part.settings).fields.items():
            link = link_of(declared)
            with problems.at(f"{key}.{name}"):
                value = getattr(table, name)
                values[name] = getattr(self, link.method)(value) if link else declared.encode(value)
        return part.settings(**dict.fromkeys(layout_of(part.settings).fields, 0) | values)

    def call(self, part: Part, settings: Any) -> Callback:
        self._calls.append(Call(part, settings))
        return self._calls[-1].callback

    @property
    def parts(self) -> list[Part]:
        return list(dict.fromkeys(call.part for call in self._calls))

    @property
    def kernels(self) -> list[Kernel]:
        return [part.kernel for part in self.parts]

    def publish(self, bestiary: Bestiary) -> None:
        for call in self._calls:
            if not call.callback.address:
                vars(call.callback).update(vars(call.part.bind(call.settings)))
        bestiary.species = layout_of(Species).pack_all(self.species)
        bestiary.goals = layout_of(Goal).pack_all(self.goals)
        bestiary.scans = layout_of(Scan).pack_all(self.scans)
        bestiary.drops = layout_of(Drop).pack_all(self.drops)
        bestiary.kinds = layout_of(Spawnable).pack_all(self._spawnables)
        bestiary.code = layout_of(Instruction).pack_all(self._code)
        bestiary.lists = np.array(self._lists)
        bestiary.members = np.array([[bool(kinds & names) for names in self.answers_to] for kinds in self._sets])

    # One method for each type of linked parameter.

    def kinds(self, names: list[str]) -> int:
        for name in names:
            if name not in self.kind_names:
                raise unknown("mob or tag", name, self.kind_names)
        return self._sets.setdefault(frozenset(names), len(self._sets)) if names else ANY_MOB

    def entity_type(self, name: str) -> int:
        self._spawnables.append(self.types.spawnable(name))
        return len(self._spawnables) - 1

    def items(self, names: list[str]) -> int:
        return self._list([item_symbol(name) for name in names if name])

    def blocks(self, names: list[str]) -> int:
        return self._list([symbol(name) for name in names if block_type(name)])

    def block_state(self, text: str) -> int:
        return self.palette.number(text)

    def condition(self, text: str) -> int:
        return self._append(parse(text, self.memories)) if text.strip() else NO_CONDITION

    def condition_on_other(self, text: str) -> int:
        return self._append(parse(text, self.memories, on_other=True)) if text.strip() else NO_CONDITION

    def entity_memory(self, name: str) -> int:
        if self.memories.get(name) is not Holds.ENTITY:
            raise unknown(
                "memory of an entity", name, [n for n, holds in self.memories.items() if holds is Holds.ENTITY]
            )
        return symbol(name)

    def new_entity_memory(self, name: str) -> int:
        if not name.isidentifier():
            raise InputError(f"a memory's name is letters, digits and underscores, not {name!r}")
        self.memories.setdefault(name, Holds.ENTITY)
        return self.entity_memory(name)

    def _list(self, symbols: list[int]) -> int:
        if not symbols:
            return EMPTY_LIST
        self._lists += [*symbols, 0]
        return len(self._lists) - len(symbols) - 1

    def _append(self, steps: list[Step]) -> int:
        start = len(self._code)
        for step in steps:
            fact = self.call(step.fact, step.fact.settings()) if step.fact else Callback()
            offset = step.offset + start * (step.operation in (machine.AND, machine.OR))
            self._code.append(
                Instruction(fact, step.operation, step.subject, step.slot, step.size, offset, step.number)
            )
        return start

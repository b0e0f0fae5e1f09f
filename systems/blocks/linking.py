"""From the reactions that blocks name in TOML to the table that kernels run."""

import dataclasses
import itertools
from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
from pydantic import BaseModel

from ...ecs import Callback, Entity, InputError, layout_of, unknown
from ...ecs.entity import store_settings
from ...ecs.python_callbacks import PythonCallback
from ...schema.toml import Problems
from ...terrain import Catalogue, Palette, State
from ...terrain.blocks.block import all_reactions, reactions_of
from ...terrain.blocks.catalogue import JOINTS, split_state
from ...terrain.blocks.reactions import ReactionEntry, Trigger
from ..api.parameters import link_of, schema_of
from ..linker import Linker
from .reaction import Reaction, reactions
from .tables import TRIGGERS, LinkedReaction, ReactionTable

_lazy: list[Reaction] = []  # the gate is told a place in this list


def _compile(place: int, _entity: Entity) -> float:
    return _lazy[place].kernel.address


_COMPILER = PythonCallback(_compile)


class CheckedEntry(NamedTuple):
    """An entry of one state, with each block that it names written out in full."""

    reaction: Reaction
    table: BaseModel
    delay: int
    sides: int


class BlockReactions:
    """The reactions of the states of one palette, which grows."""

    def __init__(self, palette: Palette) -> None:
        self.palette = palette
        self._forget()

    def _forget(self) -> None:
        self._states, self._count = self.palette.states, 0  # A palette that is restored has a new list.
        self._distinct: dict[tuple[Any, ...], tuple[int, CheckedEntry]] = {}
        self._entries: list[int] = []  # places in `_distinct`
        self._starts = [0]

    def catch_up(self) -> bool:
        """Take in new states, and add those that they can become to the palette. Says if there is more to `link`."""
        palette = self.palette
        if self._states is palette.states and self._count == len(palette.states):
            return False
        before = len(self._entries) if self._states is palette.states else self._forget()
        while self._count < len(palette.states):
            for entries in _checked_entries(palette, palette.states[self._count]):
                for entry in entries:
                    key = (entry.reaction, *vars(entry.table).values(), entry.delay, entry.sides)
                    self._entries.append(self._distinct.setdefault(_hashable(key), (len(self._distinct), entry))[0])
                self._starts.append(len(self._entries))
            self._count += 1
        return len(self._entries) != before

    def link(self, linker: Linker) -> list[tuple[CheckedEntry, Any]]:
        """Add the parameters to a linker, and return them for `publish`. A user's reactions are to be compiled now."""
        if self._states is not self.palette.states:
            self._forget()
        problems, linked = Problems("blocks"), []
        for _, entry in self._distinct.values():
            settings = linker.settings(entry.reaction, entry.table, problems, entry.reaction.name)
            linked.append((entry, settings))
            if not entry.reaction.ours:
                linker.call(entry.reaction, settings)
        problems.raise_any()
        return linked

    def publish(self, linked: list[tuple[CheckedEntry, Any]], table: ReactionTable) -> None:
        records = layout_of(LinkedReaction).pack_all(_callable(entry, settings) for entry, settings in linked)
        table.entries, table.starts = records[np.array(self._entries, np.int64)], np.array(self._starts)


def _hashable(values: tuple[Any, ...]) -> tuple[Any, ...]:
    return tuple(tuple(value) if isinstance(value, list) else value for value in values)


def _callable(entry: CheckedEntry, settings: Any) -> LinkedReaction:
    """Ours are compiled when they first run: most terrains have blocks whose reactions never do."""
    part, compiler = entry.reaction, Callback()
    if part.ours:
        if part not in _lazy:
            _lazy.append(part)
        callback, compiler = Callback(0, store_settings(settings)), _COMPILER.callback(_lazy.index(part))
    else:
        callback = part.bind(settings)
    return LinkedReaction(callback, compiler, entry.delay, entry.sides, part.inline)


def _checked_entries(palette: Palette, state: State) -> list[list[CheckedEntry]]:
    """A list for each trigger."""
    lists: list[list[CheckedEntry]] = [[] for _ in range(TRIGGERS)]
    for trigger, entry in sorted(reactions_of(state), key=lambda pair: pair[1].delay):
        problems = Problems("blocks", f"{state.name}.{trigger.key}")
        checked = _check(palette, state, trigger, entry, problems, "")
        problems.raise_any()
        lists[trigger] += [checked] if checked else []
    return lists


def _check(
    palette: Palette, state: State, trigger: Trigger, entry: ReactionEntry, problems: Problems, key: str
) -> CheckedEntry | None:
    if not (part := reactions.get(entry.do)):
        return problems.add(f"{key}.do", unknown("reaction", entry.do, reactions))
    if trigger.key not in part.on:
        return problems.add(f"{key}.do", f"{entry.do} goes under {' or '.join(part.on)}, and not {trigger.key}")
    if trigger is not Trigger.UPDATE and (entry.delay or entry.side):
        return problems.add(f"{key}.{'delay' if entry.delay else 'side'}", "only on_update takes this key")
    if not (table := problems.validate(schema_of(part.settings), entry.parameters, key)):
        return None
    if trigger in (Trigger.FALL, Trigger.IMPACT) and "waterlogged" in state.properties:
        state = state.with_properties(waterlogged="false")  # It has left its water behind.
    before = len(problems.lines)
    for name, field in layout_of(part.settings).fields.items():
        if (link := link_of(field)) and link.method in ("block_state", "block_states"):
            with problems.at(f"{key}.{name}"):
                given = getattr(table, name)
                texts = [_in_full(palette.catalogue, state, text) for text in _blocks_named(palette, state, given)]
                palette.numbers(texts)
                setattr(table, name, texts if isinstance(given, list) else texts[0])
    checked = CheckedEntry(part, table, entry.delay, entry.sides(state.properties))
    return checked if len(problems.lines) == before else None


def _blocks_named(palette: Palette, state: State, given: str | list[str]) -> Iterator[str]:
    """A list names properties, and stands for the block with every mix of their values."""
    if isinstance(given, str):
        yield given
        return
    allowed = palette.catalogue.allowed(state.name)
    if missing := [name for name in given if name not in allowed]:
        raise unknown(f"property of {state.name}", missing[0], allowed)
    for values in itertools.product(*(sorted(allowed[name]) for name in given)):
        yield f"[{','.join(map('='.join, zip(given, values, strict=True)))}]"


def _in_full(catalogue: Catalogue, own: State, text: str) -> str:
    """The state that a block turns into. It keeps the properties that both share, and leaves its water behind."""
    name, given = split_state(own.name + text.strip() if text.strip().startswith("[") else text)
    if name == "air" and own.properties.get("waterlogged") == "true":
        return "water"
    mine, theirs = catalogue.allowed(own.name), catalogue.allowed(name)
    kept = {key: value for key, value in own.properties.items() if sorted(theirs.get(key, ())) == sorted(mine[key])}
    kept = {key: value for key, value in kept.items() if not (own.joins_up and key in JOINTS)}
    given = {key: value for key, value in given.items() if key in theirs or key != "waterlogged"}
    return f"{name}[{','.join(map('='.join, (kept | given).items()))}]"


def check_reactions(name: str, written: dict[str, Any], linker: Linker, problems: Problems) -> None:
    """Note all that is wrong with a block's reactions. `written` is its own table, without what it inherits."""
    catalogue, counts = linker.palette.catalogue, [0] * TRIGGERS
    default, allowed = catalogue.parse_state(name), catalogue.allowed(name)
    for trigger, entry in all_reactions(default):
        key, counts[trigger] = f"{trigger.key}[{counts[trigger]}]", counts[trigger] + 1
        is_own = trigger.key in written and counts[trigger] <= len(getattr(default.type, trigger.key))
        with (problems if is_own else Problems("")).at(f"{key}.when"):
            state = dataclasses.replace(default, properties=default.properties | _example(name, entry.when, allowed))
            if checked := _check(linker.palette, state, trigger, entry, problems, key):
                linker.settings(checked.reaction, checked.table, problems, key)


def _example(name: str, condition: str, allowed: dict[str, list[str]]) -> dict[str, str]:
    """Properties that meet a condition such as `half=top,age=2|3`."""
    example = {}
    for key, _, values in (test.partition("=") for test in condition.split(",") if test):
        if key not in allowed:
            raise unknown(f"property of {name}", key, allowed) if values else InputError('write it as "property=value"')
        for example[key] in values.split("|"):
            if example[key] not in allowed[key]:
                raise unknown(f"{key} of {name}", example[key], allowed[key])
    return example

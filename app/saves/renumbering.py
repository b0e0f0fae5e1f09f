"""Numbers that stand for names, brought from the numbering of a save to today's."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from ... import components as c
from ...ecs import Snapshot, layout_of
from ...ecs.snapshot.capture import group_of
from ...ecs.snapshot.migration import check_range, leaves, renumber
from ...systems.api.parameters import link_of
from ...systems.navigation.penalties import DEFAULT_PENALTIES
from ...systems.sensing.poi_index import site_kinds
from ...terrain import Palette, PathType, State
from ...terrain.blocks.catalogue import Catalogue
from ...terrain.sections import PRIVATE
from .behaviour_states import describe_states

PALETTE = "resource/Terrain/palette"
_SECTIONS = "resource/Terrain/states"

# Where the engine keeps numbers of the palette, of `Verdict` and of the kinds of site, as a key and its fields.
_BLOCKS = {
    f"{_SECTIONS}/pages": [""],
    "component/Footing": ["feet", "floor", "ground"],
    "component/FallingBlock": ["state"],
    "queue/BlockEdit": ["state"],
    "queue/BlockSwap": ["state"],
    "queue/Spawn": ["state"],
    "queue/BlockChanged": ["before", "after"],
    "resource/Nature/snow": [""],
}
_BLOCK_VALUES = ("resource/Nature/dirt", "resource/Nature/grass")
_NUMBERED = {
    "verdicts": {"component/Goals": ["verdicts"], "component/Agenda": ["verdicts"]},
    "sites": {"component/Claims": ["tickets.site"], "queue/TicketRequest": ["site"]},
}


def numbering() -> dict[str, dict[str, Any]]:
    """The tables that records use without declaring it."""
    return {
        "states": describe_states(),
        "verdicts": {verdict.name: verdict.value for verdict in c.Verdict},
        "sites": {name: number for number, name in enumerate(site_kinds())},
        "penalties": {kind.name: kind.value for kind in PathType},
    }


def renumber_all(snapshot: Snapshot, saved: dict[str, dict[str, int]]) -> None:
    today = numbering()
    for table, places in _NUMBERED.items():
        for label, values in _views(snapshot, places):
            if saved[table] != today[table]:
                values[...] = renumber(values, saved[table], today[table], label)
            check_range(values, 0, len(today[table]) - 1, label)
    if saved["penalties"] != today["penalties"]:
        for _, values in _views(snapshot, {"component/Navigator": ["penalties"]}):
            old, places = values.copy(), saved["penalties"]
            for kind in PathType:
                values[:, kind] = old[:, places[kind.name]] if kind.name in places else DEFAULT_PENALTIES[kind]
    renumber_blocks(snapshot)


def renumber_blocks(snapshot: Snapshot) -> None:
    """Build the palette anew from its names. Kernels count on the order within each family of states."""
    values, arrays = snapshot.values, snapshot.arrays
    palette, names = Palette(Catalogue(values[f"{PALETTE}/extra"])), values[f"{PALETTE}/names"]
    parsed = [(palette.catalogue.parse_state(name.removesuffix("*")), name.endswith("*")) for name in names]
    numbers = np.array(palette.numbers(State(s.name, s.properties, s.type, s.family, joins) for s, joins in parsed))
    uniform, views = arrays[f"{_SECTIONS}/uniform"], [*_views(snapshot, _BLOCKS), *_declared_blocks(snapshot)]
    scalars = [key for key in _BLOCK_VALUES if key in values]
    check_range(uniform, PRIVATE, len(names) - 1, "a section's block")
    for label, view in [*views, *((key, values[key]) for key in scalars)]:
        check_range(view, 0, len(names) - 1, f"a block in {label}")
    if palette.names == names:
        return
    values[f"{PALETTE}/names"] = palette.names
    uniform[uniform != PRIVATE] = numbers[uniform[uniform != PRIVATE]]
    for _, view in views:
        view[...] = numbers.astype(view.dtype)[view]
    values |= {key: int(numbers[values[key]]) for key in scalars}


def _declared_blocks(snapshot: Snapshot) -> Iterator[tuple[str, Any]]:
    """The fields of components, requests and events that are annotated as a `BlockState`."""
    for key, records in snapshot.arrays.items():
        if records.dtype.names and not key.startswith("resource/"):
            for field, values in leaves(records, layout_of(snapshot.classes[group_of(key)])):
                if (link := link_of(field)) and link.method == "block_state":
                    yield field.label, values


def _views(snapshot: Snapshot, places: dict[str, list[str]]) -> Iterator[tuple[str, Any]]:
    for place, fields in places.items():
        for key in snapshot.arrays.keys() & {place, f"{place}/last_tick"}:
            for field in fields:
                values = snapshot.arrays[key]
                for name in filter(None, field.split(".")):
                    values = values[name]
                yield f"{place.split('/')[1]}.{field}".rstrip("."), values

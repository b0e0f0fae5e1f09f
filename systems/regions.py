"""Counts the mobs that enter a scene's regions."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from typing import Annotated, Any

import numpy as np
from numpy.typing import NDArray
from pydantic import Field

from .. import components as c
from ..components.regions import Entered, Visitor
from ..ecs import Phase, Resource, System, World, layout_of, symbol, symbol_name
from ..schema.toml import Name, Schema
from ..terrain.generation.plan import Triple

MAX_REGIONS = 63  # a bit each


class Region(Schema):
    """One `[[region]]`: a box that counts the mobs that enter it."""

    name: Annotated[str, Field(min_length=1, max_length=256)]
    start: Triple = Field(alias="from")
    end: Triple = Field(alias="to")  # included
    of: list[Name] = ["mob"]  # the types and tags that count


@dataclass(frozen=True)
class RegionCount:
    """Each table goes from a type's name to a number. A mob that is spawned inside has entered."""

    inside_by_kind: dict[str, int]  # as the last tick ended
    entered_by_kind: dict[str, int]  # different mobs, so far
    entries_by_kind: dict[str, int]  # a mob that leaves and comes back counts again

    @property
    def inside(self) -> int:
        return sum(self.inside_by_kind.values())

    @property
    def entered(self) -> int:
        return sum(self.entered_by_kind.values())

    @property
    def entries(self) -> int:
        return sum(self.entries_by_kind.values())


class RegionTotals(Resource):
    """By region, in the scene's order, and then by type."""

    saved_as = "Tallies"

    names: list[str]
    entered: list[dict[str, int]]
    entries: list[dict[str, int]]

    def __init__(self, names: list[str] | None = None) -> None:
        self.names = names or []
        self.entered, self.entries = [{} for _ in self.names], [{} for _ in self.names]


def region_counts(world: World) -> dict[str, RegionCount]:
    if RegionTotals not in world.contexts[0].resources:  # To make it now would change the state hash.
        return {}
    totals, rows = world.resource(RegionTotals), world.rows(Visitor, c.Kind)
    kinds, inside = world.storage.column(c.Kind)["name"][rows], world.storage.column(Visitor)["inside"][rows]
    return {
        name: RegionCount(
            count_by_kind(kinds[inside >> bit & 1 == 1]), dict(totals.entered[bit]), dict(totals.entries[bit])
        )
        for bit, name in enumerate(totals.names)
    }


def region_system(world: World, regions: list[Region], kinds_of: Callable[[list[str]], list[int]]) -> System:
    """`kinds_of` gives the symbols of the types that answer to some names and tags."""
    world.provide(RegionTotals([region.name for region in regions]))

    def count_visitors(world: World) -> None:
        """Note which regions each mob has its feet in."""
        rows, totals = world.rows(c.Kind, c.Position), world.resource(RegionTotals)
        places, kinds = world.storage.column(c.Position)[rows], world.storage.column(c.Kind)["name"][rows]
        inside = np.zeros(len(rows), np.int64)
        for bit, region in enumerate(regions):
            within = np.flatnonzero(_within(places, region))
            inside[within[np.isin(kinds[within], kinds_of(region.of))]] |= 1 << bit
        changed = np.flatnonzero(inside != world.storage.column(Visitor)["inside"][rows])
        rows, kinds, inside = rows[changed], kinds[changed], inside[changed]
        if not len(rows):
            return
        visitors = world.storage.column(Visitor)[rows]
        for bit, region in enumerate(regions):
            if (arrived := (inside & ~visitors["inside"]) >> bit & 1 == 1).any():
                first_time = arrived & (visitors["visited"] >> bit & 1 == 0)
                totals.entries[bit] = count_by_kind(kinds[arrived], totals.entries[bit])
                totals.entered[bit] = count_by_kind(kinds[first_time], totals.entered[bit])
                for entity in world.storage.ids[rows[arrived]].tolist():
                    world.emit(Entered(entity, symbol(region.name)))
        visitors["inside"] = inside
        visitors["visited"] |= inside
        world.storage.write(layout_of(Visitor), rows, visitors)

    return System(count_visitors, Phase.LIFE)


def _within(places: NDArray[Any], region: Region) -> NDArray[np.bool_]:
    spans = zip("xyz", region.start, region.end, strict=True)
    return np.logical_and.reduce([(places[axis] >= min(a, b)) & (places[axis] < max(a, b) + 1) for axis, a, b in spans])


def count_by_kind(kinds: NDArray[Any], so_far: dict[str, int] | None = None) -> dict[str, int]:
    """How often each type's symbol comes up, by its name."""
    names, counts = np.unique(kinds, return_counts=True)
    totals = Counter(so_far) + Counter(dict(zip(map(symbol_name, names), counts.tolist(), strict=True)))
    return dict(sorted(totals.items()))

"""Finds the distinct ways in, among all the moves of a flood.

A threshold is a door, a narrow gap or a drop. Outside is all that the mob gets to without crossing one. A way in is a
group of neighbouring thresholds that lead from there to the goal without coming back out, so to block every way that is
listed is to keep the mob out.
"""

import itertools
import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ...components import Mode
from ...ecs import Array, Array2, kernel
from ...systems.navigation.nav_profile import NavProfile
from ...systems.navigation.open_set import NO_NODE
from ...terrain import Cell, State, Terrain, Vec
from ...terrain.geometry import SIDE_X, SIDE_Z, body_box, cell_of, cells_of
from ..paths import Point
from .flood import Flood

WIDEST_GAP = 4  # cells
DEEPEST_STEP = 1.25  # a deeper one cannot be jumped back up
OPEN, GAP, DOOR = range(3)
_AROUND = list(itertools.product((-1, 0, 1), repeat=3))


@dataclass(frozen=True)
class Door:
    """A door or a gate on a route."""

    block: str
    at: Cell
    action: str  # "open", "break", or "pass" if it need do neither

    def __str__(self) -> str:
        verb = {"open": "opens", "break": "breaks", "pass": "passes"}[self.action]
        return f"{verb} the {self.block} at {_spelt(self.at)}"


@dataclass(frozen=True)
class Way:
    """One way in to a goal, with a route through it. Its `length` is in blocks."""

    kind: str  # "door", "gap", "drop", or "open" if nothing encloses the goal
    at: Cell  # the door, or where its feet are in the gap or after the drop
    cells: list[Cell]  # the same for all of the opening
    doors: list[Door]  # all on its route, in order
    length: float
    nodes: list[Point]  # a route from the start to the goal

    def __str__(self) -> str:
        wide = f" ({len(self.cells)} cells)" * (len(self.cells) > 1)
        first = {
            "gap": [f"through the gap at {_spelt(self.at)}{wide}"],
            "drop": [f"from above, dropping to {_spelt(self.at)}{wide}"],
            "open": ["straight there: nothing encloses it"],
        }.get(self.kind, [])
        return ", then ".join([*first, *map(str, self.doors)])


class EntranceFinder:
    def __init__(self, flood: Flood, terrain: Terrain, places: NDArray[Any], door_action: str) -> None:
        """`door_action` is what the mob does to a shut door."""
        self.flood, self.terrain, self.places, self.door_action = flood, terrain, places, door_action
        self.sorts, self.cells = np.zeros(len(places), np.int64), np.zeros((len(places), 3), np.int64)
        _classify(flood.profile, terrain, places, self.sorts, self.cells)

    def ways_to(self, goals: NDArray[Any]) -> list[Way]:
        """The shortest first. `goals` has the numbers of the places that count as being there."""
        moves = self.flood.moves
        drops = self.places[moves["start"], 1] - self.places[moves["end"], 1] > DEEPEST_STEP
        falls = drops & (self.flood.profile.mode < Mode.SWIM)
        outermost = self._ways_across((self.sorts[moves["end"]] != OPEN) | falls, goals)
        if outermost[0].kind == "open" or not all(map(self._enters_a_yard, outermost)):
            return outermost
        # One garden gate should not hide that the house has two doors.
        in_door = np.zeros(len(self.places), bool)
        for place in np.flatnonzero(self.sorts == DOOR):
            in_door[place] = "door" in self._state(self.cells[place].tolist()).type.tags
        return max(outermost, self._ways_across(in_door[moves["end"]], goals), key=len)

    def _enters_a_yard(self, way: Way) -> bool:
        """Whether it is under open sky at its threshold, or at some point after it."""
        cells = [cell_of(Vec(*node)) for node in way.nodes]
        entry = min(range(len(cells)), key=lambda index: math.dist(cells[index], way.at))
        return any(y + 1 >= self.terrain.sky_height(x, z) for x, y, z in cells[entry:])

    def _ways_across(self, crosses: NDArray[np.bool_], goals: NDArray[Any]) -> list[Way]:
        """The ways in, if these moves are the ones that cross a threshold."""
        flood, moves = self.flood, self.flood.moves
        there, before = flood.cheapest(moves[~crosses], np.flatnonzero(flood.nodes["cost"] == 0))
        outside = np.isfinite(there)
        if outside[goals].any():
            route = _followed(before, goals[there[goals].argmin()])[::-1]
            return [self._way("open", route, route[-1], [])]
        inward = moves[~outside[moves["start"]]]
        inward["start"], inward["end"] = inward["end"].copy(), inward["start"].copy()
        onward, after = flood.cheapest(inward, goals)
        entries = moves[outside[moves["start"]] & ~outside[moves["end"]] & np.isfinite(onward[moves["end"]])]
        entries = entries[np.argsort(there[entries["start"]] + entries["cost"] + onward[entries["end"]], kind="stable")]
        ways: dict[Cell, Way] = {}
        for best, cells in _groups(self.cells[entries["end"]]):
            inside = _followed(after, entries["end"][best])
            # Steps between railings, or a passage, that end at a door are that door's way in.
            narrows = itertools.takewhile(lambda place: self.sorts[place] != OPEN, inside)
            entry = next((place for place in narrows if self.sorts[place] == DOOR), inside[0])
            route = _followed(before, entries["start"][best])[::-1] + inside
            way = self._way(("drop", "gap", "door")[self.sorts[entry]], route, entry, cells * (entry == inside[0]))
            ways.setdefault(way.at, way)
        return list(ways.values())

    def _way(self, kind: str, route: list[int], entry: int, cells: list[Cell]) -> Way:
        at, points = Cell(*self.cells[entry].tolist()), self.places[route]
        doors = dict.fromkeys(Cell(*self.cells[place].tolist()) for place in route if self.sorts[place] == DOOR)
        length = float(np.linalg.norm(np.diff(points, axis=0), axis=1).sum())
        return Way(kind, at, cells or [at], list(map(self._door, doors)), length, list(map(tuple, points.tolist())))

    def _state(self, cell: Sequence[int]) -> State:
        return self.terrain.palette.states[self.terrain.state_at(*cell)]

    def _door(self, cell: Cell) -> Door:
        state = self._state(cell)
        needed = {"open": {"opens"}, "break": {"opens", "door"}}.get(self.door_action)
        works = needed and needed <= set(state.type.tags) and state.properties.get("open") != "true"
        return Door(state.name, cell, self.door_action if works else "pass")


def _spelt(cell: Cell) -> str:
    return ",".join(map(str, cell))


def _followed(links: NDArray[Any], place: int) -> list[int]:
    chain = [int(place)]
    while links[chain[-1]] != NO_NODE:
        chain.append(int(links[chain[-1]]))
    return chain


def _groups(cells: NDArray[Any]) -> Iterator[tuple[int, list[Cell]]]:
    """Each group of cells that touch, with the index of its first."""
    listed = list(map(tuple, cells.tolist()))
    left = set(listed)
    for index, cell in enumerate(listed):
        if cell in left:
            left.remove(cell)
            group = [cell]
            for x, y, z in group:
                touching = left.intersection((x + across, y + up, z + along) for across, up, along in _AROUND)
                left -= touching
                group += touching
            yield index, sorted(Cell(*member) for member in group)


@kernel
def _classify(
    profile: NavProfile, terrain: Terrain, places: Array2[np.float64], sorts: Array[np.int64], cells: Array2[np.int64]
) -> None:
    """The sort of each place, and the cell that stands for it: that of the feet, or the lower half of the door."""
    for index in range(len(places)):
        feet = Vec(places[index, 0], places[index, 1], places[index, 2])
        first, last = cells_of(body_box(feet, 2 * profile.half, profile.height))
        cell = cell_of(feet)
        sorts[index] = GAP if _is_narrow(terrain, first, last, feet.y + min(profile.step, profile.height / 2)) else OPEN
        for x in range(first.x, last.x):
            for z in range(first.z, last.z):
                for y in range(first.y, last.y):
                    block = terrain.block_at(x, y, z)
                    if (block.door or block.opens) and sorts[index] != DOOR:
                        sorts[index] = DOOR
                        cell = Cell(x, y - int(block.door and terrain.block_at(x, y - 1, z).name == block.name), z)
        cells[index, 0], cells[index, 1], cells[index, 2] = cell


@kernel
def _is_narrow(terrain: Terrain, first: Cell, last: Cell, knee: float) -> bool:
    """Whether a body has walls close on two opposite sides, or is in a hatch or a shaft."""
    for y in range(math.floor(knee), last.y):
        for x in range(first.x, last.x):
            for z in range(first.z, last.z):
                for side in range(2):
                    if (
                        _room(terrain, Cell(x, y, z), side, knee) + _room(terrain, Cell(x, y, z), side + 2, knee)
                        < WIDEST_GAP
                    ):
                        return True
    return False


@kernel
def _room(terrain: Terrain, cell: Cell, side: int, knee: float) -> int:
    """How many free cells lie between a cell and a wall on one side. A post that stands alone is no wall."""
    for free in range(WIDEST_GAP):
        x, z = cell.x + SIDE_X[side] * (free + 1), cell.z + SIDE_Z[side] * (free + 1)
        if _bars(terrain, x, cell.y, z, knee):
            for beside in range(4):
                if beside != (side + 2) % 4 and _bars(terrain, x + SIDE_X[beside], cell.y, z + SIDE_Z[beside], knee):
                    return free
    return WIDEST_GAP


@kernel
def _bars(terrain: Terrain, x: int, y: int, z: int, knee: float) -> bool:
    block = terrain.block_at(x, y, z)
    return terrain.has_column(x, z) and block.box_count > 0 and y + block.top > knee

"""Names what stops one body from making one move, from the blocks round that move."""

import itertools
import math
from collections.abc import Iterator
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from ...components import Mode
from ...systems.navigation.nav_profile import NavProfile
from ...systems.navigation.penalties import NEAR_TO, ON_TOP_OF, SOLID_TYPES
from ...systems.physics.currents import fluid_runs
from ...terrain import LAVA, WATER, Cell, PathType, Terrain

Point: TypeAlias = NDArray[Any]
Space: TypeAlias = NDArray[Any]  # two rows: the low corner and the high one

SMALL = (0.6, 0.5)  # the width and the height of a body that any gap worth the name lets through
_HAIR = 1e-4
_IN = tuple(PathType)  # the type that a block gives its own cell


def figure(number: float, places: int = 2) -> str:
    return f"{round(float(number), places):g}"


def spelt(place: Any) -> str:
    """The cell that holds a point."""
    return ", ".join(str(math.floor(axis + _HAIR)) for axis in place)


class ObstacleFinder:
    """Each method gives a few words, or "" if it finds nothing. Points are places for the feet."""

    def __init__(self, terrain: Terrain, profile: NavProfile) -> None:
        self.terrain, self.penalties = terrain, profile.penalties.copy()  # Later searches overwrite the profile.
        self.width, self.height, self.mode = 2 * profile.half, profile.height, profile.mode
        self.rise, self.drop = max(profile.jump, profile.step), profile.drop
        self.doors, self.ladders, self.floats = profile.doors, profile.ladders, profile.floats
        self.swims_upstream, self.walks = profile.swims_upstream, profile.mode < Mode.SWIM

    def at_the_ends(self, start: Point, goal: Point, within: float) -> str:
        """What is wrong with the start or the goal itself."""
        if not self.terrain.has_column(*_cell(goal)[::2]):
            return "the goal is outside the terrain"
        for cell, _ in self._solids(np.array([goal, goal]) + [[-_HAIR], [3 * _HAIR]] + (0, 2 * _HAIR, 0)):
            if cell[::2] == _cell(goal)[::2]:
                return f"the goal is inside {self._named(cell)}"
        if self.mode == Mode.SWIM:
            if not self._is_water(start):
                return f"it is out of the water, at {spelt(start)}"
            return "" if self._is_water(goal) or within >= 1 else f"the goal, at {spelt(goal)}, is out of the water"
        if not self.walks or self._block(goal)["climbable"]:
            return ""
        if fluid := self._block(goal)["fluid"]:
            stays_up = self.mode == Mode.LAVA if fluid == LAVA else self.floats and self.mode != Mode.AMPHIBIOUS
            if stays_up and self._block(goal + (0, within + 1, 0))["fluid"]:
                return f"the goal is deep in {self._named(_cell(goal))}, and it does not dive"
            return ""
        cell, floor = self._floor(goal, 0.1)
        if goal[1] - floor < 1 + within:
            return ""
        above = f"{figure(goal[1] - floor, 1)} above {self._named(cell)}" if cell else "with nothing under it"
        return f"the goal is in the air, {above}"

    def across(self, start: Point, end: Point) -> str:
        """What stops a move that an abler body makes."""
        causes = (self._door, self._shunned, self._ladder, self._deep_water, self._wall, self._gap, self._fall)
        return next(filter(None, (cause(start, end) for cause in (*causes, self._current, self._ledge))), "")

    def toward(self, start: Point, goal: Point) -> str:
        """What lies just ahead, along whichever axis has the furthest to go."""
        offset = goal - start
        for axis in np.argsort(-np.abs(offset)).tolist():
            if abs(offset[axis]) < 0.5:
                break
            end = start.copy()
            end[axis] += offset[axis] if axis == 1 else np.sign(offset[axis])
            for cell, _ in self._solids(self._swept(start, end, self.width, self.height), start):
                return self._door(start, end) or f"{self._named(cell)} is in the way"
            if self.mode == Mode.SWIM and not self._is_water(end):
                return f"the water ends at {spelt(end)}"
            if self.walks and axis == 1:
                if offset[1] > self.rise:
                    return f"the goal is {figure(offset[1], 1)} above {spelt(start)}, and nothing leads up to it"
                continue
            if self.walks:
                cell, end[1] = self._floor(end, self.width)
                if not cell:
                    return f"there is no floor at {spelt((end[0], start[1] - 1, end[2]))}"
            if cause := self.across(start, end) or self._shunned(start, end, math.nextafter(0, 1)):
                return cause
        return ""

    def _door(self, start: Point, end: Point) -> str:
        for cell, _ in self._solids(self._swept(start, end, self.width, self.height), start):
            block = self._block(cell)
            if (block["door"] or block["opens"]) and not (block["is_open"] or (block["opens"] and self.doors)):
                return f"{self._named(cell, 'shut ')} is in the way, and it cannot open that"
        return ""

    def _shunned(self, start: Point, end: Point, costly: float = math.inf) -> str:
        """A block whose penalty forbids the move, or is at least `costly`."""
        body = self._swept(end, end + (0, max(start[1] - end[1], 0), 0), self.width, self.height)
        under = np.array([body[0] - (0, 0.6 * self.walks, 0), (body[1, 0], body[0, 1], body[1, 2])])
        around = body + [[-1], [1]]
        for where, space, types in ("there", body, _IN), ("there", under, ON_TOP_OF), ("near it", around, NEAR_TO):
            for cell in sorted(_cells(space), key=lambda cell: math.dist(np.add(cell, (0.5, 0, 0.5)), end)):
                block = self._block(cell)
                path = PathType.UNPASSABLE_RAIL if block["rail"] else block["path"]
                kind = types[PathType.WATER if block["fluid"] == WATER else path]
                if kind != PathType.OPEN and not SOLID_TYPES >> kind & 1 and not 0 <= self.penalties[kind] < costly:
                    will = "will not" if self.penalties[kind] < 0 else "would rather not"
                    return f"{self._named(cell)} is in the way, and it {will} go {where}"
        return ""

    def _ladder(self, start: Point, end: Point) -> str:
        for place in (start, end) if self.walks and not self.ladders and abs(end[1] - start[1]) > _HAIR else ():
            if self._block(place)["climbable"]:
                return f"the way is by {self._named(_cell(place))}, and it does not climb"
        return ""

    def _deep_water(self, start: Point, end: Point) -> str:
        if self.walks and not self.floats and self._is_water(end) and self._is_water(end - (0, 1, 0)):
            return f"{self._named(_cell(end))} is too deep to wade, and it does not swim"
        return ""

    def _wall(self, start: Point, end: Point) -> str:
        level = np.array([end[0], start[1], end[2]])
        way, foot, top = self._swept(start, level, *np.minimum(SMALL, (self.width, self.height))), None, start[1]
        while self.walks and (solids := self._solids(way + (0, top - start[1], 0), start)):
            foot, top = foot or solids[0][0], max(box[1, 1] for _, box in solids)
        if foot is None or top - start[1] <= self.rise + _HAIR:
            return ""
        sizes = f"{figure(top - start[1])} high, and it clears {figure(self.rise)}"
        return f"{self._named(foot)} is too high to jump: it is {sizes}"

    def _gap(self, start: Point, end: Point) -> str:
        level = max(start[1], end[1])
        ends = [np.array([x, level if self.walks else y, z]) for x, y, z in (end, (start + end) / 2, start)]
        for place, (axis, needed) in itertools.product(ends, ((1, self.height), (0, self.width), (2, self.width))):
            probe = self._swept(place, place, min(self.width, SMALL[0]), 0.1 if axis == 1 else self.height)
            middle = probe.mean(0)[axis]
            probe[:, axis] = middle - needed, middle + needed
            boxes = [box[:, axis] for _, box in self._solids(probe)]
            low = max([high for _, high in boxes if high <= middle], default=-math.inf)
            low = level if axis == 1 and self.walks else low
            room = min([low for low, _ in boxes if low >= middle], default=math.inf) - low
            if room < needed - _HAIR:
                size = f"{figure(room)} {'high' if axis == 1 else 'wide'}"
                return f"the gap at {spelt(place)} is {size}, and it needs {figure(needed)}"
        return ""

    def _fall(self, start: Point, end: Point) -> str:
        if not self.walks or (drop := start[1] - end[1]) <= self.drop + _HAIR or self._is_water(end):
            return ""
        edge = spelt((end[0], start[1], end[2]))
        return f"a drop of {figure(drop)} at {edge} is more than the {figure(self.drop)} that it will risk"

    def _current(self, start: Point, end: Point) -> str:
        for place in (end, start) if self.walks and not self.swims_upstream else ():
            if self._is_water(place) and fluid_runs(self.terrain, *_cell(place)):
                return f"the current at {spelt(place)} is stronger than it is"
        return ""

    def _ledge(self, start: Point, end: Point) -> str:
        """A rise that it could jump from firm ground, and cannot from water or honey."""
        cell, _ = self._floor(end, self.width)
        if not (self.walks and cell and end[1] > start[1] + 0.6):
            return ""
        footing = _cell(start) if self._is_water(start) else self._floor(start, self.width)[0] or _cell(start)
        return f"{self._named(cell)} is too high to get onto from {self._named(footing)}"

    def _floor(self, place: Point, width: float) -> tuple[Cell | None, float]:
        """The first block or fluid under a place, and the height of its top."""
        for y in range(math.floor(place[1] - _HAIR), self.terrain.y0 - 1, -1):
            layer = self._swept(np.array([place[0], y, place[2]]), np.array([place[0], y, place[2]]), width, 1)
            if solids := [(box[1, 1], cell) for cell, box in self._solids(layer) if box[1, 1] <= place[1] + _HAIR]:
                top, cell = max(solids)
                return cell, top
            if self._block(cell := _cell(layer.mean(0)))["fluid"]:
                return cell, y + 0.4
        return None, -math.inf

    def _solids(self, space: Space, nearest_to: Point | None = None) -> list[tuple[Cell, Space]]:
        """The collision boxes that reach into a space. That of a fence does so from the cell below."""
        states, found = self.terrain.palette.states, list[tuple[Cell, Space]]()
        for cell in _cells(space - [(0, 0.5, 0), (0, 0, 0)]):
            for box in (np.reshape(box, (2, 3)) + cell for box in states[self.terrain.state_at(*cell)].boxes):
                if (box[0] < space[1] - _HAIR).all() and (box[1] > space[0] + _HAIR).all():
                    found.append((cell, box))
        return found if nearest_to is None else sorted(found, key=lambda met: math.dist(met[1].mean(0), nearest_to))

    def _swept(self, start: Point, end: Point, width: float, height: float) -> Space:
        half = np.array([width / 2, 0, width / 2])
        return np.array([np.minimum(start, end) - half, np.maximum(start, end) + half + (0, height, 0)])

    def _block(self, place: Any) -> Any:
        return self.terrain.palette.blocks[self.terrain.state_at(*_cell(place))]

    def _is_water(self, place: Point) -> bool:
        return self._block(place)["fluid"] == WATER

    def _named(self, cell: Cell, state: str = "") -> str:
        """Such as "stone at 4, 0, 7" and "an oak_fence at 4, 0, 7"."""
        if not self.terrain.has_column(cell.x, cell.z):
            return f"the edge of the terrain at {spelt(cell)}"
        block, name = self._block(cell), state + self.terrain.palette.states[self.terrain.state_at(*cell)].name
        is_stuff = block["cube"] or (block["fluid"] and not block["box_count"]) or name.endswith(("s", "snow", "fire"))
        return f"{'' if is_stuff else 'an ' if name[0] in 'aeiou' else 'a '}{name} at {spelt(cell)}"


def _cell(place: Any) -> Cell:
    return Cell(*(math.floor(axis + _HAIR) for axis in place))


def _cells(space: Space) -> Iterator[Cell]:
    spans = (range(math.floor(low + _HAIR), math.ceil(high - _HAIR)) for low, high in space.T.tolist())
    return map(Cell._make, itertools.product(*spans))

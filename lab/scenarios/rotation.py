"""Quarter turns about the line x = z = 0. They only swap and negate coordinates, so they are exact."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from ...app import Simulation
from ...components import Position, Rotation, Velocity
from ...ecs import InputError, World
from ...terrain import Cell, State, Terrain, mend, paste
from ...terrain.blocks.catalogue import BUILT_IN, JOINTS, Catalogue, split_state
from ...terrain.geometry import SIDES
from ...terrain.sections import SIDE

ROTATIONS = (0, 90, 180, 270)


@dataclass(frozen=True)
class Turn:
    """Clockwise from above, as yaw goes: 90 degrees takes north to east."""

    degrees: int

    def __post_init__(self) -> None:
        if self.degrees not in ROTATIONS:
            raise InputError(f"a rotation is 0, 90, 180 or 270, not {self.degrees}")

    @property
    def quarters(self) -> int:
        return self.degrees // 90

    @property
    def back(self) -> "Turn":
        return Turn(-self.degrees % 360)

    def point(self, point: Sequence[Any]) -> list[Any]:
        """A position or a velocity. Its coordinates may be arrays."""
        x, y, z = point
        for _ in range(self.quarters):
            x, z = 0 - z, x  # -z would give -0.0
        return [x, y, z]

    def cell(self, cell: Sequence[Any]) -> list[Any]:
        x, y, z = cell
        for _ in range(self.quarters):
            x, z = -1 - z, x
        return [x, y, z]

    def yaw(self, yaw: Any) -> Any:
        """From -180 up to 180."""
        return (np.float64(yaw) + self.degrees + 180) % 360 - 180

    def state(self, state: State) -> State:
        """A block with its facing, its arms, its axis or its rails turned."""
        allowed = state.family.properties | state.type.properties
        changes = {}
        for name, value in state.properties.items():
            words = [self._word(word) for word in value.split("_")]
            # Rails have one name for each pair of sides: there is "south_east" and no "east_south".
            changes[self._word(name)] = next(v for v in allowed[name] if sorted(v.split("_")) == sorted(words))
        return state.with_properties(**changes)

    def block(self, text: str, catalogue: Catalogue = BUILT_IN) -> str:
        """The same for a state string. What it leaves to be worked out, a door's half or a fence's arms, stays so."""
        state = catalogue.parse_state(text)
        properties = self.state(state).properties
        if state.joins_up:
            properties = {name: value for name, value in properties.items() if name not in JOINTS}
        if "half" not in split_state(text)[1]:
            properties.pop("half", None)
        return f"{state.name}[{','.join(map('='.join, properties.items()))}]"

    def _word(self, word: str) -> str:
        ring = SIDES if word in SIDES else ("x", "z") if word in ("x", "z") else (word,)
        return ring[(ring.index(word) + self.quarters) % len(ring)]

    def terrain(self, old: Terrain) -> Terrain:
        """A turned copy. It shares the palette, whose numbers entities and goals may already hold."""
        new = Terrain(self._corner(old.origin, old.size), np.abs(self.point(old.size)).tolist())
        new.palette = old.palette
        numbers = np.array(old.palette.numbers(map(self.state, old.palette.states)), np.uint16)
        for x in range(old.x0, old.x1, SIDE):
            low = (x, old.y0, old.z0)
            strip = numbers[old.read(low, (min(x + SIDE, old.x1), old.y1, old.z1))]
            paste(new, self._corner(low, strip.shape), np.rot90(strip, self.quarters, axes=(0, 2)))
        mend(new, new.origin, Cell(new.x1, new.y1, new.z1))
        return new

    def _corner(self, low: Sequence[int], size: Sequence[int]) -> list[int]:
        """The lowest corner of a box, once it is turned."""
        return np.minimum(self.point(low), self.point(np.add(low, size).tolist())).tolist()

    def simulation(self, sim: Simulation) -> None:
        """Turn a world that has not yet been stepped."""
        if self.degrees:
            sim.world.provide(self.terrain(sim.terrain))
            rows = sim.world.rows(Position)
            self._vectors(sim.world.storage.column(Position), rows)
            self.headings(sim.world, rows)

    def headings(self, world: World, rows: Any) -> None:
        """Turn the way that some entities face and move, and leave them where they are."""
        self._vectors(world.storage.column(Velocity), rows)
        for field in ("yaw", "head_yaw"):
            yaws = world.storage.column(Rotation)[field]
            yaws[rows] = self.yaw(yaws[rows])

    def _vectors(self, column: Any, rows: Any) -> None:
        column["x"][rows], _, column["z"][rows] = self.point([column[axis][rows].copy() for axis in "xyz"])

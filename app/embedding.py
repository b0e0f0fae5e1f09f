"""A simulation inside the user's own game, which has the clock, the blocks and the player."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ..components import TICKS_PER_SECOND, Position, Rotation
from ..ecs import Array, Array2, DeadEntityError, InputError, kernel
from ..ecs.declarations.fields import whole
from ..ecs.threading.locking import locked, world_lock
from ..systems import Body
from ..terrain import MAX_COORDINATE, TerrainPlan, editing
from ..terrain.build import Build
from .commands import Orders
from .poses import Places, Poses, take_places, take_poses
from .saves.inputs import logged
from .scene import make_scene

Names = Sequence[str | None] | Mapping[Any, str | None]

_ROUNDING = 1e-6  # ticks; sixty sixtieths of a second are a whole one
_MAX_ANGLE = 1e6


class Hosting(Orders):
    """The time between ticks is no part of the world: it is neither saved nor hashed."""

    _owed = 0.0  # the part of a tick that `advance` has been given and has not run
    _earlier: tuple[int, Places] | None = None  # the tick that `advance` last reached, and the places before it

    @classmethod
    def from_blocks(
        cls,
        blocks: ArrayLike,
        palette: Names,
        origin: Sequence[int] = (0, 0, 0),
        seed: int | None = None,
        threads: int = 1,
        mobs: str | Path | None = None,
        **keys: Any,
    ) -> Self:
        """Start on an array that is indexed x, y, z. `palette` names the block for each number in it.

        `mobs` is a folder of mob definitions. The other keys are a scene's, such as `time` and `difficulty`.
        """
        build = Build(blocks, palette, _corner(origin))
        terrain = {"kind": "void", "origin": build.origin, "size": list(build.blocks.shape)}
        scene = make_scene({**keys, "terrain": terrain}, "scene", "scene", [Path(mobs)] if mobs else [])
        return cls(
            replace(scene, table=scene.table.model_copy(update={"terrain": TerrainPlan.of(build)})), seed, threads
        )

    # Blocks

    @logged
    def set_blocks(self, corner: Sequence[int], blocks: ArrayLike, palette: Names) -> None:
        """Set a box of cells from its lowest corner. A number whose name is None leaves its cell as it is."""
        if isinstance(palette, Mapping):  # A recording keeps its numbers as text.
            palette = {int(n) if isinstance(n, str) and n.isdecimal() else n: name for n, name in palette.items()}
        low, high = editing.place_array(self.terrain, corner, blocks, palette)
        editing.mend(self.terrain, low, high)
        self._wake(low, high)

    def block_name(self, state: int, properties: bool = False) -> str:
        """The block that a number stands for, in `BlockChanged` or from `terrain.read`."""
        states = self.terrain.palette.states
        if not 0 <= state < len(states):
            raise InputError(f"this terrain has no block with the number {state}")
        return str(states[state]) if properties else states[state].name

    # Entities

    def spawn_many(self, mob: str, count: int, external: bool = False, **keys: Any) -> list[int]:
        """Make several entities. Without `at`, they are scattered over the surface. `external` ones are for `move`."""
        if external:
            keys["components"] = {**keys.get("components", {}), "External": {}}
        return super().spawn_many(mob, count, **keys)

    @logged
    def move(
        self, entities: ArrayLike, to: ArrayLike, yaw: ArrayLike | None = None, pitch: ArrayLike | None = None
    ) -> None:
        """Put one entity somewhere, or many: an array of ids, one of points, and an angle for all or for each."""
        ids = np.atleast_1d(entities)
        if ids.ndim != 1 or (ids.size and ids.dtype.kind not in "iu"):
            raise InputError(f"entities are one id or a list of them, not {ids.dtype} of shape {ids.shape}")
        if not ids.size:
            return
        places, angles = _numbers(to, "a position", MAX_COORDINATE, len(ids), 3), np.full((len(ids), 2), math.nan)
        for column, (name, given) in enumerate({"yaw": yaw, "pitch": pitch}.items()):
            if given is not None:
                angles[:, column] = _numbers(given, name, _MAX_ANGLE, len(ids))
        self.world.sync()
        if (missing := _put(self.world.view(Body), ids, places, angles)) >= 0:
            raise DeadEntityError(int(ids[missing]))

    # Time

    def advance(self, seconds: float, most_ticks: int | None = None) -> int:
        """Let time pass, and run the ticks that fall due. Returns how many. Time beyond `most_ticks` is dropped."""
        if not 0 <= seconds < math.inf or (most_ticks is not None and most_ticks < 1):
            raise InputError(f"seconds must be finite and 0 or more, and most_ticks 1 or more: {seconds}, {most_ticks}")
        owed = self._owed + float(seconds) * TICKS_PER_SECOND
        due = math.floor(owed + _ROUNDING)
        self._owed, ticks = owed - due, min(due, most_ticks or due)
        if ticks:
            self.step(ticks - 1)
            with world_lock:
                places = take_places(self.world)
                self.step()
                self._earlier = (self.tick, places)
        return ticks

    @property
    def blend(self) -> float:
        """How far to draw things from the last tick but one to the last: from 0 to 1. After `step`, it is 1."""
        return max(self._owed, 0.0) if self._earlier and self._earlier[0] == self.tick else 1.0

    @locked
    def poses(self) -> Poses:
        """Every entity as it is to be drawn now, as arrays."""
        return take_poses(self.world, self._earlier[1] if self._earlier else None, self.blend)


def _corner(origin: Any) -> list[int]:
    try:
        x, y, z = map(whole, origin)
    except (TypeError, ValueError):
        raise InputError(f"an origin is three whole numbers, not {origin!r}") from None
    return [x, y, z]


def _numbers(given: Any, what: str, limit: float, *shape: int) -> NDArray[np.float64]:
    try:
        numbers = np.asarray(given, float)
        if numbers.shape not in (shape, shape[1:]):
            raise ValueError
    except (TypeError, ValueError):
        one = "three numbers" if shape[1:] else "a number"
        raise InputError(f"{what} is {one}, or an array of shape {shape} with one for each entity") from None
    if not np.abs(numbers).max() <= limit:
        raise InputError(f"{what} must be finite and within {limit:,.0f} of 0")
    return numbers if numbers.shape == shape else np.full(shape, numbers)


@kernel
def _put(bodies: Body, ids: Array[np.int64], places: Array2[np.float64], angles: Array2[np.float64]) -> int:
    """Returns -1, or the index of an id that has no place in the world, and then moves none. NaN keeps an angle."""
    for index in range(len(ids)):
        body = bodies.find(ids[index])
        if not (body.exists and body.has(Position) and body.has(Rotation)):
            return index
    for index in range(len(ids)):
        body = bodies.find(ids[index])
        body.position.x, body.position.y, body.position.z = places[index, 0], places[index, 1], places[index, 2]
        if not math.isnan(angles[index, 0]):
            body.rotation.yaw = body.rotation.head_yaw = (angles[index, 0] + 180) % 360 - 180
        if not math.isnan(angles[index, 1]):
            body.rotation.pitch = angles[index, 1]
    return -1

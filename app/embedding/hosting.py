"""Takes the blocks, the moves and the passing time of the user's own game."""

import math
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ...components import TICKS_PER_SECOND, Position, Rotation
from ...ecs import Array, Array2, DeadEntityError, InputError, World, kernel
from ...ecs.declarations.fields import whole
from ...systems.api.body import Body
from ...terrain import MAX_COORDINATE, TerrainPlan
from ...terrain.build import Build
from ..orders.blocks import BlockNames
from ..scene import Scene, make_scene
from .poses import Places, Poses, take_places, take_poses

_ROUNDING = 1e-6  # ticks; sixty sixtieths of a second are a whole one
_MAX_ANGLE = 1e6


class FrameClock:
    """The time between ticks. It is no part of the world: it is neither saved nor hashed."""

    def __init__(self, world: World) -> None:
        self._world = world
        self._owed = 0.0  # the part of a tick that `advance` has been given and has not run
        self._earlier: tuple[int, Places] | None = None  # the tick that it last reached, and the places before that

    def advance(self, step: Callable[[int], None], seconds: float, most_ticks: int | None) -> int:
        if not 0 <= seconds < math.inf or (most_ticks is not None and most_ticks < 1):
            raise InputError(f"seconds must be finite and 0 or more, and most_ticks 1 or more: {seconds}, {most_ticks}")
        owed = self._owed + float(seconds) * TICKS_PER_SECOND
        due = math.floor(owed + _ROUNDING)
        self._owed, ticks = owed - due, min(due, most_ticks or due)
        if ticks:
            step(ticks - 1)
            with self._world.lock:
                places = take_places(self._world)
                step(1)
                self._earlier = (self._world.clock.tick, places)
        return ticks

    @property
    def blend(self) -> float:
        return max(self._owed, 0.0) if self._earlier and self._earlier[0] == self._world.clock.tick else 1.0

    def poses(self) -> Poses:
        return take_poses(self._world, self._earlier[1] if self._earlier else None, self.blend)


def scene_of_blocks(
    blocks: ArrayLike, palette: BlockNames, origin: Sequence[int], mobs: str | Path | None, keys: dict[str, Any]
) -> Scene:
    build = Build(blocks, palette, _corner(origin))
    terrain = {"kind": "void", "origin": build.origin, "size": list(build.blocks.shape)}
    scene = make_scene({**keys, "terrain": terrain}, "scene", "scene", [Path(mobs)] if mobs else [])
    return replace(scene, table=scene.table.model_copy(update={"terrain": TerrainPlan.of(build)}))


def move(world: World, entities: ArrayLike, to: ArrayLike, yaw: ArrayLike | None, pitch: ArrayLike | None) -> None:
    ids = np.atleast_1d(entities)
    if ids.ndim != 1 or (ids.size and ids.dtype.kind not in "iu"):
        raise InputError(f"entities are one id or a list of them, not {ids.dtype} of shape {ids.shape}")
    if not ids.size:
        return
    places, angles = _numbers(to, "a position", MAX_COORDINATE, len(ids), 3), np.full((len(ids), 2), math.nan)
    for column, (name, given) in enumerate({"yaw": yaw, "pitch": pitch}.items()):
        if given is not None:
            angles[:, column] = _numbers(given, name, _MAX_ANGLE, len(ids))
    world.sync()
    if (missing := _put(world.view(Body), ids, places, angles)) >= 0:
        raise DeadEntityError(int(ids[missing]))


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

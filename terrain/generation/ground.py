"""Where the ground round a build belongs, when nobody has said."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..blocks.catalogue import Catalogue
from ..build import Build
from ..geometry import SIDE_X, SIDE_Z, SIDES

_DOORS_TRIED = 64  # the lowest


class _Doorstep(NamedTuple):
    """Where a straight walk out of a door runs out of blocks to stand on."""

    feet: int
    floor: int | None  # the block underfoot
    length: int  # how far it is from the door
    under_door: NDArray[Any]


def ground_level(build: Build, catalogue: Catalogue) -> int:
    """How many layers of a build belong underground.

    As many as reach the top of its own soil along most of its rim. If that would bury the lowest way out through a
    door, or leave it more than a step up a sheer foundation, the ground moves to meet it.
    """
    bottom = build.occupied(catalogue)[0][1]
    blocks = build.blocks[:, bottom:]
    soil = build.lookup(catalogue, lambda state: "soil" in state.type.tags)
    firm = build.lookup(catalogue, lambda state: max((box.y1 for box in state.boxes), default=0) >= 0.5)
    # Eaves, or a margin of air, make the box wider than what the build stands on.
    base = _rim(blocks, ~build.lookup(catalogue, lambda state: "air" in state.type.tags)[blocks[:, 0]])
    level = max(_soil_top(soil[columns]) for columns in (base, _rim(blocks, np.ones(blocks.shape[::2], bool))))
    # A way out that runs far under the soil is a mine, and one that is in the rim is the door of a hut of soil.
    doorsteps = (step for step in _doorsteps(build, blocks, firm, catalogue) if step.feet >= level or step.length <= 1)
    if step := min(doorsteps, key=lambda step: step.feet, default=None):
        if step.feet < level:
            level = step.feet
        elif firm[base[:, level : max(step.feet - 1, 0)]].all() and firm[step.under_door].all():
            level = max(level, step.feet - (step.floor is None or not soil[step.floor]))
    return bottom + level


def outside_cells(build: Build, catalogue: Catalogue, layers: int) -> NDArray[np.bool_]:
    """In the lowest layers, the air that lies round and under a build, where ground belongs, and is not a cellar."""
    air = build.lookup(catalogue, lambda state: "air" in state.type.tags)[build.blocks[:, :layers]]
    from_a_side = np.zeros_like(air)
    for axis in (0, 2):
        from_a_side |= np.logical_and.accumulate(air, axis)
        from_a_side |= np.flip(np.logical_and.accumulate(np.flip(air, axis), axis), axis)
    return from_a_side & np.logical_and.accumulate(air, 1)


def _rim(blocks: NDArray[Any], footprint: NDArray[np.bool_]) -> NDArray[Any]:
    """The first and last column of a footprint in each of its rows, along x and along z."""
    (width, depth), x, z = footprint.shape, np.flatnonzero(footprint.any(1)), np.flatnonzero(footprint.any(0))
    xs = x, x, footprint[:, z].argmax(0), width - 1 - footprint[::-1, z].argmax(0)
    zs = footprint[x].argmax(1), depth - 1 - footprint[x, ::-1].argmax(1), z, z
    return blocks[np.concatenate(xs), :, np.concatenate(zs)]


def _soil_top(columns: NDArray[np.bool_]) -> int:
    tops = np.sort((columns * np.arange(1, columns.shape[1] + 1)).max(axis=1))
    return int(tops[len(tops) // 2]) if len(tops) else 0


def _doorsteps(
    build: Build, blocks: NDArray[Any], firm: NDArray[np.bool_], catalogue: Catalogue
) -> Iterator[_Doorstep]:
    is_door = build.lookup(catalogue, lambda s: "door" in s.type.tags and s.properties.get("half") == "lower")
    passable = ~firm | build.lookup(catalogue, lambda state: bool({"door", "gate", "climbable"} & {*state.type.tags}))
    ladder = build.lookup(catalogue, lambda state: "climbable" in state.type.tags)
    for y, x, z in np.argwhere(is_door[blocks].transpose(1, 0, 2))[:_DOORS_TRIED].tolist():
        facing = catalogue.parse_state(build.names[int(blocks[x, y, z])] or "air").properties.get("facing")
        for side in (SIDES.index(facing), SIDES.index(facing) - 2) if facing in SIDES else ():
            if step := _walk_out(blocks, passable, ladder, (x, y, z), side):
                yield step


def _walk_out(
    blocks: NDArray[Any], passable: NDArray[np.bool_], ladder: NDArray[np.bool_], door: tuple[int, int, int], side: int
) -> _Doorstep | None:
    """None if a wall stops the walk."""
    x, y, z = door
    under_door, length = blocks[x, :y, z], 0
    floor = int(under_door[-1]) if y else None
    while 0 <= (x := x + SIDE_X[side]) < blocks.shape[0] and 0 <= (z := z + SIDE_Z[side]) < blocks.shape[2]:
        column = blocks[x, :, z]
        free = passable[column]
        y += not free[y : y + 1].all()
        if not free[y : y + 2].all():
            return None
        below = np.flatnonzero(~free[:y])
        rungs = np.flatnonzero(ladder[column[:y]])
        if len(below):
            y, floor, length = int(below[-1]) + 1, int(column[below[-1]]), length + 1
        elif len(rungs) or not y:  # It may be indoors yet, in a hut with no floor.
            y, floor = int(rungs[0]) if len(rungs) else 0, None
        else:
            break
    return _Doorstep(y, floor, length, under_door)

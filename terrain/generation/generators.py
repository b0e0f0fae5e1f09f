"""The four kinds of generated terrain."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..blocks.catalogue import Catalogue
from ..blocks.palette import AIR
from ..editing import paste
from ..sections import SIDE
from ..voxels import Terrain
from .plan import TerrainPlan, lay_out

_WATER_DEPTH = 2  # how far lakes lie below level ground
_TREE_SPACING = 7


def generate(plan: TerrainPlan, seed: int, catalogue: Catalogue | None = None) -> Terrain:
    """A terrain that is a pure function of its plan and seed. `mend` must follow, after any further edits."""
    terrain = Terrain(plan.corner, plan.size, plan.catalogue(catalogue))
    if plan.build:
        lay_out(terrain, plan)
    elif plan.kind != "void":
        land = _Generator(plan, terrain, seed)
        for x in range(terrain.x0, terrain.x1, SIDE):
            paste(terrain, (x, terrain.y0, terrain.z0), land.strip(x - terrain.x0))
    return terrain


class _Generator:
    """Heights are of the first cell above the ground, counted from the bottom of the terrain."""

    def __init__(self, plan: TerrainPlan, terrain: Terrain, seed: int) -> None:
        self.terrain, self.wild, self.seed = terrain, plan.kind == "wilds", seed % 2**63
        self.width, self.height, self.depth = plan.size
        self.level = -terrain.y0 if terrain.y0 < 0 <= terrain.y1 else max(self.height // 3, 1)
        x, z = np.arange(terrain.x0, terrain.x1), np.arange(terrain.z0, terrain.z1)
        radius = np.hypot(x[:, None] + 0.5, z[None, :] + 0.5, dtype=np.float32)
        self.wildness = np.clip((radius - plan.clearing) / 20, 0, 1) if plan.clearing else np.ones_like(radius)
        # No sum of slopes here is steeper than 1, so hills can be walked everywhere.
        relief = 0.0 if plan.kind == "flat" else self._noise(1, 40) * 7 + self._noise(2, 14) * 1.2
        if self.wild:
            relief = relief + np.maximum(self._noise(3, 26), 0) ** 2 * 12
        self.ground = np.clip(np.rint(self.level + relief * self.wildness), 1, max(self.height - 3, self.level))
        self.ground = self.ground.astype(np.int16)
        self.trees = self._plant_trees() if self.wild else []

    def _noise(self, stream: int, period: int) -> NDArray[Any]:
        return smooth_noise(np.random.default_rng([self.seed, stream]), (self.width, self.depth), (period, period))

    def _number(self, block: str) -> np.uint16:
        return np.uint16(self.terrain.palette.number(block))

    def strip(self, start: int) -> NDArray[np.uint16]:
        """The blocks of one row of chunks."""
        ground = self.ground[start : start + SIDE, None, :]
        y = np.arange(self.height, dtype=np.int16)[None, :, None]
        layers = np.array([AIR, *map(self._number, ["grass_block", "dirt", "dirt", "dirt", "stone"])], np.uint16)
        blocks = layers[np.clip(ground - y, 0, len(layers) - 1)]
        if self.wild:
            self._make_wild(blocks, start, ground, y)
        return blocks

    def _make_wild(self, blocks: NDArray[np.uint16], start: int, ground: NDArray[Any], y: NDArray[Any]) -> None:
        shore, rows = self.level - _WATER_DEPTH, slice(start, start + SIDE)
        wild = self.wildness[rows, None, :] > 0.1
        blocks[(ground <= shore) & (y < ground) & (y >= ground - 3)] = self._number("sand")
        blocks[(y >= ground) & (y < shore)] = self._number("water")
        # Tunnels run where two fields of noise both pass through zero. They keep clear of lakes.
        size, periods = (self.width, self.height, self.depth), (22, 12, 22)
        first, second = (smooth_noise(np.random.default_rng([self.seed, n]), size, periods, rows) for n in (4, 5))
        roof = np.where(ground > shore + 4, ground, ground - 6)
        blocks[(np.hypot(first, second) < 0.11) & (y > 0) & (y < roof) & wild] = AIR
        luck = np.random.default_rng([self.seed, 6, start]).random(ground.shape)
        on_grass = np.zeros(blocks.shape, bool)
        on_grass[:, 1:] = blocks[:, :-1] == self._number("grass_block")
        for plant, share in (("short_grass", 0.09), ("dandelion", 0.016), ("poppy", 0.008)):
            blocks[on_grass & wild & (luck < share)] = self._number(plant)
        for x, z, height, wood in self.trees:
            if start - 2 <= x < start + SIDE + 2:
                self._grow(blocks, x - start, int(self.ground[x, z]), z, height, wood)

    def _plant_trees(self) -> list[tuple[int, int, int, str]]:
        random, forest = np.random.default_rng([self.seed, 7]), self._noise(8, 30)
        plots = np.mgrid[2 : self.width - 6 : _TREE_SPACING, 2 : self.depth - 6 : _TREE_SPACING].reshape(2, -1)
        x, z = plots + random.integers(0, 4, plots.shape)
        heights, birch = random.integers(4, 7, len(x)), random.random(len(x)) < 0.25
        dry = (self.ground[x, z] > self.level - _WATER_DEPTH) & (self.ground[x, z] + heights + 2 < self.height)
        chosen = dry & (self.wildness[x, z] > 0.15) & (random.random(len(x)) < 0.45 + forest[x, z] * 0.7)
        return [(int(x[n]), int(z[n]), int(heights[n]), "birch" if birch[n] else "oak") for n in np.flatnonzero(chosen)]

    def _grow(self, blocks: NDArray[np.uint16], x: int, y: int, z: int, height: int, wood: str) -> None:
        for rise, radius in ((-2, 2.5), (-1, 2.5), (0, 1.5), (1, 1.0)):
            layer = blocks[:, y + height + rise, z - 2 : z + 3]
            crown = np.hypot(np.arange(len(blocks))[:, None] - x, np.arange(-2, 3)) <= radius
            layer[crown & (layer == AIR)] = self._number(f"{wood}_leaves")
        if 0 <= x < len(blocks):
            blocks[x, y - 1, z] = self._number("dirt")
            blocks[x, y : y + height + 1, z] = self._number(f"{wood}_log")


def smooth_noise(
    random: np.random.Generator, size: Sequence[int], periods: Sequence[int], rows: slice = slice(None)
) -> NDArray[np.float32]:
    """Values from -1 to 1 that change gently over about one period. `rows` picks a part of the first axis."""
    knots = [length // period + 2 for length, period in zip(size, periods, strict=True)]
    values: Any = random.random(knots, np.float32) * 2 - 1
    for axis, (length, period) in enumerate(zip(size, periods, strict=True)):
        knot, offset = np.divmod(np.arange(length)[rows if axis == 0 else slice(None)], period)
        t = (offset / period).astype(np.float32).reshape([-1] + [1] * (len(size) - axis - 1))
        before, after = values.take(knot, axis), values.take(knot + 1, axis)
        values = before + (after - before) * (t * t * (3 - 2 * t))
    return values

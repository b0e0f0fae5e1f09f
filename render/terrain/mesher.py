"""Turns one chunk of terrain into vertices, with smooth light and ambient occlusion."""

from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from ...terrain import DOWN, Terrain
from ...terrain.sections import SIDE
from ...terrain.voxels import FULL_LIGHT
from ..backend.quads import NORMALS
from .blocks import BlockLooks, DrawPass

Chunk: TypeAlias = tuple[int, int]
Mesh: TypeAlias = dict[DrawPass, NDArray[Any]]

# Positions count from the terrain's origin, so that 32 bits are enough however far out it lies.
VERTEX = np.dtype([("vertex", "f4", 3), ("uv", "f4", 3), ("shade", "u1", 4)])  # sky, lamp, openness, finish
_INNER = (slice(1, -1),) * 3


def mesh_chunk(terrain: Terrain, looks: BlockLooks, chunk: Chunk) -> Mesh:
    """Four vertices a quad, for each group that the chunk shows."""
    start = np.array([chunk[0] * SIDE, 0, chunk[1] * SIDE])
    stop = np.minimum(start + (SIDE, terrain.size.y, SIDE), terrain.size)
    low, high = (start - 1 + terrain.origin).tolist(), (stop + 1 + terrain.origin).tolist()
    states = terrain.read(low, high)
    solid = looks.solid[states]
    # Most terrains have a closed floor. One quad then stands for the whole underside of a chunk.
    floored = solid[1:-1, 1, 1:-1].all()
    strides = np.array(states.strides) // states.itemsize
    cells, facets = _visible_facets(looks, states, solid, strides, floored)
    if floored:
        cells, facets = np.append(cells, strides.sum()), np.append(facets, _underside(looks, states, stop - start))

    vertices = np.empty((len(cells), 4), VERTEX)
    around = cells[:, None, None] + facets["samples"] @ strides
    corners = facets["corners"]
    if (wet := facets["fluid"]).any():
        corners[wet, :, 1] *= _fluid_heights(looks, states, cells[wet], corners[wet], strides)
    vertices["vertex"] = corners + (np.stack(np.unravel_index(cells, states.shape), 1) + start - 1)[:, None]
    vertices["uv"] = facets["uv"]
    light = (facets["weights"][:, :, None] @ _open_light(terrain, low, high, solid).take(around, 0))[:, :, 0]
    vertices["shade"][..., :2] = light[..., :2] / np.maximum(light[..., 2:], 1e-3) * (255 / FULL_LIGHT) + 0.4
    vertices["shade"][..., 2] = light[..., 2] * 255 + 0.4
    vertices["shade"][..., 3] = facets["finish"][:, None]

    # Split each quad along its brighter diagonal, or a dark corner would smear across it.
    openness = light[..., 2]
    flipped = openness[:, 0] + openness[:, 2] < openness[:, 1] + openness[:, 3]
    vertices[flipped] = np.roll(vertices[flipped], 1, 1)
    return {DrawPass(group): vertices[facets["group"] == group].ravel() for group in np.unique(facets["group"])}


def _visible_facets(
    looks: BlockLooks, states: NDArray[Any], solid: NDArray[Any], strides: NDArray[Any], floored: bool
) -> tuple[NDArray[Any], NDArray[Any]]:
    """The facets that no neighbour hides, and the cell of each as a flat index."""
    hides = looks.hides[states]
    if floored:
        hides[:, 0] = np.iinfo(hides.dtype).max
    drawn = np.zeros(states.shape, bool)
    drawn[_INNER] = looks.counts[states[_INNER]] > 0
    cells = np.flatnonzero(drawn)
    cells = cells[~solid.take(cells + (NORMALS @ strides)[:, None]).all(0)]
    counts = looks.counts[states.take(cells)]
    numbers = np.repeat(looks.firsts[states.take(cells)] - np.cumsum(counts) + counts, counts) + np.arange(counts.sum())
    cells = np.repeat(cells, counts)
    neighbours = cells + (looks.facets["toward"] @ strides)[numbers]
    shown = hides.take(neighbours) & looks.facets["hidden_by"][numbers] == 0
    shown &= ~looks.facets["seam"][numbers] | (states.take(neighbours) != states.take(cells))
    return cells[shown], looks.facets.take(numbers[shown])


def _underside(looks: BlockLooks, states: NDArray[Any], size: NDArray[Any]) -> NDArray[Any]:
    facet = looks.facets[[looks.firsts[states[1, 1, 1]] + DOWN]]
    facet["corners"] = np.array([(0, 0, 1), (0, 0, 0), (1, 0, 0), (1, 0, 1)]) * size
    facet["uv"][..., :2] = facet["corners"][..., ::2]
    facet["samples"], facet["finish"], facet["group"] = NORMALS[DOWN], DOWN, DrawPass.DOWN
    return facet


def _open_light(terrain: Terrain, low: list[int], high: list[int], solid: NDArray[Any]) -> NDArray[np.float32]:
    """Sky light, block light and 1 for each open cell; zeros for each solid one."""
    sky, lamp = terrain.read_light(low, high)
    # The cut sides of the world stand in daylight that fades with depth.
    x, z = np.arange(low[0], high[0]), np.arange(low[2], high[2])
    beyond = ((x < terrain.x0) | (x >= terrain.x1))[:, None, None] | ((z < terrain.z0) | (z >= terrain.z1))
    daylight = np.minimum(FULL_LIGHT - 2 + np.arange(high[1] - low[1], dtype=np.float32) / 6, FULL_LIGHT)
    sky = np.where(beyond, daylight[:, None], sky)
    sky[:, 0] = daylight[0]
    return np.stack([sky * ~solid, lamp * ~solid, ~solid], -1, dtype=np.float32).reshape(-1, 3)


def _fluid_heights(
    looks: BlockLooks, states: NDArray[Any], cells: NDArray[Any], corners: NDArray[Any], strides: NDArray[Any]
) -> NDArray[Any]:
    """How high a fluid stands at each corner: the mean of the four cells that meet there, so that it slopes."""
    x, z = ((corners[..., axis, None] * 2 - 1).astype(int) * strides[axis] for axis in (0, 2))
    around = cells[:, None, None] + x * (0, 1, 0, 1) + z * (0, 0, 1, 1)
    fluid = looks.fluid[states.take(cells)][:, None, None]
    same = looks.fluid[states.take(around)] == fluid
    covered = same & (looks.fluid[states.take(around + strides[1])] == fluid)
    return np.where(covered.any(2), 1, (looks.depth[states.take(around)] * same).sum(2) / same.sum(2))

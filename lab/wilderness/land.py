"""Generates the wilderness: wild terrain in winter, with a trail cut through it and the sites set into it."""

import functools
import hashlib
import itertools
import math
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ...terrain import AIR, Cell, State, Terrain, TerrainPlan, editing, generate
from ...terrain.generation.generators import smooth_noise
from .sites import CIRCUIT, SITES, TrailPoint, Zone

ORIGIN, SIZE = Cell(-64, -20, -64), Cell(128, 52, 128)
BEYOND = Cell(*np.add(ORIGIN, SIZE).tolist())

_GRADE = 0.5  # the steepest that the trail climbs
_BANK = 0.8  # and the ground beside it, where that had to be cut or filled
_HALF_WIDTH = 1.6
_WOBBLE = 2  # how far a seed moves the circuit's bends
_LEG = 7  # the most blocks between waypoints on the trail
_X, _Z = np.mgrid[ORIGIN.x : BEYOND.x, ORIGIN.z : BEYOND.z]
_Y = np.arange(ORIGIN.y, BEYOND.y)[None, :, None]


@dataclass(frozen=True)
class Land:
    """One seed's wilderness, as it is before any run."""

    blocks: NDArray[np.uint16]  # indexed x, y, z
    states: list[State]
    fingerprint: str
    origins: dict[str, Cell]  # of the sites
    bends: list[tuple[int, int]]  # x and z of each entry of the circuit
    heights: NDArray[Any]  # of feet on the trail

    def restore(self, terrain: Terrain) -> None:
        editing.paste(terrain, ORIGIN, np.array(terrain.palette.numbers(self.states), np.uint16)[self.blocks])
        editing.mend(terrain, ORIGIN, BEYOND)
        if (found := fingerprint(terrain)) != self.fingerprint:
            raise RuntimeError(f"the terrain has drifted: its fingerprint is {found}, not {self.fingerprint}")

    def state(self, cell: tuple[int, int, int]) -> State:
        return self.states[self.blocks[tuple(np.subtract(cell, ORIGIN))]]

    def trail(self, start: tuple[int, int], end: tuple[int, int]) -> list[TrailPoint]:
        """The waypoints between two columns, without either."""
        legs = math.ceil(math.dist(start, end) / _LEG)
        return [self.stop(x, z) for x, z in np.linspace(start, end, legs + 1)[1:-1].round().astype(int).tolist()]

    def stop(self, x: int, z: int) -> TrailPoint:
        return TrailPoint(x, int(self.heights[x - ORIGIN.x, z - ORIGIN.z]), z)


def fingerprint(terrain: Terrain) -> str:
    """A hash of every block, whatever numbers the palette has given them."""
    blocks, names = terrain.read(ORIGIN, BEYOND), np.array([str(state) for state in terrain.palette.states])
    used = np.unique(names[np.flatnonzero(np.bincount(blocks.ravel()))])
    ranks = np.searchsorted(used, names).astype("<u2")
    return hashlib.sha256("\n".join(used).encode() + ranks[blocks].tobytes()).hexdigest()


@functools.lru_cache(maxsize=8)
def prepare(seed: int) -> Land:
    terrain = generate(TerrainPlan(kind="wilds", origin=list(ORIGIN), size=list(SIZE)), seed)
    random = np.random.default_rng([seed % 2**63, 100])
    bends = [
        (SITES[entry].x, SITES[entry].z)
        if isinstance(entry, str)
        else tuple((entry[:2] + random.integers(-_WOBBLE, _WOBBLE + 1, 2)).tolist())
        for entry in CIRCUIT
    ]
    works = _Earthworks(terrain, random)
    pads = {name: _distance_to_pad(site.pad.moved(site.x, 0, site.z)) for name, site in SITES.items()}
    heights, levels = _graded(works.ground, pads)
    from_trail = _distance_to_trail(bends)
    clearance = np.minimum.reduce([np.maximum(from_trail - _HALF_WIDTH, 0), *pads.values()])
    works.freeze()
    works.level(heights, clearance)
    works.bury(from_trail <= _HALF_WIDTH, clearance, np.minimum.reduce(list(pads.values())))
    editing.paste(terrain, ORIGIN, works.blocks)
    origins = {name: Cell(site.x, levels[name], site.z) for name, site in SITES.items()}
    for name, site in SITES.items():
        for zone, block in site.fills:
            box = zone.moved(*origins[name])
            editing.place(terrain, box[:3], box[3:], block)
    editing.mend(terrain, ORIGIN, BEYOND)
    blocks = terrain.read(ORIGIN, BEYOND)
    return Land(blocks, list(terrain.palette.states), fingerprint(terrain), origins, bends, heights)


def _distance_to_pad(pad: Zone) -> NDArray[Any]:
    return abs(_X - np.clip(_X, pad.x0, pad.x1)) + abs(_Z - np.clip(_Z, pad.z0, pad.z1))


def _distance_to_trail(bends: list[Any]) -> NDArray[Any]:
    line, branches = [], []
    for entry, bend in zip(CIRCUIT, bends, strict=True):
        site = SITES.get(entry if isinstance(entry, str) else entry[2])
        ends = [(site.x + stop.x, site.z + stop.z) for stop in (site.walk[0], site.walk[-1])] if site else []
        line += ends if isinstance(entry, str) else [bend]
        branches += [(bend, ends[0])] if ends and not isinstance(entry, str) else []
    distances = []
    for (x0, z0), (x1, z1) in [*itertools.pairwise([*line, line[0]]), *branches]:
        along = np.clip(((_X - x0) * (x1 - x0) + (_Z - z0) * (z1 - z0)) / ((x1 - x0) ** 2 + (z1 - z0) ** 2), 0, 1)
        distances.append(np.hypot(_X - x0 - along * (x1 - x0), _Z - z0 - along * (z1 - z0)))
    return np.minimum.reduce(distances)


def _graded(ground: NDArray[Any], pads: dict[str, NDArray[Any]]) -> tuple[NDArray[Any], dict[str, int]]:
    """Heights that follow the ground, are nowhere steeper than `_GRADE`, and are level on each pad."""
    heights = np.lib.stride_tricks.sliding_window_view(np.pad(ground, 2, "edge"), (5, 5)).mean(axis=(2, 3))
    for _ in range(4):  # Cut down whatever is too steep, from each side in turn.
        ramp = _GRADE * np.arange(len(heights))[:, None]
        heights = np.rot90(np.minimum.accumulate(heights - ramp) + ramp)
    floor, ceiling, levels = np.full(ground.shape, -math.inf), np.full(ground.shape, math.inf), {}
    for name, distance in pads.items():
        on = distance == 0
        level = int(np.clip(round(heights[on].mean()), floor[on].max(), ceiling[on].min()))
        levels[name], leeway = level, np.floor(_GRADE * distance)
        floor, ceiling = np.maximum(floor, level - leeway), np.minimum(ceiling, level + leeway)
    return np.clip(np.floor(heights + 0.5), floor, ceiling).astype(int), levels


class _Earthworks:
    """The blocks of a terrain as one array, and the y of feet on its ground or its lakes."""

    def __init__(self, terrain: Terrain, random: np.random.Generator) -> None:
        self.palette, self.random, self.blocks = terrain.palette, random, terrain.read(ORIGIN, BEYOND)
        earth = self._is("grass_block", "dirt", "stone", "sand", "water")
        self.ground = np.where(earth, _Y + 1, ORIGIN.y).max(axis=1)

    def _is(self, *endings: str) -> NDArray[np.bool_]:
        return np.array([state.name.endswith(endings) for state in self.palette.states])[self.blocks]

    def _put(self, where: NDArray[Any], block: str) -> None:
        self.blocks[np.broadcast_to(where, self.blocks.shape)] = self.palette.number(block)

    def _noise(self, period: int) -> NDArray[Any]:
        return smooth_noise(self.random, self.ground.shape, (period, period))

    def freeze(self) -> None:
        self._put(self._is("water"), "ice")
        self._put(self._is("short_grass", "dandelion", "poppy"), "air")

    def level(self, heights: NDArray[Any], clearance: NDArray[Any]) -> None:
        """Cut and fill the trail and the pads, with banks that can be climbed, and fell the trees in the way."""
        leeway = np.floor(_BANK * clearance + 0.5)
        ground = np.clip(self.ground, heights - leeway, heights + leeway).astype(int)
        dug, top = ((ground != self.ground) | (clearance < 1))[:, None], ground[:, None]
        self._put(dug & (top <= _Y), "air")
        self._put(dug & (top > _Y) & (top - 4 <= _Y), "dirt")
        self._put(dug & (top - 4 > _Y) & (self.ground[:, None] <= _Y), "stone")
        self._put(dug & (top - 1 == _Y), "grass_block")
        trunks = np.lib.stride_tricks.sliding_window_view(np.pad(self._is("_log").any(axis=1), 2), (5, 5))
        self._put(self._is("_leaves") & (trunks.sum(axis=(2, 3)) == 0)[:, None], "air")
        self.ground = ground

    def bury(self, trail: NDArray[Any], clearance: NDArray[Any], from_pads: NDArray[Any]) -> None:
        """Snow lies in drifts, over the trail too. Ice settles in the hollows, and crystals push up off the trail."""
        top, wild = self.ground[:, None], (clearance > 2)[:, None]
        turf = self._is("grass_block", "sand") & (top - 1 == _Y)
        self._put(turf, "snow_block")
        self._put(turf & wild & (top < -1), "blue_ice")
        self._put((top - 1 == _Y) & trail[:, None], "dirt")
        crystals = np.where(self.random.random(top.shape) < 0.006, self.random.integers(1, 4, top.shape), 0)
        self._put(wild & (top <= _Y) & (top + crystals > _Y) & (self.blocks == AIR), "obsidian")
        # On the trail no drift is deep enough to make a step too high.
        layers = np.minimum(np.rint(1.5 + 6 * self._noise(9)), np.minimum(3 + clearance, from_pads))[:, None]
        bare = (top == _Y) & (self.blocks == AIR) & np.roll(self._is("snow_block", "dirt"), 1, axis=1)
        for depth in range(1, 9):
            self._put(bare & (layers == depth), f"snow[layers={depth}]")

"""The patterns from which textures are generated. Each gives 16 by 16 RGBA pixels, top row first."""

import zlib
from collections.abc import Callable
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from ...ecs import unknown

SIDE = 16
ROW, COLUMN = np.mgrid[:SIDE, :SIDE]
RING = np.maximum(abs(ROW - 7.5), abs(COLUMN - 7.5)).astype(int)  # 0 in the middle, 7 at the edge

Pixels: TypeAlias = NDArray[Any]


def rgb(colour: str) -> NDArray[np.float64]:
    """A colour such as `#ff8000`, as three numbers from 0 to 1."""
    return np.array(list(bytes.fromhex(colour[1:]))) / 255


class Painter:
    """A square of one colour, for a pattern to work on."""

    def __init__(self, colour: str, accent: str | None, seed: int) -> None:
        self.colour = rgb(colour)
        self.accent = rgb(accent) if accent else self.colour * 0.68
        self.random = np.random.default_rng(seed)
        self.pixels = np.tile([*self.colour, 1.0], (SIDE, SIDE, 1))

    def noise(self, across: int = 1, down: int = 1) -> Pixels:
        """Values from 0 to 1, in patches of a size."""
        return self.random.random((SIDE, SIDE))[ROW // down, COLUMN // across]

    def shade(self, factor: Any, where: Any = True) -> None:
        self.pixels[..., :3] *= np.where(where, factor, 1.0)[..., None]

    def grain(self, strength: float, across: int = 1, down: int = 1) -> None:
        self.shade(1 + strength * (np.floor(self.noise(across, down) * 4) / 1.5 - 1))

    def accentuate(self, where: Pixels, share: float = 1.0) -> None:
        self.pixels[where, :3] += (self.accent - self.pixels[where, :3]) * share

    def keep(self, where: Pixels) -> None:
        self.pixels[..., 3] = where


PATTERNS: dict[str, Callable[[Painter], None]] = {}


def pattern(function: Callable[[Painter], None]) -> Callable[[Painter], None]:
    PATTERNS[function.__name__] = function
    return function


def known_pattern(name: str) -> str:
    if name not in PATTERNS:
        raise unknown("pattern", name, PATTERNS)
    return name


def paint(name: str, colour: str, accent: str | None = None) -> Pixels:
    """A pattern in a colour and an accent. The same arguments always give the same pixels."""
    canvas = Painter(colour, accent, zlib.crc32(name.encode()))
    PATTERNS[known_pattern(name)](canvas)
    return canvas.pixels.clip(0, 1)


@pattern
def plain(canvas: Painter) -> None:
    """The colour and nothing else."""


@pattern
def smooth(canvas: Painter) -> None:
    canvas.grain(0.025)


@pattern
def speckle(canvas: Painter) -> None:
    canvas.grain(0.055)
    canvas.grain(0.04, across=2, down=2)


@pattern
def cobble(canvas: Painter) -> None:
    middles = np.mgrid[:3, :3].reshape(2, -1).T * 5.33 + canvas.random.random((9, 2)) * 4
    offsets = (np.stack([ROW, COLUMN], -1)[:, :, None] - middles + 8) % SIDE - 8
    distances = np.linalg.norm(offsets, axis=-1)
    nearest = np.sort(distances)
    canvas.shade(canvas.random.uniform(0.92, 1.16, 9)[distances.argmin(-1)] - nearest[..., 0] * 0.02)
    canvas.accentuate(nearest[..., 1] - nearest[..., 0] < 0.8, 0.9)
    canvas.grain(0.04)


@pattern
def spots(canvas: Painter) -> None:
    canvas.accentuate((canvas.noise(2, 2) > 0.76) & (canvas.noise() > 0.15))
    speckle(canvas)


@pattern
def fringe(canvas: Painter) -> None:
    depth = 3 + (canvas.noise(down=SIDE) * 2.6).astype(int)
    canvas.accentuate(depth > ROW)
    canvas.shade(0.72, depth == ROW)
    speckle(canvas)


@pattern
def planks(canvas: Painter) -> None:
    canvas.grain(0.05, across=SIDE, down=4)
    canvas.grain(0.045, across=5)
    canvas.accentuate(ROW % 4 == 3, 0.85)
    canvas.accentuate(np.array([3, 11, 6, 14])[ROW // 4] == COLUMN, 0.5)


@pattern
def bricks(canvas: Painter) -> None:
    along = (COLUMN + ROW // 4 % 2 * 4) % SIDE
    canvas.shade(canvas.random.uniform(0.9, 1.1, (4, 2))[ROW // 4, along // 8])
    canvas.shade(1.08, ROW % 4 == 0)
    canvas.accentuate((ROW % 4 == 3) | (along % 8 == 7))
    canvas.grain(0.035)


@pattern
def bark(canvas: Painter) -> None:
    canvas.accentuate(canvas.noise(down=5)[(ROW + COLUMN * 7) % SIDE, COLUMN] > 0.7, 0.85)
    canvas.grain(0.06, down=3)


@pattern
def rings(canvas: Painter) -> None:
    canvas.shade(0.86, RING % 2 == 1)
    canvas.accentuate(RING == 7)
    canvas.grain(0.03)


@pattern
def leaves(canvas: Painter) -> None:
    gaps = canvas.noise() > 0.8
    canvas.grain(0.1, across=2, down=2)
    canvas.grain(0.08)
    canvas.shade(1.18, np.roll(gaps, -1, 0))
    canvas.shade(0.6, gaps)  # what shows where the block is drawn solid
    canvas.keep(~gaps)


@pattern
def ripple(canvas: Painter) -> None:
    turn = 2 * np.pi / SIDE
    waves = 0.5 * np.sin(ROW * turn * 2 + 1.6 * np.sin(COLUMN * turn)) + canvas.noise(4, 2) + canvas.noise(2) * 0.7
    if canvas.accent.sum() < canvas.colour.sum():
        canvas.accent = canvas.colour * 0.9 + 0.16
    canvas.accentuate(waves > 1.1, 0.4)
    canvas.accentuate(waves > 1.55, 0.7)
    canvas.shade(0.94, waves < 0.4)


@pattern
def flame(canvas: Painter) -> None:
    tips = abs(COLUMN % 5 - 2) * 2.2 + canvas.noise(across=5, down=SIDE) * 4 + abs(COLUMN - 7.5) * 0.35
    depth = ROW - tips + canvas.noise() * 1.5
    canvas.accentuate(depth > 3, 0.5)
    canvas.accentuate(depth > 6)
    canvas.keep(depth > 1)


@pattern
def web(canvas: Painter) -> None:
    across, down = abs(COLUMN - 8), abs(ROW - 8)
    canvas.keep((across == down) | (across * down == 0) | np.isin(np.rint(np.hypot(across, down)), (4, 7)))
    canvas.grain(0.06)


@pattern
def tuft(canvas: Painter) -> None:
    tips = 2 + canvas.noise(down=SIDE) * 6 + abs(COLUMN - 7.5) * 0.6 + COLUMN % 2 * 5
    canvas.shade(1.22 - ROW * 0.022)
    canvas.grain(0.08, down=SIDE)
    canvas.keep((tips < ROW) & (abs(COLUMN - 7.5) < 7))


@pattern
def flower(canvas: Painter) -> None:
    bloom = np.hypot(ROW - 6, COLUMN - 8)
    foliage = (abs(COLUMN - 8) == 14 - ROW) & (ROW > 10)
    canvas.accentuate(bloom < 2.5)
    canvas.shade(0.65, bloom < 0.5)
    canvas.grain(0.07)
    canvas.keep((bloom < 2.5) | ((COLUMN == 8) & (ROW > 6)) | foliage)


@pattern
def bush(canvas: Painter) -> None:
    canvas.accentuate(canvas.noise(2, 2) > 0.84)
    canvas.grain(0.14)
    canvas.keep(np.hypot(ROW - 10, COLUMN - 7.5) + canvas.noise() * 3.5 < 8.5)


@pattern
def panel(canvas: Painter) -> None:
    across, down = abs(abs(COLUMN - 7.5) - 3), abs(ROW - 7.5)
    canvas.accentuate((across < 2) & (down < 5), 0.7)
    canvas.shade(1.14, (across < 1) & (down < 4))
    canvas.accentuate(RING == 7, 0.6)
    canvas.grain(0.04, down=4)


@pattern
def glass(canvas: Painter) -> None:
    glints = (np.isin(ROW + COLUMN, (7, 10)) & (abs(ROW - COLUMN) < 4)) | ((ROW + COLUMN == 23) & (RING < 5))
    canvas.grain(0.05)
    canvas.keep((RING == 7) | glints)


@pattern
def bars(canvas: Painter) -> None:
    canvas.shade(0.78, COLUMN % 4 == 0)
    canvas.keep(((COLUMN + 1) % 4 < 2) | np.isin(ROW, (2, 13)))


@pattern
def band(canvas: Painter) -> None:
    canvas.shade(0.8, COLUMN % 4 == 3)
    canvas.accentuate(abs(ROW - 7.5) < 2)
    canvas.shade(0.35, (abs(ROW - 7.5) < 1) & (RING < 2))
    canvas.grain(0.03)


@pattern
def ladder(canvas: Painter) -> None:
    sides = np.isin(COLUMN, (2, 3, 12, 13))
    canvas.shade(0.78, (ROW % 4 == 2) & ~sides)
    canvas.grain(0.06)
    canvas.keep(sides | (np.isin(ROW % 4, (1, 2)) & (abs(COLUMN - 7.5) < 7)))


def _track(canvas: Painter, across: Pixels, along: Pixels) -> None:
    metal = np.isin(across, (2, 3, 12, 13))
    canvas.accentuate(metal)
    canvas.grain(0.05)
    canvas.keep(metal | (np.isin(along % 4, (1, 2)) & (across > 0) & (across < 15)))


@pattern
def rail(canvas: Painter) -> None:
    _track(canvas, COLUMN, ROW)


@pattern
def bend(canvas: Painter) -> None:
    """A rail from the top edge to the right one."""
    down, left = ROW + 0.5, SIDE - COLUMN - 0.5
    _track(canvas, np.hypot(down, left).astype(int), (np.arctan2(down, left) * 32 / np.pi).astype(int))


@pattern
def torch(canvas: Painter) -> None:
    canvas.accentuate(ROW < 3)
    canvas.shade(0.85, ROW == 2)
    canvas.grain(0.05)


@pattern
def blot(canvas: Painter) -> None:
    """A faint disc."""
    canvas.keep(0.3 * (7.9 - np.hypot(ROW - 7.5, COLUMN - 7.5)).clip(0, 2) / 2)

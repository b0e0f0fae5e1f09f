"""What one overlay draws: lines, tiles and labels, and notes on what it leaves out."""

import itertools
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..colours import WHITE, Tone

# A drift is how far a point moved in the last tick, by which it keeps pace with the figures between ticks.
STROKE = np.dtype(
    [(name, "f4", 3) for name in ("start", "end", "start_drift", "end_drift")]
    + [("colour", "f4", 4), ("width", "f4", (1,))]
)
TILE = np.dtype([("middle", "f4", 3), ("side", "f4", (1,)), ("colour", "f4", 4)])
STILL = (0.0, 0.0, 0.0)

_CORNERS = list(itertools.product((0, 1), repeat=3))
_EDGES = np.array([(a, b) for a, b in itertools.combinations(_CORNERS, 2) if np.abs(np.subtract(a, b)).sum() == 1])


class Label(NamedTuple):
    place: NDArray[Any]
    text: str
    tone: Tone
    drift: Any


class Marks:
    """They are given in the world's coordinates, and kept from the terrain's origin, as all that is drawn is."""

    def __init__(self, origin: Sequence[int]) -> None:
        self.origin = np.array(origin, float)
        self.strokes: list[NDArray[Any]] = []
        self.tiles: list[NDArray[Any]] = []
        self.labels: list[Label] = []
        self.notes: list[str] = []
        self.legend: dict[str, Tone] = {}

    @property
    def says_something(self) -> bool:
        return bool(self.notes or self.legend)

    def lines(self, starts: Any, ends: Any, tone: Any, width: float = 2, drifts: Any = (STILL, STILL)) -> None:
        """Lines so many pixels wide. There is one tone for all, or one each, and likewise the drifts of each end."""
        starts, ends = np.broadcast_arrays(np.reshape(starts, (-1, 3)), np.reshape(ends, (-1, 3)))
        made = np.empty(len(starts), STROKE)
        made["start"], made["end"] = starts - self.origin, ends - self.origin
        made["colour"], made["width"], (made["start_drift"], made["end_drift"]) = tone, width, drifts
        self.strokes.append(made)

    def path(self, points: Any, tone: Any, width: float = 2, drift: Any = STILL) -> None:
        self.lines(points[:-1], points[1:], tone, width, (drift, drift))

    def boxes(self, lows: Any, highs: Any, tone: Tone, width: float = 1.5, drifts: Any = STILL) -> None:
        lows, highs = np.reshape(lows, (-1, 1, 1, 3)), np.reshape(highs, (-1, 1, 1, 3))
        edges = lows + (highs - lows) * _EDGES
        each = np.repeat(np.broadcast_to(drifts, (len(lows), 3)), len(_EDGES), 0)
        self.lines(edges[:, :, 0], edges[:, :, 1], tone, width, (each, each))

    def cells(self, cells: Any, tone: Tone, width: float = 2) -> None:
        self.boxes(cells, np.add(cells, 1), tone, width)

    def ring(self, middle: Any, radius: float, tone: Tone, width: float = 2, drift: Any = STILL) -> None:
        angles = np.linspace(0, 2 * np.pi, 25 if radius < 2 else 73)
        self.path(middle + radius * np.column_stack([np.cos(angles), 0 * angles, np.sin(angles)]), tone, width, drift)

    def squares(self, middles: Any, side: Any, tone: Any) -> None:
        middles = np.reshape(middles, (-1, 3))
        made = np.empty(len(middles), TILE)
        made["middle"], made["side"], made["colour"] = middles - self.origin, np.reshape(side, (-1, 1)), tone
        self.tiles.append(made)

    def label(self, place: Any, text: str, tone: Tone = WHITE, drift: Any = STILL) -> None:
        self.labels.append(Label(place - self.origin, text, tone, drift))

    def note(self, text: str) -> None:
        self.notes.append(text)

    def key(self, text: str, tone: Tone) -> Tone:
        """Say in the legend what a tone means."""
        self.legend[text] = tone
        return tone


def ramp(shares: NDArray[Any], *tones: Tone) -> NDArray[Any]:
    """A tone for each share from 0 to 1, blended through some tones."""
    stops = np.linspace(0, 1, len(tones))
    return np.column_stack([np.interp(shares, stops, channel) for channel in zip(*tones, strict=True)])

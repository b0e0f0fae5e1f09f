"""What an overlay draws on: lines, boxes, tiles and labels in the world, and a legend beside it."""

import itertools
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from ...ecs import NOBODY, InputError
from .colours import RGBA, Colour, faded, gradient, rgba, rgba_of_each

# A drift is how far a point moved in the last tick, by which it keeps pace with an entity between ticks.
STROKE = np.dtype(
    [(name, "f4", 3) for name in ("start", "end", "start_drift", "end_drift")]
    + [("colour", "f4", 4), ("width", "f4", (1,))]
)
TILE = np.dtype([("middle", "f4", 3), ("side", "f4", (1,)), ("colour", "f4", 4)])

Points: TypeAlias = Any  # three numbers, a `Position`, or a list or an array of points
Colours: TypeAlias = Colour | Sequence[Colour]
Ids: TypeAlias = int | Sequence[int] | NDArray[Any]

_CORNERS = list(itertools.product((0, 1), repeat=3))
_EDGES = np.array([(a, b) for a, b in itertools.combinations(_CORNERS, 2) if np.abs(np.subtract(a, b)).sum() == 1])
_TAPER = (1, 0.75, 0.5, 0.3)  # of an arrow's width, along it


class Label(NamedTuple):
    place: NDArray[Any]
    text: str
    colour: RGBA
    drift: NDArray[Any]


class Canvas:
    """What an overlay draws on. It starts empty each time that the overlay is called.

    A point is x, y and z in blocks, as in `Position`. `line`, `box`, `cell` and `tile` also take arrays of points,
    with one colour for all or one for each, which is much faster than a call for each.

    A colour is a name (white, grey, dim, red, orange, gold, lime, green, cyan, blue, purple or pink), "#rrggbb",
    "#rrggbbaa", or three or four numbers from 0 to 1. A `width` is in pixels. Entities glide from one tick's place
    to the next, and `follow=entity` makes a mark glide with one. A bad point or colour raises `InputError`.
    """

    faded, gradient = staticmethod(faded), staticmethod(gradient)

    def __init__(self, origin: Sequence[int], drifts_of: Callable[[Any], NDArray[Any]] | None = None) -> None:
        self._origin = np.array(origin, float)  # of the terrain, from which all that is drawn is measured
        self._drifts_of = drifts_of or (lambda ids: np.zeros((*np.shape(ids), 3)))
        self.strokes: list[NDArray[Any]] = []
        self.tiles: list[NDArray[Any]] = []
        self.labels: list[Label] = []
        self.notes: list[tuple[str, RGBA]] = []
        self.legend: dict[str, RGBA] = {}

    def line(
        self,
        start: Points,
        end: Points,
        colour: Colours = "white",
        width: float = 2,
        follow: Ids = NOBODY,
        end_follows: Ids | None = None,
    ) -> None:
        """Draw a line between two points. Its end follows what its start does, unless `end_follows` is given."""
        starts, ends = np.broadcast_arrays(self._points(start), self._points(end))
        made = np.empty(len(starts), STROKE)
        made["start"], made["end"], made["colour"], made["width"] = starts, ends, rgba_of_each(colour), width
        made["start_drift"] = self._drifts_of(follow)
        made["end_drift"] = made["start_drift"] if end_follows is None else self._drifts_of(end_follows)
        self.strokes.append(made)

    def arrow(
        self,
        start: Points,
        end: Points,
        colour: Colours = "white",
        width: float = 4,
        follow: Ids = NOBODY,
        end_follows: Ids | None = None,
    ) -> None:
        """Draw a `line` that thins toward its end."""
        self.line(start, end, colour, width, follow, end_follows)
        whole = self.strokes.pop()
        parts = np.tile(whole, (len(_TAPER), 1))
        for first, last in (("start", "end"), ("start_drift", "end_drift")):
            joints = np.linspace(whole[first], whole[last], len(_TAPER) + 1)
            parts[first], parts[last] = joints[:-1], joints[1:]
        parts["width"] *= np.reshape(_TAPER, (-1, 1, 1))
        self.strokes.append(parts.ravel())

    def path(self, points: Points, colour: Colours = "white", width: float = 2, follow: int = NOBODY) -> None:
        """Draw a line through some points. A list of colours has one for each stretch."""
        points = np.asarray(points)
        self.line(points[:-1], points[1:], colour, width, follow)

    def ring(
        self, middle: Points, radius: float, colour: Colours = "white", width: float = 2, follow: int = NOBODY
    ) -> None:
        """Draw a level circle, with its radius in blocks."""
        angles = np.linspace(0, 2 * np.pi, 25 if radius < 2 else 73)
        rim = radius * np.column_stack([np.cos(angles), 0 * angles, np.sin(angles)])
        self.path(_checked(middle) + rim, colour, width, follow)

    def box(
        self, low: Points, high: Points, colour: Colours = "white", width: float = 1.5, follow: Ids = NOBODY
    ) -> None:
        """Draw the edges of the box between two opposite corners."""
        lows, highs = _checked(low), _checked(high)
        edges = lows + (highs - lows) * _EDGES[:, :, None]
        colours = np.tile(np.broadcast_to(rgba_of_each(colour), (len(lows), 4)), (len(_EDGES), 1))
        followed = np.tile(np.broadcast_to(follow, len(lows)), len(_EDGES))
        self.line(edges[:, 0], edges[:, 1], colours, width, followed)

    def cell(self, cell: Points, colour: Colours = "white", width: float = 2) -> None:
        """Draw the edges of the block that holds a point."""
        low = np.floor(_checked(cell))
        self.box(low, low + 1, colour, width)

    def tile(self, middle: Points, colour: Colours = "white", side: float | NDArray[Any] = 0.9) -> None:
        """Draw a filled, level square, `side` blocks across. It lies on the ground if `middle` is where feet stand."""
        middles = self._points(middle)
        made = np.empty(len(middles), TILE)
        made["middle"], made["side"], made["colour"] = middles, np.reshape(side, (-1, 1)), rgba_of_each(colour)
        self.tiles.append(made)

    def label(self, point: Points, text: object, colour: Colour = "white", follow: int = NOBODY) -> None:
        """Write a line or two above a point. Labels at one point stack, and otherwise the nearer hides the other."""
        [place] = self._points(point)
        self.labels.append(Label(place, str(text), rgba(colour), self._drifts_of(int(follow))))

    def key(self, text: str, colour: Colour) -> RGBA:
        """Say in the legend what a colour means. It returns the colour, so that it can stand in a call that draws."""
        self.legend[str(text)] = rgba(colour)
        return rgba(colour)

    def note(self, text: str, colour: Colour = "dim") -> None:
        """Write a sentence under the legend, such as what was left out."""
        self.notes.append((str(text), rgba(colour)))

    def paste(self, other: "Canvas") -> None:
        """Draw all that another canvas holds. Keep one in `view.kept`, and paste it until what it shows changes."""
        self.strokes += other.strokes
        self.tiles += other.tiles
        self.labels += other.labels
        self.notes += other.notes
        self.legend |= other.legend

    def blank(self) -> "Canvas":
        """A new, empty canvas, to `paste` later."""
        return Canvas(self._origin.tolist(), self._drifts_of)

    def _points(self, points: Points) -> NDArray[Any]:
        return _checked(points) - self._origin


def _checked(given: Any) -> NDArray[Any]:
    """One point or many, as rows. A `Position` will do for one."""
    points = np.asarray(given if isinstance(given, np.ndarray) else list(given), float)
    if points.size and points.shape[-1] != 3:
        raise InputError(f"a point is x, y and z, and not {points.shape[-1]} numbers")
    return points.reshape(-1, 3)

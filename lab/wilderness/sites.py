"""The things that stand in the wilderness. Each is laid out round 0, 0, 0, with feet on its ground at y = 0."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal, NamedTuple, TypeAlias

Point: TypeAlias = tuple[float, float, float]


class Zone(NamedTuple):
    """A box of cells, ends included."""

    x0: int
    y0: int
    z0: int
    x1: int
    y1: int
    z1: int

    def holds(self, feet: Sequence[float]) -> bool:
        x, y, z = feet
        return self.x0 <= x < self.x1 + 1 and self.y0 <= y + 1e-6 < self.y1 + 1 and self.z0 <= z < self.z1 + 1

    def moved(self, x: int, y: int, z: int) -> "Zone":
        return Zone(self.x0 + x, self.y0 + y, self.z0 + z, self.x1 + x, self.y1 + y, self.z1 + z)


Fills: TypeAlias = list[tuple[Zone, str]]


class TrailPoint(NamedTuple):
    """A waypoint: the cell for the target's feet."""

    x: int
    y: int
    z: int
    runs: bool = False  # it hurries there, so that the land can change between it and its hunter


@dataclass(frozen=True)
class SiteChange:
    """An edit for good, made once the target is `ahead` of it while the hunter is `behind`."""

    event: str
    fills: Fills
    ahead: Zone
    behind: Zone
    walk: list[TrailPoint] = field(default_factory=list)  # the way past from then on, if it is another


@dataclass(frozen=True)
class Station:
    """A place that is shut behind the target, and opened once the hunter has got in and hit it."""

    event: str
    fills: Fills
    inside: Zone
    way: Zone  # which is put back as it was
    work: Literal["broken", "placed"]  # what getting in takes
    pacing: list[TrailPoint]


@dataclass(frozen=True)
class Landmark:
    x: int
    z: int
    pad: Zone  # of level ground
    fills: Fills
    walk: list[TrailPoint]  # through it, or in and out again
    change: SiteChange | None = None
    station: Station | None = None
    landmark: Zone | None = None  # which the hunter must enter, land a hit in, and leave
    chasm: Sequence[Zone] = ()  # which it must not fall into


def _ring(x0: int, y0: int, z0: int, x1: int, y1: int, z1: int, block: str) -> Fills:
    return [(Zone(x0, y0, z0, x1, y1, z1), block), (Zone(x0 + 1, y0, z0 + 1, x1 - 1, y1, z1 - 1), "air")]


def _square(x: int, y: int, z: int, radius: int) -> list[TrailPoint]:
    return [TrailPoint(x + dx * radius, y, z + dz * radius) for dx, dz in ((-1, -1), (-1, 1), (1, 1), (1, -1))]


_GATE, _FENCE = "spruce_fence_gate[facing=east,open={}]", "spruce_fence"
_passage = Landmark(
    *(-6, -40, Zone(-12, 0, -4, 12, 0, 4)),
    fills=[
        *[(Zone(-7, 0, z, 7, 0, z), _FENCE) for z in (-2, 2)],
        (Zone(3, 0, -1, 3, 0, 1), _FENCE),
        (Zone(3, 0, 0, 3, 0, 0), _GATE.format("true")),
    ],
    walk=[TrailPoint(-10, 0, 0), TrailPoint(-2, 0, 0, True), TrailPoint(10, 0, 0, True)],
    change=SiteChange(
        "the gate closed",
        [(Zone(3, 0, 0, 3, 0, 0), _GATE.format("false"))],
        ahead=Zone(5, 0, -4, 12, 3, 4),
        behind=Zone(-40, -30, -16, 1, 30, 16),
    ),
)

# The drift is a step too high to jump from the west: a block with four layers of snow on it.
_drift = Landmark(
    *(25, -38, Zone(-7, 0, -6, 7, 0, 6)),
    fills=[],
    walk=[TrailPoint(-6, 0, 0, True), TrailPoint(6, 0, 0, True)],
    change=SiteChange(
        "the snow rose",
        [
            (Zone(0, 0, -3, 1, 0, 3), "snow_block"),
            (Zone(0, 1, -3, 1, 1, 3), "snow[layers=4]"),
            (Zone(2, 0, -3, 2, 0, 3), "snow[layers=6]"),
        ],
        ahead=Zone(4, 0, -6, 12, 3, 6),
        behind=Zone(-40, -30, -16, -2, 30, 16),
    ),
)

_ravine = Landmark(
    *(41, -2, Zone(-21, 0, -9, 16, 0, 10)),
    fills=[
        (Zone(-15, -9, -1, 15, -2, 4), "stone"),
        (Zone(-14, -7, 0, 14, 0, 3), "air"),
        (Zone(-2, -1, 0, 2, -1, 3), "spruce_planks"),
        *[(Zone(x, 0, -1, x, 0, 4), _FENCE) for x in (-2, 2)],
    ],
    walk=[TrailPoint(0, 0, -8, True), TrailPoint(0, 0, 8, True)],
    change=SiteChange(
        "the crossing went",
        [(Zone(-2, -1, 0, 2, 1, 3), "air")],
        ahead=Zone(-3, 0, 6, 3, 3, 14),
        behind=Zone(-16, -30, -40, 16, 30, -2),
        walk=[TrailPoint(x, 0, z) for x, z in ((0, -8), (-10, -7), (-20, -6), (-20, 8), (-10, 9), (0, 9))],
    ),
    chasm=[Zone(-14, -7, 0, 14, -4, 3)],
)

_tower = Landmark(
    *(30, 52, Zone(-7, 0, -13, 7, 0, 7)),
    fills=[
        (Zone(-3, 0, -3, 3, 5, 3), "bedrock"),
        *[(Zone(-1, 0, step - 8, 1, step, step - 8), "stone_bricks") for step in range(5)],
        *[(Zone(-1, step, step - 9, 1, step, step - 9), "stone_brick_stairs[facing=south]") for step in range(6)],
    ],
    walk=[TrailPoint(0, 0, -11, True), TrailPoint(0, 6, 1, True), TrailPoint(0, 0, -11)],
    station=Station(
        "it climbed six",
        [(Zone(-1, 0, -9, 1, 6, -4), "air")],
        inside=Zone(-3, 6, -3, 3, 8, 3),
        way=Zone(-1, 0, -9, 1, 8, -4),
        work="placed",
        pacing=_square(0, 6, 0, 1),
    ),
)

_moat = Landmark(
    *(8, 52, Zone(-10, 0, -13, 10, 0, 10)),
    fills=[
        (Zone(-9, -8, -9, 9, -1, 9), "bedrock"),
        (Zone(-8, -6, -8, 8, 0, 8), "air"),
        (Zone(-4, -6, -4, 4, -1, 4), "bedrock"),
        *_ring(-4, 0, -4, 4, 0, 4, _FENCE),
        (Zone(-1, 0, -4, 1, 0, -4), "air"),
        (Zone(-2, -1, -8, 2, -1, -5), "spruce_planks"),
        *[(Zone(x, 0, -9, x, 0, -5), _FENCE) for x in (-2, 2)],
    ],
    walk=[TrailPoint(0, 0, -12, True), TrailPoint(0, 0, 1, True), TrailPoint(0, 0, -12)],
    station=Station(
        "it bridged four",
        [(Zone(-2, -1, -8, 2, 1, -5), "air")],
        inside=Zone(-3, 0, -3, 3, 2, 3),
        way=Zone(-2, -1, -8, 2, 2, -5),
        work="placed",
        pacing=_square(0, 0, 0, 2),
    ),
    chasm=[Zone(-8, -6, -8, 8, -4, 8)],
)

_cell = Landmark(
    *(-14, 52, Zone(-7, 0, -13, 7, 0, 7)),
    fills=[
        (Zone(-4, -1, -4, 4, 3, 4), "stone"),
        (Zone(-4, 3, -6, 4, 3, -5), "stone"),  # Eaves keep snow off the threshold, which has no headroom to spare.
        (Zone(-3, 0, -3, 3, 2, 3), "air"),
        (Zone(0, 0, -4, 0, 1, -4), "air"),
    ],
    walk=[TrailPoint(0, 0, -11, True), TrailPoint(0, 0, 1, True), TrailPoint(0, 0, -11)],
    station=Station(
        "it breached the wall",
        [(Zone(0, 0, -4, 0, 1, -4), "stone")],
        inside=Zone(-3, 0, -3, 3, 2, 3),
        way=Zone(0, 0, -5, 0, 2, -4),
        work="broken",
        pacing=_square(0, 0, 0, 2),
    ),
)

# A lane of bedrock leads up a ledge. The ceiling comes down over the cell from which one jumps.
_ledge = Landmark(
    *(-34, 52, Zone(-7, 0, -13, 7, 0, 7)),
    fills=[
        (Zone(-4, -2, -4, 4, 4, 4), "bedrock"),
        (Zone(-1, -2, -7, 1, 4, -5), "bedrock"),
        (Zone(-3, 1, -3, 3, 3, 3), "air"),
        (Zone(0, 0, -7, 0, 3, -4), "air"),
        (Zone(0, 0, -4, 0, 0, -4), "bedrock"),
    ],
    walk=[TrailPoint(0, 0, -11, True), TrailPoint(0, 1, 1, True), TrailPoint(0, 0, -11)],
    station=Station(
        "it got under the ceiling",
        [(Zone(0, 2, -6, 0, 2, -5), "stone")],
        inside=Zone(-3, 1, -3, 3, 3, 3),
        way=Zone(0, 0, -7, 0, 3, -5),
        work="broken",
        pacing=_square(0, 1, 0, 2),
    ),
)

_DOORS = (Zone(-5, 0, 0, -5, 1, 0), Zone(5, 0, 0, 5, 1, 0))
_shelter = Landmark(
    *(-18, 12, Zone(-13, 0, -10, 10, 0, 8)),
    fills=[
        (Zone(-5, -1, -5, 5, -1, 5), "cobblestone"),
        *_ring(-5, 0, -5, 5, 2, 5, "spruce_planks"),
        (Zone(-7, 3, -6, 7, 3, 6), "spruce_planks"),
        *[(Zone(-1, 1, z, 1, 1, z), "glass") for z in (-5, 5)],
        *[(door, "spruce_door[facing=east]") for door in _DOORS],
        (Zone(4, 0, 4, 4, 0, 4), "lantern"),
    ],
    walk=[
        *(TrailPoint(-11, 0, 0, True), TrailPoint(-1, 0, 0, True), *_square(0, 0, 0, 3), TrailPoint(9, 0, 0)),
        *(TrailPoint(8, 0, -8), TrailPoint(-1, 0, -9), TrailPoint(-10, 0, -8), TrailPoint(-11, 0, 0)),
    ],
    station=Station(
        "it broke into the shelter",
        [(door, "iron_door[facing=east]") for door in _DOORS],
        inside=Zone(-4, 0, -4, 4, 2, 4),
        way=Zone(-5, 0, 0, 5, 1, 0),
        work="broken",
        pacing=_square(0, 0, 0, 3),
    ),
    landmark=Zone(-4, 0, -4, 4, 2, 4),
)

_WAY_IN = [TrailPoint(-3, 0, 0), TrailPoint(6, -4, 0), TrailPoint(14, -7, 0), TrailPoint(15, -7, 7)]
_cave = Landmark(
    *(-28, -18, Zone(-5, 0, -4, 9, 0, 4)),
    fills=[
        (Zone(0, -9, -3, 9, -1, 3), "stone"),
        (Zone(10, -9, -3, 17, -2, 3), "stone"),
        (Zone(9, -9, 3, 25, -2, 16), "stone"),
        *[(Zone(x, -1 - x // 2, -1, x, 2 - x // 2, 1), "air") for x in range(14)],
        (Zone(13, -7, -1, 16, -5, 6), "air"),
        (Zone(12, -7, 6, 22, -4, 13), "air"),
        (Zone(10, -7, 8, 24, -5, 11), "air"),
        (Zone(15, -7, 12, 20, -5, 15), "air"),
        *[(Zone(x, -7, z, x, y, z), "andesite") for x, y, z in ((17, -4, 10), (18, -4, 10), (13, -7, 12), (19, -7, 7))],
        (Zone(21, -3, 9, 21, -3, 9), "glowstone"),
    ],
    walk=[*_WAY_IN, TrailPoint(22, -7, 8), TrailPoint(18, -7, 14), TrailPoint(11, -7, 10), *reversed(_WAY_IN)],
    landmark=Zone(10, -7, 6, 24, -5, 15),
)

SITES = {
    "passage": _passage,
    "drift": _drift,
    "ravine": _ravine,
    "tower": _tower,
    "moat": _moat,
    "cell": _cell,
    "ledge": _ledge,
    "shelter": _shelter,
    "cave": _cave,
}

# Clockwise from above. A name is a site that it goes through; a bend may have a site that branches off there.
CIRCUIT: list[str | tuple[int, int, str]] = [
    *((-38, -32, ""), (-27, -40, ""), "passage", (12, -42, ""), "drift", (40, -26, ""), "ravine", (41, 20, "")),
    *((31, 31, "tower"), (9, 30, "moat"), (-13, 31, "cell"), (-33, 31, "ledge")),
    *((-43, 13, "shelter"), (-47, -3, ""), (-43, -17, "cave")),
]

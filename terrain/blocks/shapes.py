"""Families of block shapes, and the boxes that each gives for a set of properties."""

import functools
from typing import Annotated, Literal, TypeAlias

from pydantic import Field

from ...schema.toml import Schema
from ..geometry import SIDES, Box

Sixteenths: TypeAlias = Annotated[list[float], Field(min_length=6, max_length=6)]
Properties: TypeAlias = dict[str, str]

WHOLE_FACE = 0b1111  # as `covered_quarters` gives it


class ShapePart(Schema):
    """A box in sixteenths, as it lies when the block faces north."""

    box: Sixteenths
    when: str = ""  # such as "half=top,shape=straight|inner_left"
    arm: bool = False  # stands once for each side that the block is joined on
    all_round: bool = False  # stands four times, turned to each side


class Family(Schema):
    """What blocks of one shape share."""

    properties: dict[str, list[str]] = Field(default_factory=dict)  # the first value is the default
    boxes: list[ShapePart] = Field(default_factory=list)
    looks: list[ShapePart] | None = None  # what is drawn, if not `boxes`
    solid_as_drawn: bool = False  # light and neighbours meet its `looks`, though feet sink in to its `boxes`
    only_from_above: bool = False  # its top bears a body that comes down on it, and it stops nothing else
    drawn: Literal["boxes", "cross", "fluid", "nothing"] = "boxes"
    upside_down: str = "never=ever"
    joins: Literal["", "fence", "wall", "pane", "rail", "stairs"] = ""


def holds(condition: str, properties: Properties) -> bool:
    """Whether properties meet a condition such as `half=top,shape=straight|inner_left`."""
    tests = (test.partition("=") for test in condition.split(",") if test)
    return all(properties.get(name) in values.split("|") for name, _, values in tests)


def boxes_of(family: Family, parts: list[ShapePart], properties: Properties) -> list[Box]:
    """The boxes of one state, in blocks."""
    facing = SIDES.index(properties["facing"]) if properties.get("facing") in SIDES else 0
    joined = [turns for turns, side in enumerate(SIDES) if properties.get(side, "none") not in ("false", "none")]
    boxes = []
    for part in parts:
        if holds(part.when, properties):
            box = Box(*(edge / 16 for edge in part.box))
            if holds(family.upside_down, properties):
                box = box._replace(y0=1 - box.y1, y1=1 - box.y0)
            sides = joined if part.arm else range(4) if part.all_round else [facing]
            boxes += [_turned(box, turns) for turns in sides]
    return boxes


def covered_faces(boxes: list[Box]) -> int:
    """A bit for each face of the cell that the boxes close completely."""
    quarters = covered_quarters(tuple(boxes))
    return sum(1 << face for face in range(6) if quarters >> 4 * face & WHOLE_FACE == WHOLE_FACE)


@functools.lru_cache(4096)
def covered_quarters(boxes: tuple[Box, ...]) -> int:
    """Four bits for each face, one for each quarter of it that the boxes close. Opposite faces number them alike."""
    quarters = 0
    for face, (axis, far) in enumerate([(2, 0), (0, 1), (2, 1), (0, 0), (1, 0), (1, 1)]):
        u, v = (other for other in range(3) if other != axis)
        touching = [box for box in boxes if box[axis + 3 * far] == far]
        for quarter, (a, b) in enumerate([(0, 0), (0, 0.5), (0.5, 0), (0.5, 0.5)] if touching else ()):
            if sum(_share(box, u, a) * _share(box, v, b) for box in touching) >= 0.25:
                quarters |= 1 << 4 * face + quarter
    return quarters


def _share(box: Box, axis: int, start: float) -> float:
    """How much of half a cell a box spans."""
    return max(min(box[axis + 3], start + 0.5) - max(box[axis], start), 0)


def _turned(box: Box, turns: int) -> Box:
    for _ in range(turns):
        box = Box(1 - box.z1, box.y0, box.x0, 1 - box.z0, box.y1, box.x1)
    return box

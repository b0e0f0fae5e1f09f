"""Finds room for a body that grows, appears or gets off a ride, without taking it through anything."""

import math
from typing import TypeAlias

from ....components import Route, Status
from ....ecs import kernel
from ....terrain import EPSILON, Box, Terrain, Vec, body_box, cells_of, grown, length, overlap, swept
from ....terrain.blocks.block import is_harmful
from ...api.base_body import BaseBody
from ..collision import is_free
from ..surroundings import survey

Size: TypeAlias = tuple[float, float]  # width and height

LIFT = 0.6  # the highest thing that it is put on top of
GRID = 16  # the edges of blocks' boxes lie on this many lines to a cell
FURTHEST = 3.5  # blocks; a number has a bit for each line that far
_QUARTERS = 0x1111_1111_1111_1110  # every fourth line
_HARM = 100.0  # blocks that it would rather move than touch what hurts


@kernel
def find_room(terrain: Terrain, here: Vec, old: Size, new: Size, reach: float, lands: bool) -> tuple[bool, Vec]:
    """The nearest place for the feet of a body of some size, to which the box that it has now could slide.

    So it stays on its side of any wall, pane or fence. What stands on a floor is not moved off it.

    Args:
        here: Where its feet are.
        old: The size that it has there.
        new: The size that it needs.
        reach: How far it may be moved along x and along z, in blocks.
        lands: It must end on a floor, even if it has none now.
    """
    best, now, (width, height) = here, body_box(here, old[0], old[1]), new
    wanted, reach = body_box(here, width, height), min(reach, FURTHEST)
    if not lands and is_free(terrain, wanted) and not touches_harm(terrain, wanted):
        return True, here
    stands = lands or _floor_of(terrain, now) >= here.y - EPSILON
    west, east, north, south = _edges_round(terrain, wanted, reach, _QUARTERS * lands)
    least, lines = math.inf, int(reach * GRID) + 1
    for across in range(-lines, lines + 1):
        x = _shift(wanted.x0, wanted.x1, across, west, east)
        for along in range(-lines, lines + 1 if abs(x) <= reach + EPSILON else -lines):
            z = _shift(wanted.z0, wanted.z1, along, north, south)
            if abs(z) > reach + EPSILON or length(x, 0.0, z) >= least:
                continue
            place = Vec(here.x + x, here.y, here.z + z)
            floor = _floor_of(terrain, body_box(place, width, height))
            if stands and floor == -math.inf:
                continue
            y = floor if lands else max(floor, here.y)
            if not (stands or is_free(terrain, body_box(Vec(place.x, y, place.z), width, height))):
                y = max(floor, min(now.y1 - height, y))  # Under a ceiling, one that flies or swims grows downward.
            place, lift = Vec(place.x, y, place.z), max(y - here.y, 0.0)
            box, way = body_box(place, width, height), Box(now.x0, now.y0 + lift, now.z0, now.x1, now.y1 + lift, now.z1)
            if is_free(terrain, box) and is_free(terrain, swept(way, x, 0.0, z)):
                cost = length(x, 2 * (y - here.y), z) + _HARM * touches_harm(terrain, box)
                if cost < least:
                    best, least = place, cost
    return least < math.inf, best


@kernel
def put_at(body: BaseBody, place: Vec) -> None:
    """Move a body that has found room. A route that was planned for it as it was is planned again."""
    if place != body.feet:
        body.position.x, body.position.y, body.position.z = place
        body.velocity.x = body.velocity.z = 0.0
    survey(body)
    plan_again(body)


@kernel
def plan_again(body: BaseBody) -> None:
    """Have a mob that is on its way search afresh."""
    if body.has(Route):
        route = body.get(Route)
        if route.status == Status.MOVING or route.next < route.count:
            route.asked_at = route.asked_at if route.wanted else body.clock.tick
            route.status, route.wanted, route.doubted, route.count, route.next = Status.MOVING, True, False, 0, 0


@kernel
def _edges_round(terrain: Terrain, box: Box, reach: float, always: int) -> tuple[int, int, int, int]:
    """For west, east, north and south: a bit for each line to which the box could move, to just clear a block."""
    west = east = north = south = always
    region = grown(box, reach, 0.0, reach)
    first, last = cells_of(region)
    for x in range(first.x, last.x):
        for z in range(first.z, last.z):
            for y in range(first.y - 1, last.y):
                block = terrain.block_at(x, y, z)
                for number in range(block.box_count + is_harmful(block)):
                    other = Box(float(x), float(y), float(z), x + 1.0, y + 1.0, z + 1.0)
                    if number < block.box_count:
                        other = terrain.box_of(block, number, x, y, z)
                    if overlap(region, other):
                        west, east = west | _line(-box.x1, -other.x0), east | _line(box.x0, other.x1)
                        north, south = north | _line(-box.z1, -other.z0), south | _line(box.z0, other.z1)
    return west, east, north, south


@kernel
def _line(side: float, edge: float) -> int:
    lines = math.ceil(edge * GRID - EPSILON) - math.floor(side * GRID)
    return 1 << lines if 0 < lines < 63 else 0


@kernel
def _shift(low: float, high: float, line: int, backward: int, forward: int) -> float:
    """How far a span moves to bring its trailing end onto a line, or infinity if that line is not worth trying."""
    if line > 0:
        return (math.floor(low * GRID) + line) / GRID - low if forward >> line & 1 else math.inf
    if line < 0:
        return (math.ceil(high * GRID) + line) / GRID - high if backward >> -line & 1 else math.inf
    return 0.0


@kernel
def _floor_of(terrain: Terrain, box: Box) -> float:
    """The highest top under a box that is within a step of its bottom, or minus infinity."""
    soles, floor = Box(box.x0, box.y0 - LIFT, box.z0, box.x1, box.y0 + LIFT, box.z1), -math.inf
    first, last = cells_of(soles)
    for x in range(first.x, last.x):
        for z in range(first.z, last.z):
            for y in range(first.y - 1, last.y):
                block = terrain.block_at(x, y, z)
                for number in range(block.box_count):
                    other = terrain.box_of(block, number, x, y, z)
                    if floor < other.y1 <= soles.y1 and overlap(soles, other):
                        floor = other.y1
    return floor


@kernel
def touches_harm(terrain: Terrain, box: Box) -> bool:
    """Whether a box is in, or on, a block that hurts."""
    first, last = cells_of(swept(box, 0.0, -0.01, 0.0))
    for x in range(first.x, last.x):
        for z in range(first.z, last.z):
            for y in range(first.y, last.y):
                if is_harmful(terrain.block_at(x, y, z)):
                    return True
    return False

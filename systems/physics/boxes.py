"""All the boxes of an entity: its bounding box is number 0, and any parts follow."""

import math

from ...components import Parts
from ...ecs import Column, Phase, Rows, kernel, system
from ...terrain import Box, Vec, body_box, length, overlap
from ..api.base_body import BaseBody
from ..sensing.neighbour_grid import Grid, sort_neighbours


@system(Phase.INPUT, after=sort_neighbours)
def reach_parts(rows: Rows, parts: Column[Parts], grid: Grid) -> None:
    """Widen the grid's searches, so that they find an entity by its furthest part."""
    for row in rows:
        for number in range(parts[row].count):
            part = parts[row].boxes[number]
            grid.margin = max(grid.margin, length(part.left, 0.0, part.forward) + part.width / 2)


@kernel
def box_count(body: BaseBody) -> int:
    return 1 + body.get(Parts).count if body.has(Parts) else 1


@kernel
def nth_box(body: BaseBody, number: int) -> Box:
    if number == 0:
        return body.bounds
    part, (x, y, z), yaw = body.get(Parts).boxes[number - 1], body.feet, math.radians(body.rotation.yaw)
    x += part.left * math.cos(yaw) - part.forward * math.sin(yaw)
    z += part.left * math.sin(yaw) + part.forward * math.cos(yaw)
    return body_box(Vec(x, y + part.up, z), part.width, part.height)


@kernel
def touches(body: BaseBody, box: Box) -> bool:
    """Whether any of an entity's boxes overlaps this one."""
    for number in range(box_count(body)):
        if overlap(nth_box(body, number), box):
            return True
    return False

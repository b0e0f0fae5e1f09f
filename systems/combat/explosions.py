"""Fuses and blasts."""

import math

import numpy as np

from ...components import Attributes, Blast, Exploded, Explosive, Motion, Projectile
from ...components.body import MAX_SPEED
from ...components.things import MAX_POWER
from ...ecs import NOBODY, Array3, Column, Phase, Requests, Rows, Scratch, kernel, mix, symbol, system, unit
from ...terrain import AIR, Box, Cell, Terrain, Vec, is_clear
from ...terrain.blocks.block import dropped_count
from ...terrain.geometry import cell_of, clamp, distance, foot_of, grown, length, point_box
from ..api.body import Body
from ..blocks.editing import Builder, finish_edits, luck_at, put_block
from ..physics.boxes import box_count, nth_box
from .damage import deal_damage
from .death import drop_item

EXPLOSION = symbol("explosion")
STEP = 0.3  # blocks between the samples of a ray
_FADE = 0.225  # the strength that each step costs
_REACH = math.ceil(MAX_POWER * 1.3 / _FADE * STEP) + 1
_STRAYING = 4.0  # how far an entity may have moved since the grid was built


class Crater(Scratch):
    """The cells that a blast will break, round its own in the middle."""

    marked: Array3[np.bool_]

    def __init__(self) -> None:
        self.marked = np.zeros((2 * _REACH + 1,) * 3, np.bool_)


@system(Phase.LIFE)
def burn_fuses(rows: Rows, bodies: Column[Body], explosives: Column[Explosive]) -> None:
    for row in rows:
        if explosives[row].fuse >= 0:
            explosives[row].fuse -= 1
            if explosives[row].fuse <= 0:
                body = bodies[row]
                detonate(body, Vec(body.position.x, body.position.y + body.box.height / 16, body.position.z), 0)
                body.remove()


@kernel
def detonate(body: Body, at: Vec, by: int) -> None:
    """Queue the blast of a body's `Explosive`."""
    charge, blast = body.get(Explosive), body.emit(Blast)
    blast.x, blast.y, blast.z = at
    blast.power, blast.source, blast.by = charge.power, body.id, by
    blast.breaks_blocks, blast.hurts, blast.drops_all = charge.breaks_blocks, charge.hurts, charge.drops_all


@system(Phase.LIFE, after=burn_fuses, before=deal_damage, precompile=False)
def explode(blasts: Requests[Blast], builders: Column[Builder], crater: Crater) -> None:
    world = builders[0]
    for blast in blasts:
        centre, power = Vec(blast.x, blast.y, blast.z), clamp(blast.power, 0.0, MAX_POWER)
        reach = _mark_crater(world, crater, centre, power) if blast.breaks_blocks else -1
        _throw_bodies(world, blast, centre, power)
        _break(world, crater, cell_of(centre), reach, 1.0 if blast.drops_all else 1 / max(power, 1.0))
        news = world.emit(Exploded)
        news.x, news.y, news.z, news.power = blast.x, blast.y, blast.z, power
    finish_edits(world)


@kernel
def _mark_crater(world: Builder, crater: Crater, centre: Vec, power: float) -> int:
    """Send a ray through each point on the surface of a 16-cubed lattice. Returns the reach of the longest."""
    middle, reach = cell_of(centre), 0
    luck, corner = luck_at(world, middle), Cell(middle.x - _REACH, middle.y - _REACH, middle.z - _REACH)
    for ray in range(16**3):
        x, y, z = (ray >> 8) / 7.5 - 1, (ray >> 4 & 15) / 7.5 - 1, (ray & 15) / 7.5 - 1
        if max(abs(x), abs(y), abs(z)) < 0.99:
            continue
        strength, gone, size = power * (0.7 + 0.6 * unit(luck, ray)), 0.0, length(x, y, z)
        while strength > 0:
            cell = cell_of(Vec(centre.x + x * gone, centre.y + y * gone, centre.z + z * gone))
            block = world.terrain.block_at(*cell)
            if not block.air:
                strength -= STEP * (max(block.blast_resistance, 100.0 * (block.fluid != 0)) + 0.3)
                if strength > 0:
                    crater.marked[cell.x - corner.x, cell.y - corner.y, cell.z - corner.z] = True
                    reach = max(reach, int(gone * size) + 1)
            strength, gone = strength - _FADE, gone + STEP / size
    return reach


@kernel
def _break(world: Builder, crater: Crater, middle: Cell, reach: int, drop_chance: float) -> None:
    for x in range(-reach, reach + 1):
        for y in range(-reach, reach + 1):
            for z in range(-reach, reach + 1):
                if not crater.marked[x + _REACH, y + _REACH, z + _REACH]:
                    continue
                crater.marked[x + _REACH, y + _REACH, z + _REACH] = False
                cell = Cell(middle.x + x, middle.y + y, middle.z + z)
                block, luck = world.terrain.block_at(*cell), luck_at(world, cell)
                put_block(world, cell, AIR)
                if block.blasted_into:
                    world.spawn(block.blasted_into, foot_of(cell)).fuse = 10 + mix(luck, 0) % 20
                elif unit(luck, 1) < drop_chance:
                    drop_item(world, foot_of(cell), block.drops, dropped_count(block, luck), luck)


@kernel
def _throw_bodies(world: Builder, blast: Blast, centre: Vec, power: float) -> None:
    radius = 2 * power
    for near in world.grid.near(grown(point_box(centre), radius + _STRAYING, 0.0, radius + _STRAYING)):
        body = world.at(near.row)
        impact = _impact(body, centre, radius) if body.id != blast.source else -1.0
        if impact < 0:
            continue
        if blast.hurts and body.alive:
            body.hurt(7 * power * (impact**2 + impact) + 1, EXPLOSION).by = blast.by
        # A gust does not throw another, or each of a volley would scatter the rest.
        if blast.hurts or not (body.has(Explosive) and not body.get(Explosive).hurts):
            _throw(body, centre, impact)
        if blast.hurts and body.has(Projectile) and not body.has(Explosive):
            body.get(Projectile).owner = NOBODY  # Whom it hits now is not its shooter's doing.


@kernel
def _impact(body: Body, centre: Vec, radius: float) -> float:
    """How hard the blast strikes the worst placed of a body's boxes, from 0 to 1, or -1 if it reaches none."""
    impact = -1.0
    for number in range(box_count(body)):
        box = nth_box(body, number)
        gap = distance(Vec((box.x0 + box.x1) / 2, box.y0, (box.z0 + box.z1) / 2), centre)
        if gap <= radius and radius > 0:
            impact = max(impact, (1 - gap / radius) * exposure(body.terrain, box, centre))
    return impact


@kernel
def _throw(body: Body, centre: Vec, impact: float) -> None:
    to, velocity = body.feet if body.has(Explosive) else body.eyes, body.velocity
    gap = distance(to, centre)
    if gap > 1e-9 and (body.has(Motion) or body.has(Attributes)):
        velocity.x = clamp(velocity.x + impact * (to.x - centre.x) / gap, -MAX_SPEED, MAX_SPEED)
        velocity.y = clamp(velocity.y + impact * (to.y - centre.y) / gap, -MAX_SPEED, MAX_SPEED)
        velocity.z = clamp(velocity.z + impact * (to.z - centre.z) / gap, -MAX_SPEED, MAX_SPEED)


@kernel
def exposure(terrain: Terrain, box: Box, centre: Vec) -> float:
    """The share of a lattice of points in a box from which the centre can be seen."""
    width, height = box.x1 - box.x0, box.y1 - box.y0
    across, up = 2 * width + 1, 2 * height + 1  # steps; the last is cut short
    shift = (1 - math.floor(across + 1e-9) / across) / 2
    seen = points = 0
    for x in range(int(across + 1e-9) + 1):
        for y in range(int(up + 1e-9) + 1):
            for z in range(int(across + 1e-9) + 1):
                foot = box.y0 + height * y / up
                point = Vec(box.x0 + width * x / across + shift, foot, box.z0 + width * z / across + shift)
                seen, points = seen + is_clear(terrain, point, centre), points + 1
    return seen / points

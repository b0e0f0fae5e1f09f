"""Lets the seed vary where a scenario's mobs start. One seed gives the same starts in every rotation."""

import itertools
import math
import random

from ...components import Attributes, BoundingBox, Position, Rider, Rotation
from ...terrain import Terrain
from .scenario_world import ScenarioWorld

MAX_JITTER = 8.0  # blocks
_TRIES = 64
_EDGE = 1e-3  # blocks that a body keeps from a column that it may not enter


def jitter_starts(stage: ScenarioWorld, distance: float) -> None:
    """Move each mob by up to a distance along x and z, and turn it any way, unless its `[[spawn]]` gives a yaw.

    It moves only over columns that hold the same blocks as its own, from its floor to its head. So it stays on its
    side of a wall, on its sort of ground and in its pit.
    """
    sim, world = stage.sim, stage.world
    aimed = {entity for spawn in sim.scene.table.spawn if spawn.yaw is not None for entity in stage.named(spawn.name)}
    for entity in world.ids(Attributes):
        if world.has(entity, Rider):
            continue
        dice, feet = random.Random(f"{sim.seed} {sim.name} {entity}"), world.get(entity, Position)
        if entity not in aimed:
            rotation = world.get(entity, Rotation)
            rotation.yaw = rotation.head_yaw = stage.turn.yaw(dice.uniform(-180, 180))
        # One axis after the other, so that a corridor leaves it the whole distance along its length.
        for axis in ((1, 0, 0), (0, 0, 1)):
            for _ in range(_TRIES):
                step = dice.uniform(-distance, distance)
                x, _, z = (step * part for part in stage.turn.point(axis))
                if _is_even_ground(sim.terrain, feet, world.get(entity, BoundingBox), x, z):
                    feet.x, feet.z = feet.x + x, feet.z + z
                    break


def _is_even_ground(terrain: Terrain, feet: Position, box: BoundingBox, across: float, along: float) -> bool:
    def span(start: float, step: float) -> range:
        half = box.width / 2 + _EDGE
        return range(math.floor(start + min(step, 0) - half), math.floor(start + max(step, 0) + half) + 1)

    heights = range(max(math.floor(feet.y) - 1, terrain.y0), min(math.ceil(feet.y + box.height), terrain.y1))
    return all(
        terrain.has_cell(x, y, z)
        and terrain.state_at(x, y, z) == terrain.state_at(math.floor(feet.x), y, math.floor(feet.z))
        for x, y, z in itertools.product(span(feet.x, across), heights, span(feet.z, along))
    )

"""What each entity did in the latest tick. Checks read it as `just.jumped`, `just.turned` and so on."""

import numpy as np

from ..components import FOREVER, Controls, Position, Route, Waypoints
from ..ecs import Column, Phase, Rows, World, component, layout_of, system
from ..systems import Body
from ..systems.physics.travel import JUMP_DELAY
from ..terrain import Vec


@component
class Just:
    """What an entity did in the latest tick. Only the lab keeps it."""

    jumped: bool = False  # from the ground
    moved: float = 0.0  # blocks
    turned: float = 0.0  # degrees that its body turned, either way
    searched: bool = False  # for a route
    search_gap: int = FOREVER  # ticks since the search before this tick


@component
class Before:
    """What `Just` is measured from."""

    x: float = 0.0
    y: float = 0.0
    z: float = 0.0
    yaw: float = 0.0
    searched_at: int = -FOREVER


def enrol(world: World) -> None:
    """Begin to measure the entities that are new."""
    if len(world.rows(Position)) != len(world.rows(Position, Just)):
        rows = np.setdiff1d(world.rows(Position), world.rows(Just))
        for cls in (Just, Before):
            world.storage.write(layout_of(cls), rows, layout_of(cls).blank)


@system(Phase.INPUT)
def note_before(rows: Rows, bodies: Column[Body], before: Column[Before]) -> None:
    """This follows the tick's events, so being put somewhere is not moving."""
    for row in rows:
        before[row].x, before[row].y, before[row].z = bodies[row].feet
        before[row].yaw = bodies[row].rotation.yaw


@system(Phase.RENDER)
def note_changes(rows: Rows, bodies: Column[Body], befores: Column[Before], justs: Column[Just]) -> None:
    for row in rows:
        body, before, just = bodies[row], befores[row], justs[row]
        just.moved = body.distance_to(Vec(before.x, before.y, before.z))
        just.turned = abs((body.rotation.yaw - before.yaw + 180) % 360 - 180)
        just.jumped = body.has(Controls) and body.get(Controls).jump_cooldown == JUMP_DELAY
        if body.has(Waypoints):
            tick = body.clock.tick - 1  # the clock has moved on
            just.searched = body.get(Waypoints).searched_at == tick and body.get(Route).searched > 0
            just.search_gap = tick - before.searched_at
            if just.searched:
                before.searched_at = tick

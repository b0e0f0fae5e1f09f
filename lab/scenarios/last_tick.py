"""What each entity did in the latest tick. Checks read it as `just.jumped`, `just.turned` and so on."""

import numpy as np

from ...components import FOREVER, Controls, LastHurt, Position, Route, Waypoints
from ...ecs import Column, Phase, Rows, World, component, kernel, layout_of, system
from ...systems.api.body import Body
from ...systems.physics.travel import JUMP_DELAY
from ...terrain import Vec
from ...terrain.geometry import length

STILL = 0.025  # blocks a tick
PROGRESS = 2.0  # blocks


@component
class Just:
    """What an entity did in the latest tick. Only the lab keeps it."""

    jumped: bool = False  # from the ground
    moved: float = 0.0  # blocks
    turned: float = 0.0  # degrees that its body turned, either way
    searched: bool = False  # for a route
    search_gap: int = FOREVER  # ticks since the search before this tick
    hurt: bool = False  # it lost health
    struck: bool = False  # another lost health to it
    hits: int = 0  # on how many ticks one has, so far
    reversed: bool = False  # it moved against the way that it last did
    still: int = 0  # ticks in a row without moving
    idle: int = 0  # ticks since it struck, or got two blocks from where this was last 0
    strayed: float = 0.0  # blocks from where it started


@component
class Before:
    """What `Just` is measured from."""

    x: float = 0.0
    y: float = 0.0
    z: float = 0.0
    yaw: float = 0.0
    searched_at: int = -FOREVER
    way_x: float = 0.0  # its latest move across
    way_z: float = 0.0
    mark_x: float = 0.0  # where `idle` was last 0
    mark_y: float = 0.0
    mark_z: float = 0.0
    started: bool = False
    start_x: float = 0.0
    start_y: float = 0.0
    start_z: float = 0.0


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
        if not before[row].started:
            before[row].start_x, before[row].start_y, before[row].start_z = bodies[row].feet
            before[row].started = True


@system(Phase.RENDER)
def note_changes(rows: Rows, bodies: Column[Body], befores: Column[Before], justs: Column[Just]) -> None:
    for row in rows:
        body, before, just = bodies[row], befores[row], justs[row]
        just.moved = body.distance_to(Vec(before.x, before.y, before.z))
        just.strayed = body.distance_to(Vec(before.start_x, before.start_y, before.start_z)) if before.started else 0.0
        just.turned = abs((body.rotation.yaw - before.yaw + 180) % 360 - 180)
        just.jumped = body.has(Controls) and body.get(Controls).jump_cooldown == JUMP_DELAY
        just.struck = False
        _note_progress(body, before, just)
        if body.has(Waypoints):
            tick = body.clock.tick - 1  # the clock has moved on
            just.searched = body.get(Waypoints).searched_at == tick and body.get(Route).searched > 0
            just.search_gap = tick - before.searched_at
            if just.searched:
                before.searched_at = tick
    for row in rows:
        body, just = bodies[row], justs[row]
        just.hurt = body.has(LastHurt) and body.get(LastHurt).tick == body.clock.tick - 1
        attacker = body.find(body.get(LastHurt).by if just.hurt else 0)
        if attacker.exists and attacker.has(Just):
            theirs = attacker.get(Just)
            theirs.hits, theirs.struck, theirs.idle = theirs.hits + (not theirs.struck), True, 0


@kernel
def _note_progress(body: Body, before: Before, just: Just) -> None:
    x, z = body.position.x - before.x, body.position.z - before.z
    moves = length(x, 0.0, z) >= STILL
    just.reversed = moves and x * before.way_x + z * before.way_z < 0
    if moves:
        before.way_x, before.way_z = x, z
    just.still = just.still + 1 if just.moved < STILL else 0
    just.idle += 1
    if body.distance_to(Vec(before.mark_x, before.mark_y, before.mark_z)) >= PROGRESS:
        before.mark_x, before.mark_y, before.mark_z = body.feet
        just.idle = 0

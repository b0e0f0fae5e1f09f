"""Driving, walking, teleporting and riding."""

import math
from collections.abc import Sequence
from typing import Any

from ... import components as c
from ...ecs import InputError, World, kernel
from ...systems.api.body import Body
from ...systems.api.mob import Mob
from ...systems.physics import mounts
from ...systems.physics.riding import Dismount, let_off
from ...terrain import Vec
from ...terrain.positions import check_place, point
from ..engine import Engine, require
from .entities import set_fields


def drive(world: World, entity: int, yaw: float | None, keys: dict[str, Any]) -> None:
    require(world, Mob, entity)
    controls, rotation = world.get(entity, c.Controls), world.get(entity, c.Rotation)
    if not controls.driven:
        stop(world, entity)
    for key, value in {**keys, "pace": 1.0, "driven": True}.items():
        if value is not None:
            setattr(controls, key, value)
    if yaw is not None:
        rotation.yaw = rotation.head_yaw = math.remainder(yaw, 360) if math.isfinite(yaw) else yaw


def walk_to(world: World, entity: int, goal: Sequence[float], within: float, speed: float) -> None:
    if not (0 <= within <= 1024 and 0 < speed <= 100):
        raise InputError(f"within must be from 0 to 1024 and speed from 0 to 100, not {within} and {speed}")
    goal = point(goal)
    stop(world, entity)
    _order(world.view(Mob, entity), goal, speed, within)


@kernel
def _order(mob: Mob, goal: Vec, pace: float, within: float) -> None:
    mob.walk_to(goal, pace, within)
    mob.route.ordered = True


def stop(world: World, entity: int) -> None:
    require(world, Mob, entity)
    route, controls = world.storage.column(c.Route)[world.row(entity)], world.get(entity, c.Controls)
    route.status, route.ordered, route.wanted, route.count, route.next = c.Status.IDLE, False, False, 0, 0
    controls.forward = controls.strafe = controls.up = 0.0
    controls.driven = controls.jump = controls.sprint = controls.sneak = False


def teleport(engine: Engine, entity: int, at: Sequence[float]) -> None:
    require(world := engine.world, Body, entity)
    x, y, z = check_place(engine.terrain, at)
    if world.has(entity, c.Rider):
        dismount(engine, entity)
    if world.has(entity, c.Controls) and not world.get(entity, c.Controls).driven:
        stop(world, entity)
    set_fields(world, entity, "Position", x=x, y=y, z=z)
    set_fields(world, entity, "Velocity", x=0, y=0, z=0)
    set_fields(world, entity, "Contact", fall_distance=0, on_ground=False)


def mount(world: World, rider: int, vehicle: int) -> None:
    require(world, Body, rider)
    require(world, Body, vehicle)
    mounts.mount(world, rider, vehicle, mounts.passengers(world, vehicle))


def dismount(engine: Engine, rider: int) -> None:
    require(engine.world, Body, rider)
    engine.world.emit(Dismount(rider))
    engine.schedule.run(let_off)

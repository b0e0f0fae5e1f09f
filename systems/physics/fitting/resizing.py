"""Keeps mobs clear of blocks as they appear, crouch, lie down and get up."""

import math

from ....components import External, Stature
from ....components.requests import Misfit, PostureChange
from ....ecs import Column, Phase, Requests, kernel, system
from ....terrain import Vec, clamp
from ...api.base_mob import BaseMob
from ...api.memories import Holds, memory
from ..pushing import Jostling
from .room import find_room, put_at

NO_ROOM = memory("has_no_room", Holds.FLAG)
RETRY_TICKS = 10  # between looks for room
SHUFFLE = 0.5  # how much further than it grows a mob may be moved to find room, in blocks
LEAST_SIZE = 0.01


@kernel
def resize(mob: BaseMob, width: float, height: float) -> bool:
    """Give a mob's box another size, if there is room where it is or close by. Its eyes are left to the caller."""
    box, found, place = mob.box, True, mob.feet
    if (width > box.width or height > box.height) and not (box.ghost or mob.has(External)):
        reach = 0.0 if mob.contact.carried else max(width - box.width, 0.0) / 2 + SHUFFLE
        found, place = find_room(mob.terrain, place, (box.width, box.height), (width, height), reach, False)
    if found:
        box.width, box.height = width, height
        mob.forget(NO_ROOM)
        put_at(mob, place)
    else:
        mob.remember(NO_ROOM, 1.0, 2 * RETRY_TICKS)
    return found


@system(Phase.NAVIGATE, precompile=False)
def change_postures(changes: Requests[PostureChange], mobs: Column[BaseMob], jostling: Jostling) -> None:
    """It comes before routes are planned. One that has no room to get up stays low, and tries again."""
    for change in changes:
        mob = mobs[0].find(change.entity)
        if not (mob.exists and mob.has(Stature)):
            continue
        posture = mob.get(Stature)
        posture.waiting &= not change.waited
        if change.share:
            _take_up(mob, change)
            jostling.crowds[mob.row] *= not change.moves  # It has left those who were pushing it.
        if posture.height and (not change.waited or (mob.clock.tick + mob.id) % RETRY_TICKS == 0):
            _fit_box(mob)
        if posture.height and not (_is_as_wanted(mob) or posture.waiting):
            again, posture.waiting = mob.emit(PostureChange), True
            again.entity, again.waited = mob.id, True


@kernel
def _take_up(mob: BaseMob, change: PostureChange) -> None:
    posture, box = mob.get(Stature), mob.box
    if not posture.height:
        posture.width, posture.height, posture.eye_height = box.width, box.height, box.eye_height
    if not posture.lying:
        posture.was_pushable = box.pushable
    posture.share, posture.lying = clamp(change.share, 0.0, 1.0), change.lies
    box.pushable = posture.was_pushable and not change.lies
    if change.lies:
        mob.rotation.yaw = mob.rotation.head_yaw = change.yaw
    if change.moves and not (mob.contact.carried or mob.has(External)):
        mob.velocity.y, mob.contact.fall_distance = min(mob.velocity.y, 0.0), 0.0
        put_at(mob, Vec(change.x, change.y, change.z))


@kernel
def _wanted_height(posture: Stature) -> float:
    return max(posture.height * posture.share, LEAST_SIZE)


@kernel
def _is_as_wanted(mob: BaseMob) -> bool:
    return mob.box.width == mob.get(Stature).width and mob.box.height == _wanted_height(mob.get(Stature))


@kernel
def _fit_box(mob: BaseMob) -> None:
    posture = mob.get(Stature)
    if _is_as_wanted(mob) or resize(mob, posture.width, _wanted_height(posture)):
        mob.box.eye_height = posture.eye_height * posture.share
        if posture.share == 1:
            posture.width = posture.height = posture.eye_height = 0.0


@system(Phase.PHYSICS, precompile=False)
def clear_blocks(misfits: Requests[Misfit], mobs: Column[BaseMob]) -> None:
    """Move a mob out of blocks, to the side that its middle is on. If its middle is in one too, it stays.

    A door is the exception, whose leaf pushes it into the doorway.
    """
    for misfit in misfits:
        mob = mobs[0].find(misfit.entity)
        if mob.exists:
            (width, height), middle = (mob.box.width, mob.box.height), Vec(misfit.x, misfit.y, misfit.z)
            found, place = find_room(mob.terrain, middle, (0.0, height), (width, height), width / 2, False)
            if not found:
                if mob.terrain.block_around(middle).door:
                    middle = Vec(_past_a_leaf(middle.x), middle.y, _past_a_leaf(middle.z))
                found, place = find_room(
                    mob.terrain, middle, (0.0, height), (width, height), width / 2 + SHUFFLE, False
                )
            if found:
                mob.velocity.y = min(mob.velocity.y, 0.0)
                put_at(mob, place)


@kernel
def _past_a_leaf(coordinate: float) -> float:
    return math.floor(coordinate) + clamp(coordinate % 1, 0.25, 0.75)

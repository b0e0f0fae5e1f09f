"""Brings living entities from an old definition of their type to a new one."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from .. import components as c
from ..components.brain import Agenda, Brain, Claims, Group, Lists, MoreMemory
from ..components.requests import PostureChange
from ..components.utility import Ratings, Utility
from ..ecs import Array, Column, World, kernel, layout_of, symbol
from ..systems.relations import Kin
from ..systems.selection.goals import switch_off_goals
from ..systems.selection.task_runner import TaskView, switch_off
from .spawner import LinkedType

# These are numbered by the definition, and mean nothing under another.
MIND = (c.Goals, c.Tasks, Agenda, Brain, Group, Utility, Ratings)
# A definition only says how these start.
_ITS_OWN = (c.Kind, c.Position, c.Velocity, c.Rotation, c.Memory, MoreMemory, Lists, Claims)
_SIZES = ("width", "height", "eye_height")
# An entity can come by these in its life, so it keeps them whatever its type has.
_KEPT = (*_ITS_OWN, c.Age, c.Allegiance, c.Inventory, c.LastHurt)


def rows_of(world: World, kind: LinkedType) -> NDArray[Any]:
    rows = world.rows(c.Kind)
    return rows[world.storage.column(c.Kind)["name"][rows] == kind.prefab[c.Kind]["name"][0]]


def stand_down(world: World, kind: LinkedType) -> None:
    """Interrupt all that a type's mobs are doing. Its old definition must still be live."""
    if kind.definition.is_mob and len(rows := rows_of(world, kind)):
        mobs: Any = world.view(TaskView)
        world.sync()
        world.clock.stream = symbol("reload")
        _stand_down(mobs, rows, kind.mind.scoring.card.tasks_end)


@kernel
def _stand_down(mobs: Column[TaskView], rows: Array[np.int32], tasks: int) -> None:
    for row in rows:
        mob = mobs[row]
        switch_off_goals(mob)
        if mob.has(Agenda):
            switch_off(mob, 0, max(mob.species.entries, tasks))
        mob.stop_walking()


def reset_minds(world: World, rows: NDArray[Any], kind: LinkedType) -> None:
    """Have mobs choose afresh. They keep their memories."""
    for cls in MIND:
        if cls in kind.prefab:
            world.storage.write(layout_of(cls), rows, kind.prefab[cls])
        else:
            _take_away(world, rows, cls)
    for holder in (place.storage.holder for place in kind.mind.states if place.storage.holder):
        world.storage.write(layout_of(holder), rows, kind.prefab[holder])


def refit(world: World, old: LinkedType, new: LinkedType) -> None:
    """Write what differs between the two. So what one entity has of its own stays, unless that very field changed."""
    rows = rows_of(world, new)
    babies = rows[world.storage.column(c.Age)["small"][rows]]
    sizes = world.storage.column(c.BoundingBox)[rows]
    _take_full_size(world, rows)
    _scale(world, babies, old.kin, -1)
    points = world.storage.column(c.Health)["points"][rows]
    for cls in [cls for cls in old.prefab if cls not in new.prefab and cls not in _KEPT]:
        _take_away(world, rows, cls)
    for cls, record in new.prefab.items():
        layout, holders = layout_of(cls), np.intersect1d(rows, world.rows(cls))
        before = old.prefab.get(cls, layout.blank)
        for field in layout.fields if cls not in _ITS_OWN else ():
            if before[field].tobytes() != record[field].tobytes():
                world.storage.column(cls)[field][holders] = record[field]
        if cls not in old.prefab:
            world.storage.write(layout, np.setdiff1d(rows, holders), record)
    if c.Health in old.prefab:
        health = world.storage.column(c.Health)
        health["points"][rows] = np.minimum(points, health["maximum"][rows])
    _scale(world, babies, new.kin, 1)
    if new.definition.is_mob:
        _wait_for_room(world, rows, sizes)
    reset_minds(world, rows, new)


def _take_full_size(world: World, rows: NDArray[Any]) -> None:
    boxes, postures = world.storage.column(c.BoundingBox), world.storage.column(c.Stature)
    low = np.intersect1d(rows[postures["height"][rows] > 0], world.rows(c.Stature))
    for field in _SIZES:
        boxes[field][low], postures[field][low] = postures[field][low], 0


def _wait_for_room(world: World, rows: NDArray[Any], before: NDArray[Any]) -> None:
    """Those that would be larger keep the size that they had, until `change_postures` finds them room."""
    boxes, postures = world.storage.column(c.BoundingBox), world.storage.column(c.Stature)
    waits = (boxes["width"][rows] > before["width"]) | (boxes["height"][rows] > before["height"])
    waits |= postures["share"][rows] < 1
    for field in _SIZES:
        postures[field][rows[waits]] = boxes[field][rows[waits]]
        boxes[field][rows[waits]] = np.minimum(boxes[field][rows[waits]], before[field][waits])
    for entity in world.storage.ids[rows[waits]].tolist():
        world.emit(PostureChange(entity))


def forget(world: World, names: list[str]) -> None:
    """Have everyone lose the memories with these names."""
    for cls in (c.Memory, MoreMemory) if names else ():
        slots = world.storage.column(cls)["slots"]
        slots["expires"][np.isin(slots["name"], [symbol(name) for name in names])] = -1


def _scale(world: World, babies: NDArray[Any], kin: Kin, power: int) -> None:
    for field in _SIZES:
        world.storage.column(c.BoundingBox)[field][babies] *= kin.baby_scale**power
    world.storage.column(c.Attributes)["speed"][babies] *= kin.baby_speed**power


def _take_away(world: World, rows: NDArray[Any], cls: type) -> None:
    if len(holders := np.intersect1d(rows, world.rows(cls))):
        world.storage.erase(layout_of(cls), holders)

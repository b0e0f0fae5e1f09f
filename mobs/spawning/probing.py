"""Asks a condition of a mob that does not exist: would it hold, if one stood here?"""

import weakref
from collections.abc import Sequence
from typing import Any

from ... import components as c
from ...ecs import Clock, World
from ...systems.relations import Relations
from ...systems.species_registry import SpeciesRegistry
from ...terrain import Terrain
from ..spawner import LinkedType, Spawner

_SHARED = (Terrain, c.Environment, Clock, SpeciesRegistry, Relations)
_worlds = weakref.WeakKeyDictionary[Spawner, World]()


def holds_at(spawner: Spawner, kind: LinkedType, condition: str, places: Sequence[Sequence[float]]) -> list[bool]:
    """The mob stands in a world of its own, which shares the blocks, the sky and the time with the real one."""
    if not condition.strip():
        return [True] * len(places)
    asked, answers = spawner.condition(condition), []
    with spawner.world.esper:
        world, entity = _stand_in(spawner, kind)
        position: Any = world.storage.column(c.Position)
        for place in places:
            position[world.row(entity)] = tuple(place)
            answers.append(abs(asked.value(world, entity)) > 0)
    return answers


def _stand_in(spawner: Spawner, kind: LinkedType) -> tuple[World, int]:
    if spawner not in _worlds:
        _worlds[spawner] = World()
    world = _worlds[spawner]
    for cls in _SHARED:
        if world.resource(cls) is not spawner.world.resource(cls):
            world.provide(spawner.world.resource(cls))
    for part in spawner.linker.parts:
        world.view(part.view)
    for entity in world.ids():
        world.remove(entity)
    world.publish_events()
    return world, world.create_many(1, kind.prefab)[0]

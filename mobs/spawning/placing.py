"""Carries out a scene's `[[spawn]]` entries, and `Simulation.spawn`, which takes the same keys."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from ... import components as c
from ...components import Account, Dose
from ...ecs import InputError, Resource, Schedule, World, symbol, unknown
from ...schema.toml import Problems
from ...systems.combat.effects import effect_symbol, give_effects
from ...systems.physics.mounts import mount
from ...terrain import Terrain
from ...terrain.positions import check_place
from ..spawner import Spawner, adopt
from .fields import scatter, spawn_fields
from .keys import Placement


class RemovedError(InputError, KeyError):
    """A name belongs to an entity that is gone. It is a `KeyError` too, as for the id of one."""

    __str__ = InputError.__str__


class Roster(Resource):
    """The entities that were spawned with a name."""

    ids: dict[str, int]

    def __init__(self) -> None:
        self.ids = {}

    def entity(self, name: str, world: World) -> int:
        if name not in self.ids:
            raise unknown("entity", name, self.ids)
        if self.ids[name] not in world:
            raise RemovedError(f"the entity called {name!r} has been removed")
        return self.ids[name]


def place(
    spawner: Spawner,
    schedule: Schedule,
    placement: Placement,
    problems: Problems,
    key: str = "",
    at: Sequence[float] | None = None,
) -> list[int]:
    """Make the entities of one entry, with their effects, owner and passengers."""
    world, kind, at = spawner.world, spawner.type_of(placement.mob), at or placement.at
    terrain, roster = world.resource(Terrain), world.resource(Roster)
    fields = spawn_fields(placement, kind, terrain, problems, key)
    if placement.name and (placement.count != 1 or roster.ids.get(placement.name, 0) in world):
        problems.add(f"{key}.name", f"only one entity can be called {placement.name!r}")
    places, owner = np.zeros((0, 3)), 0
    with problems.at(f"{key}.owner"):
        owner = roster.entity(placement.owner, world) if placement.owner else 0
    with problems.at(key):
        if at:
            places = np.tile(check_place(terrain, at), (placement.count, 1))
        else:
            random = np.random.default_rng([world.clock.seed, world.esper.ids.last])
            places = scatter(terrain, kind, placement, random)
            yaws = random.uniform(-180, 180, len(places))
            fields.setdefault(c.Rotation, {"yaw": yaws, "head_yaw": yaws})
    problems.raise_any()

    entities = spawner.spawn(placement.mob, places, fields)
    if placement.name:
        roster.ids[placement.name] = entities[0]
        world.add(entities[0], c.Name(placement.name))
        if c.Player in kind.prefab:
            world.add(entities[0], Account(symbol(placement.name)))
    for entity in entities if owner else ():
        adopt(world, kind.definition, entity, owner)
    for effect, level in placement.effects.items():
        dose(schedule, entities, effect, level, c.FOREVER)
    aboard = defaultdict[int, list[int]](list)
    for index, passenger in enumerate(placement.passengers):
        seat = f"{key}.passengers[{index}]"
        for vehicle, spot in zip(entities, places.tolist(), strict=True):
            for rider in place(spawner, schedule, passenger, problems, seat, spot):
                with problems.at(seat):
                    mount(world, rider, vehicle, aboard[vehicle])
                    aboard[vehicle].append(rider)
    problems.raise_any()
    return entities


def dose(schedule: Schedule, entities: list[int], effect: str, level: int, ticks: int) -> None:
    """Give mobs a status effect now."""
    for entity in entities:
        schedule.world.emit(Dose(entity, effect_symbol(effect), level, ticks))
    schedule.run(give_effects)


def kinds_in(placements: list[Placement]) -> list[str]:
    return [mob for placement in placements for mob in (placement.mob, *kinds_in(placement.passengers))]

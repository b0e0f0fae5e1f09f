"""Carries out a scene's `[[spawner]]` entries."""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ... import components as c
from ...components.regions import Spawnling
from ...ecs import Phase, System, World
from ...schema.toml import Problems
from ...systems.regions import Region
from ...systems.spawning.floors import pick_floors
from ...terrain import Terrain
from ..spawner import LinkedType, Spawner
from .fields import is_swimmer, spawn_fields, spawning_box
from .keys import SpawnerTable
from .probing import holds_at

TRIES = 32  # places for each mob that is due


def spawner_system(spawner: Spawner, entries: list[SpawnerTable], regions: list[Region]) -> System:
    boxes = {region.name: region for region in regions}

    def run_spawners(world: World) -> None:
        """Make mobs at each spawner's rate, up to its cap, and once a second remove those far from every player."""
        tick = world.clock.tick
        for number, entry in enumerate(entries):
            due = _due_by(tick + 1, entry.rate) - _due_by(tick, entry.rate)
            if due and (wanted := min(due, entry.cap - len(_brood(world, number)))) > 0:
                box = boxes.get(entry.region, entry)
                _spawn(spawner, entry, number, wanted, spawning_box(world.resource(Terrain), box.start, box.end))
            if entry.despawn is not None and tick % c.TICKS_PER_SECOND == 0:
                _despawn(world, number, entry.despawn)

    return System(run_spawners, Phase.LIFE)


def _due_by(tick: int, rate: float) -> int:
    return math.floor(tick * rate / c.TICKS_PER_SECOND)


def _brood(world: World, number: int) -> NDArray[Any]:
    rows = world.rows(Spawnling)
    return rows[world.storage.column(Spawnling)["spawner"][rows] == number]


def _spawn(spawner: Spawner, entry: SpawnerTable, number: int, wanted: int, box: tuple[Any, Any]) -> None:
    world, kind = spawner.world, spawner.type_of(entry.mob)
    terrain, random = world.resource(Terrain), np.random.default_rng([world.clock.seed, world.clock.tick, number])
    places = _floors(terrain, kind, box, TRIES * wanted, random)
    places = places[_from_players(world, places) >= entry.keep_away]
    places = places[np.array(holds_at(spawner, kind, entry.when, places.tolist()), bool)][:wanted]
    if len(places):
        fields = spawn_fields(entry.placement, kind, terrain, Problems(""), "")
        yaws = random.uniform(-180, 180, len(places))
        fields |= {c.Rotation: {"yaw": yaws, "head_yaw": yaws}, Spawnling: {"spawner": number}}
        spawner.spawn(entry.mob, places, fields)


def _floors(
    terrain: Terrain, kind: LinkedType, box: tuple[Any, Any], tries: int, random: np.random.Generator
) -> NDArray[Any]:
    """Random places where a body fits, on any floor of a box: indoors and in caves as well as on top."""
    (low, high), body, swims = box, kind.prefab[c.BoundingBox][0], is_swimmer(kind)
    places = random.uniform(low, high, (tries, 3))
    places[:, ::2], places[:, 1] = np.floor(places[:, ::2]) + 0.5, random.random(tries)
    pick_floors(terrain, places, np.zeros((1, 3)), body["width"], body["height"], low[1], high[1], swims)
    return places[~np.isnan(places[:, 1])]


def _despawn(world: World, number: int, distance: float) -> None:
    """As in the game, none goes while there is no player, nor does one that has a name or an owner."""
    rows = np.setdiff1d(_brood(world, number), [world.row(entity) for entity in _named(world)]).astype(np.intp)
    gaps = _from_players(world, _feet(world, rows))
    far = np.isfinite(gaps) & (gaps > distance) & (world.storage.column(c.Allegiance)["owner"][rows] == 0)
    for entity in world.storage.ids[rows[far]].tolist():
        world.remove(entity)


def _named(world: World) -> list[int]:
    return [entity for entity in world.esper.holders.get(c.Name, ()) if entity in world.storage.row_of]


def _feet(world: World, rows: NDArray[Any]) -> NDArray[Any]:
    return np.stack([world.storage.column(c.Position)[axis][rows] for axis in "xyz"], axis=1)


def _from_players(world: World, places: NDArray[Any]) -> NDArray[Any]:
    """How far each place is from the nearest player."""
    gaps = np.full(len(places), math.inf)
    for player in _feet(world, world.rows(c.Player)):
        np.minimum(gaps, np.linalg.norm(places - player, axis=1), out=gaps)
    return gaps

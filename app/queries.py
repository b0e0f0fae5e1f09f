"""What can be asked of a world. Asking changes nothing."""

import math
from collections.abc import Iterable, Sequence
from numbers import Integral, Real

import numpy as np

from .. import components as c
from ..ecs import InputError, World, unknown
from ..mobs import check_type
from ..mobs.explain import explanation
from ..schema.toml import normal_name
from ..systems.api.body import Body
from ..systems.regions import count_by_kind
from ..systems.spawning.floors import settle
from ..terrain import Terrain, Vec, editing
from ..terrain.positions import point
from .engine import Engine, require


def population(world: World) -> dict[str, int]:
    return count_by_kind(world.storage.column(c.Kind)["name"][world.rows(c.Kind)])


def nearby(engine: Engine, centre: Sequence[float] | int, radius: float, of: str | Iterable[str] | None) -> list[int]:
    if not (isinstance(radius, Real) and radius >= 0):
        raise InputError(f"a radius is a number of blocks, 0 or more, not {radius!r}")
    world, rows = engine.world, engine.world.rows(c.Position)
    if isinstance(centre, Integral):
        rows, centre = rows[rows != world.row(int(centre))], list(world.get(int(centre), c.Position))  # pyright: ignore
    places = world.storage.column(c.Position)
    gaps = np.sqrt(sum((places[axis][rows] - at) ** 2 for axis, at in zip("xyz", point(centre), strict=True)))
    wanted = gaps <= radius
    if of is not None:
        names = [
            normal_name(str(name)) for name in (of if isinstance(of, Iterable) and not isinstance(of, str) else [of])
        ]
        if strange := set(names).difference(engine.library.kind_names):
            raise unknown("mob or tag", min(strange), engine.library.kind_names)
        wanted &= np.isin(world.storage.column(c.Kind)["name"][rows], engine.kinds_of(names))
    ids = world.storage.ids[rows[wanted]]
    return ids[np.lexsort((ids, gaps[wanted]))].tolist()


def light(engine: Engine, cell: Sequence[int]) -> int:
    sky, lamp = engine.terrain.light_at(*editing.checked_cell(engine.terrain, cell))
    return max(lamp, sky - engine.environment.darkening)


def block_name(terrain: Terrain, state: int, properties: bool) -> str:
    states = terrain.palette.states
    if not 0 <= state < len(states):
        raise InputError(f"this terrain has no block with the number {state}")
    return str(states[state]) if properties else states[state].name


def find_floor(engine: Engine, mob: str, at: Sequence[float]) -> Vec | None:
    terrain, box, places = (
        engine.terrain,
        check_type(engine.library, mob).prefab[c.BoundingBox][0],
        np.array([point(at)]),
    )
    x, y, z = map(math.floor, places[0])
    if not terrain.has_column(x, z):
        return None
    settle(terrain, places, box["width"], box["height"], terrain.y0, y + 1, False)
    return None if np.isnan(places[0, 1]) else Vec(*places[0].tolist())


def explain(engine: Engine, entity: int) -> explanation.Explanation:
    return explanation.explain(engine.spawner, entity)


def evaluate(engine: Engine, entity: int, expression: str) -> float:
    require(engine.world, Body, entity)
    return engine.spawner.condition(expression).value(engine.world, entity)

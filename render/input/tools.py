"""The changes that a user makes by pointing. Each runs between ticks, as orders that the history logs."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...app import Simulation
from ...components import BoundingBox, Equipment, Goals
from ...ecs import InputError
from ...mobs import check_type
from ...terrain import Cell, State
from ..reports.formatting import title_of
from .aiming import Aim, Ray, aim_at_blocks, feet_of

_FACINGS = ("south", "west", "north", "east")  # by quarter turns of yaw


class Click(NamedTuple):
    ray: Ray
    entity: int | None  # the nearest whose box is on the ray
    point: NDArray[Any] | None  # of that box

    def entity_in_sight(self, sim: Simulation) -> int | None:
        """The entity, unless a block hides it."""
        if self.entity is None or self.point is None or self.entity not in sim.world:
            return None
        way = self.point - self.ray.start
        distance = float(np.linalg.norm(way))
        aim = aim_at_blocks(sim.terrain, Ray(self.ray.start, tuple(way / distance)))
        return self.entity if aim is None or aim.distance > distance else None


def ground(sim: Simulation, ray: Ray, firm: bool = True) -> Aim:
    if (aim := aim_at_blocks(sim.terrain, ray, firm)) is None:
        raise InputError("Point at a block.")
    return aim


def spawn(sim: Simulation, ray: Ray, mob: str, baby: bool = False, count: int = 1) -> int:
    """It faces the camera. Returns the first."""
    kind, aim = check_type(sim.library, mob), ground(sim, ray)
    x, y, z = aim.footing(float(kind.prefab[BoundingBox]["width"][0]))
    keys: dict[str, Any] = {"baby": True} if baby and kind.definition.is_mob else {}
    if count == 1:
        return sim.spawn(mob, (x, y, z), yaw=_yaw_of(ray) + 180, **keys)
    radius, terrain = round(count**0.5), sim.terrain
    corners = np.add(aim.beside, [(-radius, -2, -radius), (radius, 2, radius)])
    low, high = corners.clip(terrain.origin, np.add(terrain.origin, terrain.size) - 1).tolist()
    return sim.spawn_many(mob, count, **keys, **{"from": low, "to": high})[0]


def move(sim: Simulation, ray: Ray, entity: int) -> None:
    """Put an entity down where the pointer is, at rest."""
    world, aim = sim.world, aim_at_blocks(sim.terrain, ray)
    if aim is None or not (world.has(entity, BoundingBox) and sim.terrain.has_column(*aim.beside[::2])):
        return
    place = aim.footing(world.get(entity, BoundingBox).width)
    if place != tuple(feet_of(world, entity)):
        sim.teleport(entity, place)


def send(sim: Simulation, ray: Ray, mob: int) -> None:
    if not sim.world.has(mob, Goals):
        raise InputError(f"{title_of(sim, mob)} is not a mob, and takes no orders.")
    sim.walk_to(mob, ground(sim, ray).footing(1))


def break_block(sim: Simulation, aim: Aim) -> None:
    state = _state(sim, aim.cell)
    sim.set_block(aim.cell, "air")
    if _is_tall_door(state):
        other = aim.cell._replace(y=aim.cell.y + (1 if state.properties["half"] == "lower" else -1))
        if _state(sim, other).name == state.name:
            sim.set_block(other, "air")


def swing_door(sim: Simulation, aim: Aim) -> bool:
    """Open or shut a door, gate or trapdoor, if that is what was pointed at."""
    state = _state(sim, aim.cell)
    if "open" not in state.properties:
        return False
    for y in range(aim.cell.y - 1, aim.cell.y + 2):
        part = _state(sim, cell := aim.cell._replace(y=y))
        if y == aim.cell.y or (part.name == state.name and "door" in state.type.tags):
            sim.set_block(cell, str(part.with_properties(open=str(state.properties["open"] == "false").lower())))
    return True


def place_block(sim: Simulation, aim: Aim, ray: Ray, block: str) -> None:
    """Against the face that was pointed at, or in place of a plant. Stairs and the like face as in the game."""
    terrain, catalogue = sim.terrain, sim.terrain.palette.catalogue
    replaces = "replaceable" in _state(sim, aim.cell).type.tags
    cell, state = aim.cell if replaces else aim.beside, catalogue.parse_state(block)
    if "facing" in state.properties:
        on_wall = "climbable" in state.type.tags and aim.beside.y == aim.cell.y
        way = np.subtract(aim.beside, aim.cell) if on_wall else ray.way
        facing = _FACINGS[round(_yaw_of(Ray(ray.start, tuple(way))) / 90) % 4]
        block = f"{block}[facing={facing}]" if facing in catalogue.allowed(block)["facing"] else block
    if not sim.place_block(cell, block):
        raise InputError("There is something in the way.")
    if _is_tall_door(state) and terrain.has_cell(cell.x, cell.y + 1, cell.z):
        sim.fill(cell, (cell.x, cell.y + 1, cell.z), block)


def equip(sim: Simulation, mob: int, item: str) -> None:
    """Armour is put on, and anything else is held."""
    if not sim.world.has(mob, Equipment):
        raise InputError(f"{title_of(sim, mob)} has no hands.")
    sim.equip(mob, sim.item(item).worn_on, item)


def _state(sim: Simulation, cell: Cell) -> State:
    return sim.terrain.palette.states[sim.terrain.state_at(*cell)]


def _is_tall_door(state: State) -> bool:
    return "door" in state.type.tags and "half" in state.properties


def _yaw_of(ray: Ray) -> float:
    return float(np.degrees(np.arctan2(-ray.way[0], ray.way[2])))

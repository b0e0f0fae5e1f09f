"""Whether a mob can get somewhere at all, and by which ways; and everywhere that it can get to."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from .. import components as c
from ..ecs import Array2, Column, InputError, Struct, kernel
from ..ecs.documents import normal_name
from ..mobs import EntityType, check_type
from ..systems import Mob
from ..systems.navigation.frontier import SAME_PLACE
from ..systems.navigation.strides import settle
from ..systems.navigation.traveller import Traveller
from ..systems.physics.collision import is_free
from ..terrain import AIR, LAVA, WATER, Terrain, Vec, is_clear
from ..terrain.geometry import body_box, cell_of
from .entrances import Entrances, Way
from .flood import MAX_PLACES, Flood, too_many_places
from .paths import Point
from .probing import holds_at
from .spawning import check_place, point

if TYPE_CHECKING:
    from .core import Core

S = TypeVar("S", bound=Struct)

OUTSIDE = "outside"
_FIGURE = (c.BoundingBox, c.Attributes, c.Navigator)


@dataclass(frozen=True)
class ReachMap:
    places: NDArray[np.float64]  # for the feet, a row of x, y, z each
    distances: NDArray[np.float64]  # how far each is, on foot
    complete: bool  # false if it was cut short at `max_places`


@dataclass(frozen=True)
class Reach:
    mob: str
    goal: Point
    ways: list[Way]  # the shortest first
    nearest: Point  # of the places that it can get to
    notes: list[str]  # what could make the answer misleading
    places: NDArray[np.float64] = field(repr=False)  # all that it can get to

    @property
    def reached(self) -> bool:
        return bool(self.ways)

    def __str__(self) -> str:
        goal, nearest = (",".join(f"{round(n, 2):.10g}" for n in place) for place in (self.goal, self.nearest))
        if self.ways:
            lines = [f"{self.mob} can get to {goal}, by {len(self.ways)} way{'s' * (len(self.ways) > 1)}:"]
            lines += [f"  {number}. {way}; {way.length:.0f} blocks" for number, way in enumerate(self.ways, 1)]
        else:
            lines = [f"{self.mob} cannot get to {goal}"]
            lines += [f"  All {len(self.places):,} places that it can get to were tried. The nearest is {nearest}"]
        return "\n".join(lines + [f"  Note: {note}" for note in self.notes])


def reach(
    sim: "Core",
    mob: str,
    goal: Sequence[float],
    start: Sequence[float] | str = OUTSIDE,
    baby: bool = False,
    max_drop: float | None = None,
) -> Reach:
    """Try every place that a type of mob can get to from a point, or from all round the edge of the terrain."""
    kind, terrain, goal = _type_of(sim, mob), sim.terrain, check_place(sim.terrain, goal)
    name, flood, notes = kind.definition.name, Flood(), list[str]()
    figure: list[Any] = [kind.prefab[cls].copy() for cls in _FIGURE]
    for measure in ("width", "height") if baby else ():
        figure[0][measure] *= kind.kin.baby_scale
    _become(flood.traveller, *figure)
    if max_drop is not None:
        if not max_drop >= 0:
            raise InputError(f"max_drop is a distance, not {max_drop!r}")
        flood.traveller.drop = min(max_drop, terrain.size.y)
    from_outside = isinstance(start, str) and normal_name(start) == OUTSIDE
    starts = _edge(flood.traveller, terrain) if from_outside else np.array([check_place(terrain, start)])  # pyright: ignore
    if not len(starts):
        raise InputError(
            f"{name} has nowhere to start at the edge of the terrain; give it a pad, or a point to start at"
        )

    conditions = list(_breaks_doors_when(kind.definition.table.model_dump()))
    breaks = any(holds_at(sim.spawner, kind, when, starts[:1].tolist())[0] for when in conditions)
    if not flood.run(_without_doors(terrain) if breaks else terrain, starts, math.inf, MAX_PLACES):
        raise too_many_places()
    places, goal = _places(flood), _on_top(terrain, goal)
    arrivals = _arrivals(flood, terrain, places, goal)
    door_action = "open" if flood.traveller.doors else "break" * breaks
    ways = Entrances(flood, terrain, places, door_action).ways_to(arrivals) if len(arrivals) else []
    if conditions and not breaks and (_has_doors(terrain) and not flood.traveller.doors):
        notes.append(f"doors were left shut: it breaks them only when {' or '.join(conditions)}")
    if not ways and (misfit := _misfit(flood.traveller, terrain, goal)):
        notes.append(misfit)
    nearest = tuple(places[np.linalg.norm(places - goal, axis=1).argmin()].tolist())
    return Reach(f"baby {name}" if baby else name, tuple(goal), ways, nearest, notes, places)  # pyright: ignore


def reach_map(sim: "Core", entity: int, max_range: float = math.inf, max_places: int = MAX_PLACES) -> ReachMap:
    """Every place that a living mob can get to as things stand, by a walk of no more than `max_range`."""
    sim._view(Mob, entity)
    world, flood, rows = sim.world, Flood(), [sim.world.row(entity)]
    figure: list[Any] = [world.column(cls)[rows] for cls in _FIGURE]
    _become(flood.traveller, *figure)
    start = np.array([point(world.column(c.Position)[rows[0]].tolist())])
    complete = flood.run(sim.terrain, start, max_range, min(max_places, MAX_PLACES))
    within = flood.nodes["cost"] <= max_range
    return ReachMap(_places(flood)[within], flood.nodes["cost"][within], complete)


def _type_of(sim: "Core", mob: str) -> EntityType:
    kind = check_type(sim.library, mob)
    if not kind.definition.is_mob:
        raise InputError(f"{kind.definition.name} is not a mob, and goes nowhere by itself")
    return kind


def _places(flood: Flood) -> NDArray[np.float64]:
    return np.stack([flood.nodes[axis] for axis in "xyz"], axis=1)


def _breaks_doors_when(table: Any) -> Iterator[str]:
    """The condition of each `break_door` anywhere in a mob's mind."""
    if isinstance(table, dict) and normal_name(table.get("do")) == "break_door":
        yield table.get("when", "")
    for member in table.values() if isinstance(table, dict) else table if isinstance(table, list) else ():
        yield from _breaks_doors_when(member)


def _breakable(terrain: Terrain) -> NDArray[np.bool_]:
    blocks: Any = terrain.palette.blocks
    return blocks["door"] & blocks["opens"] & ~blocks["is_open"]


def _has_doors(terrain: Terrain) -> bool:
    return bool(_breakable(terrain).any())


def _without_doors(terrain: Terrain) -> Terrain:
    """The same cells, read through a palette in which shut wooden doors are air."""
    twin, blocks = _twin(terrain), np.array(terrain.palette.blocks)
    blocks[_breakable(terrain)] = blocks[AIR]
    twin.palette = _twin(terrain.palette)
    twin.palette.blocks = blocks  # pyright: ignore
    return twin


def _twin(struct: S) -> S:
    """A struct with the same numbers, and the same arrays behind it."""
    twin = type(struct).__new__(type(struct))
    for name in struct.__layout__.words:
        setattr(twin, name, getattr(struct, name))
    return twin


def _edge(traveller: Traveller, terrain: Terrain) -> NDArray[np.float64]:
    """A place on top of each column round the edge of the terrain, where there is one."""
    inset = math.ceil(2 * traveller.half) / 2
    x, z = (
        np.arange(low + inset, high - inset + 0.5) for low, high in ((terrain.x0, terrain.x1), (terrain.z0, terrain.z1))
    )
    columns = {*((a, b) for a in x for b in (*z[:1], *z[-1:])), *((a, b) for a in (*x[:1], *x[-1:]) for b in z)}
    places = np.array([(a, terrain.y1, b) for a, b in sorted(columns)], np.float64).reshape(-1, 3)
    _let_down(traveller, terrain, places)
    return places[~np.isnan(places[:, 1])]


def _on_top(terrain: Terrain, goal: Vec) -> Vec:
    """As for a search, a goal that names a slab, or the floor itself, means the top of it."""
    cell = cell_of(goal)
    boxes = terrain.palette.states[terrain.state_at(*cell)].boxes
    wide = boxes and all((box.x1 - box.x0) * (box.z1 - box.z0) >= 1 for box in boxes)
    return goal._replace(y=max(goal.y, cell.y + boxes[0].y1)) if wide and cell.y + boxes[0].y0 <= goal.y else goal


def _arrivals(flood: Flood, terrain: Terrain, places: NDArray[Any], goal: Vec) -> NDArray[Any]:
    """The numbers of the places at which a route to the goal can end: beside it, level with it and in sight of it."""
    offsets, height = places - goal, flood.traveller.height
    beside = np.abs(offsets[:, ::2]).max(axis=1) <= max(flood.traveller.half, 0.5) + SAME_PLACE
    near = np.flatnonzero(beside & (offsets[:, 1] > -0.99) & (offsets[:, 1] <= 0.6))
    seen = [
        is_clear(terrain, Vec(x, y + 0.85 * height, z), goal._replace(y=max(goal.y, y) + min(0.5, height / 2)))
        for x, y, z in places[near].tolist()
    ]
    return near[np.array(seen, bool)]


def _misfit(traveller: Traveller, terrain: Terrain, goal: Vec) -> str:
    """Why nothing of this size could stand at the goal, so that a slip in its numbers is not taken for safety."""
    if not is_free(terrain, body_box(goal, 2 * traveller.half, traveller.height)):
        held = terrain.palette.states[terrain.state_at(*cell_of(goal))]
        return (
            f"it would not fit at the goal, {f'which is in {held.name}' if held.boxes else 'for the blocks round it'}"
        )
    floor, _ = settle(traveller, terrain, goal)
    if traveller.mode < c.Mode.SWIM and goal.y - floor >= 0.99:
        return f"the goal is in mid-air; the floor under it is at y = {floor:g}"
    return ""


@kernel
def _become(
    traveller: Traveller, box: Column[c.BoundingBox], attributes: Column[c.Attributes], navigator: Column[c.Navigator]
) -> None:
    traveller.become(box[0], attributes[0], navigator[0], 0)


@kernel
def _let_down(traveller: Traveller, terrain: Terrain, places: Array2[np.float64]) -> None:
    """Lower each place to where the body would be, or set its y to NaN. A flier stays over the ground."""
    for index in range(len(places)):
        x, top, z = places[index, 0], places[index, 1] + 1, places[index, 2]
        y, _ = settle(traveller, terrain, Vec(x, top, z))
        if traveller.mode == c.Mode.FLY:
            y = min(math.ceil(y), terrain.y1 - 1 if y == top else terrain.y1)
        elif traveller.mode == c.Mode.SWIM:
            y = math.floor(y) if terrain.block_around(Vec(x, y, z)).fluid == WATER else top
        places[index, 1] = math.nan if y == top or terrain.block_around(Vec(x, y, z)).fluid == LAVA else y

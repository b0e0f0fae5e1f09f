"""Asks whether a mob can get somewhere, and then has one really walk it."""

import math
from dataclasses import dataclass

from ..components import BoundingBox, Position, Route
from ..mobs import check_type
from ..terrain.positions import check_place
from .paths import Point
from .simulation import Simulation

_TICKS_PER_BLOCK = 400  # enough to crawl through cobwebs
_REASONS = {
    "walled_off": "it is walled off: every place that it can get to was tried",
    "out_of_range": "nothing within its range leads there",
    "out_of_nodes": "the search reached its limit of nodes",
    "stuck": "it got stuck on the way",
}


@dataclass(frozen=True)
class Walk:
    mob: str
    reached: bool
    reason: str | None
    end: Point  # where it gets to
    obstacle: str | None  # what it faces there
    length: float
    ticks: int | None  # that the walk took
    nodes: list[Point]

    def __str__(self) -> str:
        place = ", ".join(f"{round(number, 2):g}" for number in self.end)
        if self.reached:
            return f"{self.mob} gets there: {self.length:.1f} blocks to {place}, walked in {self.ticks} ticks"
        obstacle = f", at {self.obstacle}" if self.obstacle else ""
        return f"{self.mob} does not get there: {_REASONS[str(self.reason)]}. It is stopped at {place}{obstacle}"


def try_route(sim: Simulation, mob: str, start: Point, goal: Point, max_range: float | None) -> Walk:
    """This uses the simulation up: all else in it is removed, so that nothing gets in the way."""
    kind = check_type(sim.library, mob)
    path = sim.find_path(mob, check_place(sim.terrain, start), goal, math.inf if max_range is None else max_range)
    name, end = kind.definition.name, path.nodes[-1]
    if not path.reached:
        obstacle = _obstacle(sim, end, goal, float(kind.prefab[BoundingBox]["height"][0]))
        return Walk(name, False, path.reason, end, obstacle, path.length, None, path.nodes)
    for entity in sim.world.ids():
        sim.remove(entity)
    walker, began = sim.spawn(mob, at=path.nodes[0], components={"Health": {"invulnerable": True}}), sim.tick
    sim.walk_to(walker, goal)
    while sim.world.get(walker, Route).ordered and sim.tick - began < _TICKS_PER_BLOCK * (path.length + 1):
        sim.step()
    arrived, end = sim.route(walker).status == "arrived", tuple(sim.world.get(walker, Position))  # pyright: ignore
    return Walk(name, arrived, None if arrived else "stuck", end, None, path.length, sim.tick - began, path.nodes)


def _obstacle(sim: Simulation, place: Point, goal: Point, height: float) -> str | None:
    """The first thing that a body meets, going straight for the goal from where its route ends."""
    gap = math.dist(place[::2], goal[::2])
    for step in (0.5, 1.0, 1.5) if gap else ():
        x, z = (math.floor(a + (b - a) * min(step / gap, 1)) for a, b in zip(place[::2], goal[::2], strict=True))
        feet = math.floor(place[1] + 0.5)
        for y in [*range(feet, math.ceil(place[1] + height)), feet - 1]:
            number = sim.terrain.state_at(x, y, z)
            state = sim.terrain.palette.states[number]
            if sim.terrain.palette.blocks["harms"][number] or state.type.fluid or bool(state.boxes) == (y >= feet):
                what = state.name if state.boxes or y >= feet or state.type.fluid else "a drop"
                return f"{what} in cell {x}, {y}, {z}"
    return None

"""Asks whether a mob can get somewhere, and then has one really walk it."""

import math
from dataclasses import dataclass
from typing import Any, cast

from ..components import Contact, Navigator, Position, Route
from ..mobs import check_type
from ..terrain import PathType
from ..terrain.positions import check_place
from .paths import Point
from .simulation import Simulation

_TICKS_PER_BLOCK = 400  # enough to crawl through cobwebs


@dataclass(frozen=True)
class Walk:
    mob: str
    reached: bool
    reason: str | None
    end: Point  # where it gets to
    why: str | None  # what is in the way
    length: float
    ticks: int | None  # that the walk took
    nodes: list[Point]

    def __str__(self) -> str:
        place = ", ".join(f"{round(number, 2):g}" for number in self.end)
        if self.reached:
            return f"{self.mob} gets there: {self.length:.1f} blocks to {place}, walked in {self.ticks} ticks"
        return f"{self.mob} does not get there: {self.why}. It is stopped at {place}"


def try_route(sim: Simulation, mob: str, start: Point, goal: Point, max_range: float | None) -> Walk:
    """This uses the simulation up: all else in it is removed, so that nothing gets in the way."""
    kind = check_type(sim.library, mob)
    path = sim.find_path(mob, check_place(sim.terrain, start), goal, math.inf if max_range is None else max_range)
    name, end = kind.definition.name, path.nodes[-1]
    if not path.reached:
        return Walk(name, False, path.reason, end, path.why, path.length, None, path.nodes)
    for entity in sim.world.ids():
        sim.remove(entity)
    walker, began = sim.spawn(mob, at=path.nodes[0], components={"Health": {"invulnerable": True}}), sim.tick
    sim.walk_to(walker, goal)
    trap = ""
    while sim.world.get(walker, Route).ordered and sim.tick - began < _TICKS_PER_BLOCK * (path.length + 1):
        sim.step()
        trap = trap or _trapdoor_fallen_through(sim, walker)
    report, end = sim.route(walker), cast(Point, tuple(cast(Any, sim.world.get(walker, Position))))
    if report.status == "arrived":
        return Walk(name, True, None, end, None, path.length, sim.tick - began, path.nodes)
    why = trap or report.why or f"it was still on its way after {sim.tick - began} ticks"
    return Walk(name, False, "stuck", end, why, path.length, sim.tick - began, path.nodes)


def _trapdoor_fallen_through(sim: Simulation, walker: int) -> str:
    """In words, if a mob that trusts open trapdoors is falling through one now."""
    if not (sim.world.get(walker, Navigator).trusts_trapdoors and sim.world.get(walker, Contact).fall_distance > 0):
        return ""
    x, y, z = map(math.floor, cast(Any, sim.world.get(walker, Position)))
    for level in (y, y + 1):
        block: Any = sim.terrain.palette.blocks[sim.terrain.state_at(x, level, z)]
        if block["is_open"] and block["path"] == PathType.TRAPDOOR:
            return f"it takes the open trapdoor at {x}, {level}, {z} for a floor, and falls through"
    return ""

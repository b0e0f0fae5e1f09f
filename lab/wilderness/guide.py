"""Tells the target where to go. It walks there on its own legs, and nothing here ever moves it."""

import itertools
import math

from ...app import Simulation
from ...components import Contact, Route, Status
from .actors import Actor, across
from .sites import Point

PROGRESS = 0.25  # blocks across the ground: bouncing on one spot is none
STALL_WARNING, STALL_LIMIT = 160, 400  # ticks without it
PATIENCE = 60  # ticks without getting nearer, before a detour is looked for
STILL, COLLIDING = 40, 20  # for which it must also have been one or the other
DETOUR_TICKS, DETOURS = 120, 3  # for each attempt; attempts for each waypoint
DETOUR_RADII = (2, 4, 6)
MAX_RISE, MAX_DROP = 1.25, 3.0  # in one step of a detour
ARRIVED = 1.0
_REORDER_TICKS = 20


class Guide:
    def __init__(self, sim: Simulation, walker: Actor, kind: str) -> None:
        self.sim, self.walker, self.kind = sim, walker, kind
        self.failure = ""
        self.warnings: list[str] = []
        self.legs = self.detours = 0  # The way to a side point is a leg, and so is the way on from it.
        self._harried = False
        self._anchor, self._moved_at, self._colliding = walker.feet, sim.tick, 0
        self._tried: set[Point] = set()
        self._attempts, self._detour_ends = 0, 0
        self.waypoint = self._goal = walker.feet
        self._pace, self._nearest, self._improved_at, self._ordered_at = 1.0, math.inf, sim.tick, sim.tick

    def send(self, waypoint: Point, pace: float) -> None:
        self.waypoint, self._pace, self._attempts, self._tried = waypoint, pace, 0, set()
        self._head_for(waypoint)

    def hurry(self, pace: float, harried: bool = False) -> None:
        """If it is `harried` by hit after hit, and that keeps it from getting nearer, it looks for a way round too."""
        self._harried |= harried
        if pace > self._pace:
            self._pace = pace
            self._order()

    def follow(self) -> bool:
        """Watch one tick of the walk. Says if the waypoint is reached."""
        tick, feet = self.sim.tick, self.walker.feet
        self._time_stall()
        if _is_at(feet, self.waypoint):
            return True
        if (distance := math.dist(feet, self._goal)) < self._nearest - PROGRESS:
            self._nearest, self._improved_at = distance, tick
        if self._goal != self.waypoint:
            if _is_at(feet, self._goal) or tick >= self._detour_ends:
                self._head_for(self.waypoint)
        elif tick - self._improved_at >= PATIENCE:
            if tick - self._moved_at >= STILL or self._colliding >= COLLIDING or self._harried:
                self._take_detour()
        if tick - self._ordered_at >= _REORDER_TICKS and self.walker.read(Route)["status"] != Status.MOVING:
            self._order()
        return False

    def _time_stall(self) -> None:
        tick, feet = self.sim.tick, self.walker.feet
        self._colliding = self._colliding + 1 if self.walker.read(Contact)["blocked"] else 0
        if across(feet, self._anchor) >= PROGRESS:
            self._anchor, self._moved_at = feet, tick
        elif tick - self._moved_at == STALL_WARNING:
            self.warnings.append(f"the target had stalled for {STALL_WARNING} ticks at tick {tick}")
        elif tick - self._moved_at >= STALL_LIMIT:
            self.failure = f"it gained no ground for {STALL_LIMIT} ticks"

    def _head_for(self, goal: Point) -> None:
        self._goal, self._nearest, self._improved_at = goal, math.inf, self.sim.tick
        self.legs, self._harried = self.legs + 1, False
        self._order()

    def _order(self) -> None:
        self._ordered_at = self.sim.tick
        self.sim.walk_to(self.walker.entity, self._goal, speed=self._pace)

    def _take_detour(self) -> None:
        """A search that finds nothing is an attempt too."""
        if self._attempts == DETOURS:
            self.failure = f"{DETOURS} detours did not get it to its waypoint"
            return
        self._attempts, self._improved_at = self._attempts + 1, self.sim.tick
        if side := self.find_detour():
            self._tried.add(side)
            self.detours, self._detour_ends = self.detours + 1, self.sim.tick + DETOUR_TICKS
            self._head_for(side)

    def find_detour(self) -> Point | None:
        """The best of 24 points round the walker that an unspawned probe can get to, and get to the waypoint from."""
        (x, y, z), found = self.walker.feet, []
        for radius, eighth in itertools.product(DETOUR_RADII, range(8)):
            angle = eighth * math.pi / 4
            column = math.floor(x + radius * math.cos(angle)), math.floor(z + radius * math.sin(angle))
            side = self._footing(*column, math.floor(y))
            if side and side not in self._tried and self._leads((x, y, z), side) and self._leads(side, self.waypoint):
                found.append((math.dist(side, self.waypoint) + math.dist(side, (x, y, z)) / 2, side))
        return min(found)[1] if found else None

    def _footing(self, x: int, z: int, level: int) -> Point | None:
        """The place to stand in a column that is nearest a level."""
        for y in sorted(range(level - 4, level + 3), key=lambda y: abs(y + 1 - level)):
            floor, *room = (self.sim.terrain.block_at(x, y + rise, z) for rise in range(3))
            if floor.box_count and not any(block.box_count for block in room):
                return x + 0.5, y + floor.top, z + 0.5
        return None

    def _leads(self, start: Point, goal: Point) -> bool:
        path = self.sim.find_path(self.kind, start, goal)
        return path.reached and all(-MAX_DROP <= b[1] - a[1] <= MAX_RISE for a, b in itertools.pairwise(path.nodes))


def _is_at(feet: Point, goal: Point) -> bool:
    return across(feet, goal) < ARRIVED and abs(feet[1] - goal[1]) < ARRIVED

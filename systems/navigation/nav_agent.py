"""A mob as the navigation systems see it."""

import math

import numpy as np

from ...components import Mode, Waypoints
from ...ecs import Array, Resource, kernel
from ...terrain import Vec
from ..api.mob import Mob
from .reaching.limits import last_reshaping, search_range
from .search import Search

AGES = 64
GUIDES = 8192


class SearchBudget(Resource):
    """Work is counted in nodes and never in time, so that every machine gives the same run."""

    engine_only = ()

    nodes: int  # for each tick,
    nodes_per_mob: float  # and this many more for each mob
    debt: int  # what earlier searches took beyond their tick's budget
    expected: float  # nodes, of the latest searches,
    taken: float  # and what they took in fact
    searches: int  # so far
    searched: int  # their nodes
    late: int  # how many of them waited too long
    guides: Array[np.int64]  # ids, by a hash of where they searched from and for
    demand: Array[np.int64]  # by the age of the request
    waiting: Array[np.int32]  # rows
    derived = ("demand", "waiting")

    def __init__(self) -> None:
        self.nodes, self.nodes_per_mob = 4000, 6.0
        self.guides, self.demand = np.zeros(GUIDES, np.int64), np.zeros(AGES, np.int64)

    def reserve(self, rows: int) -> None:
        self.waiting = np.zeros(rows, np.int32)


class NavAgent(Mob):
    waypoints: Waypoints
    search: Search
    budget: SearchBudget

    @property
    @kernel
    def goal(self) -> Vec:
        """The place that its route is meant to reach."""
        return Vec(self.route.x, self.route.y, self.route.z)

    @property
    @kernel
    def searched_for(self) -> Vec:
        """The goal of its latest search."""
        return Vec(self.waypoints.goal_x, self.waypoints.goal_y, self.waypoints.goal_z)

    @property
    @kernel
    def search_range(self) -> float:
        """An order is searched for as far as it takes."""
        if self.route.ordered and self.navigator.mode != Mode.BETA:
            return math.inf
        return search_range(self)

    @kernel
    def reshaped_at(self, x: int, z: int) -> int:
        """The revision of the latest edit near a column that could matter to its routes."""
        return last_reshaping(self, x, z)

    @kernel
    def waypoint(self, index: int) -> Vec:
        """The place for its feet at one waypoint of its route, counted from 0."""
        path = self.waypoints
        return Vec(path.x + path.points[index].x, path.y + path.points[index].y, path.z + path.points[index].z)

"""The hunter and its target, as the harness sees them from outside."""

import math
from collections.abc import Iterable
from typing import Any

from ...app import Simulation
from ...components import BoundingBox, Health, Position
from .sites import Point, Zone


class Actor:
    def __init__(self, sim: Simulation, entity: int) -> None:
        self.sim, self.entity = sim, entity
        box = sim.world.get(entity, BoundingBox)
        self.radius, self.height = box.width / 2, box.height
        self.feet: Point = self.read(Position).item()
        self.health = float(self.read(Health)["points"])
        self.travelled = 0.0  # across the ground

    @property
    def fate(self) -> str:
        """Why it is out of the run, if it is."""
        if self.health <= 0:
            return "it died"
        return "" if self.sim.terrain.has_cell(*map(math.floor, self.feet)) else "it left the region"

    def read(self, component: type) -> Any:
        return self.sim.world.storage.column(component)[self.sim.world.row(self.entity)]

    def look(self) -> None:
        """Catch up with the tick that has just run."""
        if self.entity not in self.sim.world:
            self.health = 0.0
            return
        before, self.feet, self.health = self.feet, self.read(Position).item(), float(self.read(Health)["points"])
        self.travelled += across(before, self.feet)

    def touches(self, zones: Iterable[Zone], margin: float = 0.0) -> bool:
        """Whether its body overlaps any of them. With a margin, standing on one counts too."""
        (x, y, z), radius = self.feet, self.radius + margin
        return any(
            zone.x0 - radius < x < zone.x1 + 1 + radius
            and zone.z0 - radius < z < zone.z1 + 1 + radius
            and zone.y0 - self.height < y < zone.y1 + 1 + margin - 1e-6
            for zone in zones
        )


def across(first: Point, second: Point) -> float:
    return math.hypot(first[0] - second[0], first[2] - second[2])

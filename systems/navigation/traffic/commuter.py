"""A mob as it follows a route among others."""

from ....ecs import kernel
from ....ecs.jit.prefetching import prefetch
from ....terrain import Vec
from ...physics.pushing import Jostling
from ..nav_agent import NavAgent
from .right_of_way import Meeting


class Commuter(NavAgent):
    jostling: Jostling

    @property
    @kernel
    def is_jostled(self) -> bool:
        """Whether it touched another body as the tick began."""
        return self.jostling.crowds[self.row] > 0

    @property
    @kernel
    def is_in_traffic(self) -> bool:
        """Whether others have a bearing on how it walks, or have lately had."""
        route = self.route
        return (route.lane != 0) | (route.held_up != 0) | (route.insists != 0) | self.is_jostled

    @property
    @kernel
    def shove(self) -> Vec:
        """What they add to its velocity in this tick."""
        shove = self.jostling.shoves[self.row]
        return Vec(shove.x, 0.0, shove.z) if self.is_jostled else Vec(0.0, 0.0, 0.0)

    @kernel
    def expect_walk(self) -> None:
        """Start to fetch what only a mob that is under way reads."""
        if self.route.next < self.route.count:
            prefetch(self.waypoints.points, -2)
            prefetch(self.waypoints.points, self.route.next)
            prefetch(self.attributes)
            prefetch(self.footing)
            if self.is_in_traffic:
                self.terrain.expect(self.feet)

    @kernel
    def met(self, meeting: Meeting) -> bool:
        """Whether it had this sort of meeting with any of them."""
        return self.is_jostled and self.jostling.shoves[self.row].meetings >> meeting & 1 != 0

"""A mob as it follows a route among others."""

from ....ecs import kernel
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

    @kernel
    def met(self, meeting: Meeting) -> bool:
        """Whether it had this sort of meeting with any of them."""
        return self.is_jostled and self.jostling.shoves[self.row].meetings >> meeting & 1 != 0

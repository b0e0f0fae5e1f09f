"""Everywhere that a mob can get to, and its ways into a place."""

from .asking import OUTSIDE, Reach, ReachMap, reach, reach_map
from .entrances import Door, Way

__all__ = ["OUTSIDE", "Door", "Reach", "ReachMap", "Way", "reach", "reach_map"]

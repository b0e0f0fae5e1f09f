"""The library of behaviours, and turning a mob's TOML into entities."""

from . import behaviours as behaviours
from .explanation import Candidate, Explanation, explain
from .library import Definition, Library
from .spawner import EntityType, Spawner, check_type

__all__ = [
    "Candidate",
    "Definition",
    "EntityType",
    "Explanation",
    "Library",
    "Spawner",
    "behaviours",
    "check_type",
    "explain",
]

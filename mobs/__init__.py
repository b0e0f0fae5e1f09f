"""The general behaviours, sensors and facts, and turning a mob's TOML into entities."""

from . import shipped as shipped
from .definitions.library import Definition, Library
from .spawner import LinkedType, Spawner, check_type

__all__ = ["Definition", "Library", "LinkedType", "Spawner", "check_type"]

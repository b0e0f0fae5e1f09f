"""The library of behaviours. Importing a module declares those in it."""

from . import feeding, fighting, looking, roaming

__all__ = ["feeding", "fighting", "looking", "roaming"]

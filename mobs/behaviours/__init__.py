"""The library of behaviours. Importing a module declares those in it."""

from . import feeding, fighting, looking, roaming, shooting

__all__ = ["feeding", "fighting", "looking", "roaming", "shooting"]

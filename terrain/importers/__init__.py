"""Reads the game's files: schematics, litematics, structures and regions."""

from .files import SUFFIXES, is_build, read_build
from .worlds import is_world

__all__ = ["SUFFIXES", "is_build", "is_world", "read_build"]

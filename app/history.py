"""Moved."""

from .saves.history import *  # noqa: F403

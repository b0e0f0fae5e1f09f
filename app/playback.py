"""Moved."""

from .saves.playback import *  # noqa: F403

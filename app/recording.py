"""Moved."""

from .saves.recording import *  # noqa: F403

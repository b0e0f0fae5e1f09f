"""These names have moved."""

from .memory_use import memory_use_of

habits_of = memory_use_of

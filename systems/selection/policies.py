"""The systems that choose what mobs do, in order."""

from .goals import select_goals

POLICIES = (select_goals,)

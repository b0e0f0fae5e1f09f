"""The systems that choose what mobs do, in order."""

from ..sensing.sites import survey_sites
from .brain import run_brains
from .goals import select_goals
from .groups import run_groups
from .mustering import call_rolls
from .tickets import keep_tickets
from .utility import run_utilities

POLICIES = (survey_sites, keep_tickets, select_goals, run_brains, run_groups, run_utilities, call_rolls)

"""The systems that choose what mobs do, in order."""

from ..sensing import believing, fighting, shelter  # noqa: F401  (declares their sensors and facts)
from ..sensing.dossiers import file_sightings
from ..sensing.sites import survey_sites
from .brain import run_brains
from .footwork import take_steps
from .goals import select_goals
from .groups import run_groups
from .mustering import call_rolls
from .tickets import keep_tickets
from .utility import run_utilities
from .vigils import notice_building

POLICIES = (
    *(notice_building, file_sightings, survey_sites, keep_tickets),
    *(select_goals, run_brains, run_groups, run_utilities),
    *(call_rolls, take_steps),
)

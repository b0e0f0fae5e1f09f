"""Scenarios: scenes with timed events and checks, run in four rotations and over seeds."""

from .junit import junit_xml
from .results import Failure, Report, Result
from .scenario import Scenario, load_scenarios
from .suites import built_in_suites, check_file
from .sweep import Sweep, run
from .trial import Trial

__all__ = [
    "Failure",
    "Report",
    "Result",
    "Scenario",
    "Sweep",
    "Trial",
    "built_in_suites",
    "check_file",
    "junit_xml",
    "load_scenarios",
    "run",
]

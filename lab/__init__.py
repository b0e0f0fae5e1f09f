"""Scenarios: scenes with timed events and checks, run in four rotations and over seeds."""

from .executor import Executor
from .experiments import Experiment
from .junit import junit_xml
from .results import Failure, Report, Result
from .scenario import Scenario, load_scenarios
from .suites import built_in_suites, check_file
from .sweep import Sweep, run
from .trial import Trial
from .wilderness import Pursuit, load_outing

__all__ = [
    "Executor",
    "Experiment",
    "Failure",
    "Pursuit",
    "Report",
    "Result",
    "Scenario",
    "Sweep",
    "Trial",
    "built_in_suites",
    "check_file",
    "junit_xml",
    "load_outing",
    "load_scenarios",
    "run",
]

"""Scenarios: scenes with timed events and checks, run in four rotations and over seeds."""

from .experiments import Experiment
from .reports.junit import junit_xml
from .reports.results import Failure, Report, Result
from .scenarios.scenario import Scenario, load_scenarios
from .scenarios.suites import built_in_suites, check_file
from .scenarios.trial import Trial
from .sweep import Sweep, run
from .wilderness import Pursuit, load_outing
from .workers.executor import Executor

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

"""Many runs of one scene, over seeds and settings, counted into one table."""

from .experiment import Experiment
from .settings import parse_seeds, parse_settings, vary
from .table import Table

__all__ = ["Experiment", "Table", "parse_seeds", "parse_settings", "vary"]

"""Imports the shipped behaviours, sensors and facts, which declares them."""

import importlib
import pkgutil
from types import ModuleType

from . import behaviours, facts, sensors

__all__ = ["facts", "import_all"]


def import_all(package: ModuleType) -> list[ModuleType]:
    """Every module in a package and under it, in the order of their names."""
    found = pkgutil.walk_packages(package.__path__, f"{package.__name__}.")
    return [importlib.import_module(module.name) for module in found]


import_all(behaviours)
import_all(sensors)

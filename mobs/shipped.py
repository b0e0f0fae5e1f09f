"""Imports the shipped behaviours, sensors and facts, which declares them."""

import importlib
import pkgutil
from collections.abc import Iterable
from types import ModuleType

from . import behaviours, facts, sensors

__all__ = ["facts", "import_all"]


def import_all(package: str, folders: Iterable[str]) -> list[ModuleType]:
    """Every module in a package's folders and under them, in the order of their names."""
    return [importlib.import_module(module.name) for module in pkgutil.walk_packages(folders, f"{package}.")]


import_all(behaviours.__name__, behaviours.__path__)
import_all(sensors.__name__, sensors.__path__)

"""Keeps the imports that release 0.3 documents working, now that what they name is in an add-on."""

import importlib
import sys
from importlib.abc import Loader, MetaPathFinder
from importlib.machinery import ModuleSpec
from types import ModuleType
from typing import Any

_HOME = "mobkit.addons.architect.digging"
_MODULES = {
    "mobkit.app.digging": f"{_HOME}.report",
    "mobkit.components.digging": f"{_HOME}.components",
    "mobkit.systems.digging": _HOME,
}
_CLASSES = ("BreakConsidered", "BreakEnded", "Digger", "Digging", "Ice", "Itinerary", "Mining", "Replanning")


class _MovedModules(MetaPathFinder, Loader):
    """An old name gives the very module that has the new one, so nothing is declared twice."""

    def find_spec(self, fullname: str, path: Any = None, target: Any = None) -> ModuleSpec | None:
        for old, new in _MODULES.items():
            if f"{fullname}.".startswith(f"{old}."):
                return ModuleSpec(fullname, self, origin=new + fullname.removeprefix(old))
        return None

    def exec_module(self, module: ModuleType) -> None:
        sys.modules[module.__name__] = importlib.import_module(vars(module)["__spec__"].origin)


def moved_class(name: str) -> type:
    """The `__getattr__` of `mobkit.components`."""
    if name not in _CLASSES:
        raise AttributeError(f"module 'mobkit.components' has no attribute {name!r}")
    return getattr(importlib.import_module(f"{_HOME}.components"), name)


sys.meta_path.insert(0, _MovedModules())

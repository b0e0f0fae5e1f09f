"""The library of behaviours, a file for each sort. What TOML calls `look_at` is the class `LookAt`.

Every module here is imported, which declares those in it. `bases`, `helpers` and `parameters` hold what they share.
"""

import importlib
import pkgutil

for _module in sorted(module.name for module in pkgutil.iter_modules(__path__)):
    importlib.import_module(f"{__name__}.{_module}")

"""Features that only some mobs use. Each folder registers itself as a plugin does."""

import functools
import sys
from typing import Any


@functools.cache
def addon_systems() -> list[Any]:
    """Import every add-on, which declares its parts, and give its systems."""
    from ..ecs import System
    from ..mobs.shipped import import_all

    members = [member for module in import_all(sys.modules[__name__]) for member in vars(module).values()]
    return list(
        dict.fromkeys(m for m in members if isinstance(m, System) and m.function.__module__.startswith(__name__))
    )

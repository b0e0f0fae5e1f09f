"""An entity-component-system engine for Minecraft-style mobs."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from .app import Simulation as Simulation
    from .ecs import Column as Column
    from .ecs import Entity as Entity
    from .ecs import Events as Events
    from .ecs import InputError as InputError
    from .ecs import Phase as Phase
    from .ecs import Rows as Rows
    from .ecs import World as World
    from .ecs import component as component
    from .ecs import event as event
    from .ecs import kernel as kernel
    from .ecs import system as system
    from .systems import Mob as Mob
    from .systems import Task as Task
    from .systems import behaviour as behaviour
    from .systems import fact as fact
    from .systems import sensor as sensor
    from .systems.physics.ballistics import aim as aim
    from .systems.physics.ballistics import position_after as position_after
    from .systems.physics.ballistics import velocity_after as velocity_after

# Names are handed on when first used, so that `mobkit --help` need not load numba.
_HOMES = {
    ".app": "Simulation",
    ".ecs": "Column Entity Events InputError Phase Rows World component event kernel system",
    ".systems.physics.ballistics": "aim position_after velocity_after",
    ".systems": "Mob Task behaviour fact sensor",
}
__all__ = [name for names in _HOMES.values() for name in names.split()]  # pyright: ignore


def __getattr__(name: str) -> Any:
    for home, names in _HOMES.items():
        if name in names.split():
            return getattr(import_module(home, __name__), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")

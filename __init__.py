"""An entity-component-system engine for Minecraft-style mobs."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from .app import Simulation as Simulation
    from .app.axes import from_panda as from_panda
    from .app.axes import heading as heading
    from .app.axes import to_panda as to_panda
    from .ecs import NOBODY as NOBODY
    from .ecs import Array as Array
    from .ecs import BrokenTickError as BrokenTickError
    from .ecs import Column as Column
    from .ecs import Entity as Entity
    from .ecs import Events as Events
    from .ecs import Float32 as Float32
    from .ecs import InputError as InputError
    from .ecs import Int8 as Int8
    from .ecs import Int16 as Int16
    from .ecs import Int32 as Int32
    from .ecs import KernelError as KernelError
    from .ecs import Phase as Phase
    from .ecs import Requests as Requests
    from .ecs import Resource as Resource
    from .ecs import Rows as Rows
    from .ecs import Symbol as Symbol
    from .ecs import World as World
    from .ecs import component as component
    from .ecs import event as event
    from .ecs import fixed as fixed
    from .ecs import kernel as kernel
    from .ecs import record as record
    from .ecs import request as request
    from .ecs import symbol as symbol
    from .ecs import symbol_name as symbol_name
    from .ecs import system as system
    from .systems import Answer as Answer
    from .systems import Blocks as Blocks
    from .systems import BlockState as BlockState
    from .systems import Body as Body
    from .systems import Chance as Chance
    from .systems import Claimant as Claimant
    from .systems import Condition as Condition
    from .systems import Distance as Distance
    from .systems import EntityMemory as EntityMemory
    from .systems import Hand as Hand
    from .systems import Holds as Holds
    from .systems import Items as Items
    from .systems import Kinds as Kinds
    from .systems import Mob as Mob
    from .systems import NewCellMemory as NewCellMemory
    from .systems import NewEntityMemory as NewEntityMemory
    from .systems import NewFlagMemory as NewFlagMemory
    from .systems import Pace as Pace
    from .systems import PlaceMemory as PlaceMemory
    from .systems import ReactingBlock as ReactingBlock
    from .systems import SiteKind as SiteKind
    from .systems import Span as Span
    from .systems import Task as Task
    from .systems import Ticks as Ticks
    from .systems import behaviour as behaviour
    from .systems import can_attack as can_attack
    from .systems import can_see as can_see
    from .systems import fact as fact
    from .systems import find_nearest as find_nearest
    from .systems import memory as memory
    from .systems import reaction as reaction
    from .systems import sensor as sensor
    from .systems import wanted as wanted
    from .systems import written as written
    from .systems.conditions.machine import holds as holds
    from .systems.physics.ballistics import aim as aim
    from .systems.physics.ballistics import position_after as position_after
    from .systems.physics.ballistics import velocity_after as velocity_after
    from .terrain import Cell as Cell
    from .terrain import Vec as Vec

# Names are handed on when first used, so that `mobkit --help` need not load numba.
_HOMES = {
    ".app": "Simulation",
    ".app.axes": "from_panda heading to_panda",
    ".ecs": (
        "NOBODY Array BrokenTickError Column Entity Events Float32 InputError Int8 Int16 Int32 KernelError Phase "
        "Requests Resource Rows Symbol World component event fixed kernel record request symbol symbol_name system"
    ),
    ".systems": (
        "Blocks BlockState Body Chance Condition Distance EntityMemory Holds Items Kinds Mob NewCellMemory "
        "NewEntityMemory NewFlagMemory Pace PlaceMemory Span Task Ticks behaviour can_attack can_see fact "
        "find_nearest memory sensor wanted written Answer Claimant Hand SiteKind ReactingBlock reaction"
    ),
    ".systems.conditions.machine": "holds",
    ".systems.physics.ballistics": "aim position_after velocity_after",
    ".terrain": "Cell Vec",
}
__all__ = [name for names in _HOMES.values() for name in names.split()]  # pyright: ignore


def __getattr__(name: str) -> Any:
    for home, names in _HOMES.items():
        if name in names.split():
            return getattr(import_module(home, __name__), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")

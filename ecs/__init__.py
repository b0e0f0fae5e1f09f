"""World, component storage, schedule, kernels, events and random numbers. It knows nothing of mobs."""

from .declarations.fields import Float32, Int8, Int16, Int32, Symbol, fixed
from .declarations.records import component, event, layout_of, record, record_array, request
from .declarations.structs import Cache, Resource, Scratch, Struct
from .declarations.symbols import symbol, symbol_name
from .entity import NO_ROW, NOBODY, Callback, Clock, Entity, Identity, Removed, Spawned, bind
from .errors import BrokenTickError, InputError, unknown
from .jit.annotations import Array, Array2, Array3, Column
from .jit.kernel import Kernel, cold_kernel, kernel
from .jit.reports import KernelError
from .proxy import DeadEntityError
from .queues import Events, Requests
from .random import mix, unit
from .schedule import Schedule
from .snapshot.capture import Snapshot
from .system import Phase, Rows, System, system
from .world import World

__all__ = [
    "NOBODY",
    "NO_ROW",
    "Array",
    "Array2",
    "Array3",
    "BrokenTickError",
    "Cache",
    "Callback",
    "Clock",
    "Column",
    "DeadEntityError",
    "Entity",
    "Events",
    "Float32",
    "Identity",
    "InputError",
    "Int8",
    "Int16",
    "Int32",
    "Kernel",
    "KernelError",
    "Phase",
    "Removed",
    "Requests",
    "Resource",
    "Rows",
    "Schedule",
    "Scratch",
    "Snapshot",
    "Spawned",
    "Struct",
    "Symbol",
    "System",
    "World",
    "bind",
    "cold_kernel",
    "component",
    "event",
    "fixed",
    "kernel",
    "layout_of",
    "mix",
    "record",
    "record_array",
    "request",
    "symbol",
    "symbol_name",
    "system",
    "unit",
    "unknown",
]

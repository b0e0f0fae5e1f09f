"""Which memories a behaviour, a sensor or a system touches in its own code, as opposed to through its parameters."""

import inspect
from collections.abc import Iterable
from typing import Any, NamedTuple

from ...ecs import Kernel, symbol
from ...systems.api.memories import ATTACK_TARGET
from ...systems.api.parameters import Pluggable


class MemoryUse(NamedTuple):
    """Sets of symbols."""

    reads: frozenset[int] = frozenset()
    writes: frozenset[int] = frozenset()


def memory_use_of(part: Pluggable) -> MemoryUse:
    """What it declares. A user's that declares no memory is taken to read and write all that its code names."""
    declared = part.declared
    if part.ours or declared.reads or declared.writes:
        return MemoryUse(frozenset(map(symbol, declared.reads)), frozenset(map(symbol, declared.writes)))
    return memories_named_in(part.hooks.values())


def memories_named_in(functions: Iterable[Any]) -> MemoryUse:
    named, reads_target = set[int](), False
    for function in (helper for root in functions for helper in with_helpers(root)):
        code = function.__code__
        named |= {value for name in code.co_names if type(value := function.__globals__.get(name)) is int}
        named |= {symbol(text) for text in code.co_consts if isinstance(text, str)}
        reads_target |= "target" in code.co_names
    return MemoryUse(frozenset(named | ({ATTACK_TARGET} if reads_target else set())), frozenset(named))


def with_helpers(function: Any) -> list[Any]:
    """A function, and the kernels and the functions of its own file that it calls, however indirectly."""
    found = [plain] if inspect.isfunction(plain := getattr(function, "py_func", function)) else []
    for caller in found:
        for named in map(caller.__globals__.get, caller.__code__.co_names):
            if isinstance(named, Kernel) or getattr(named, "__globals__", None) is caller.__globals__:
                found += [helper] if (helper := getattr(named, "py_func", named)) not in found else []
    return found

"""Which memories a behaviour, a sensor or a system touches in its own code, as opposed to through its parameters."""

import functools
import inspect
import re
from collections.abc import Callable, Iterable
from typing import Any, NamedTuple

from ...ecs import Kernel, symbol
from ...ecs.jit.fingerprint import is_ours
from ...systems.api.memories import ATTACK_TARGET
from ...systems.api.parameters import Pluggable

_WRITE = re.compile(r"\b(?:remember|remember_place|remember_list|add_to_list)\((?:\w+, )?([A-Z_]+)\b")
_READ = re.compile(r"\b(?:remembers|recall\w*)\(([A-Z_]+)\b")


class MemoryUse(NamedTuple):
    """Sets of symbols. What a user's code so much as names, it is taken both to read and to write."""

    reads: frozenset[int] = frozenset()
    writes: frozenset[int] = frozenset()


def memory_use_of(part: Pluggable, hook: str = "") -> MemoryUse:
    """Of one hook, or of all."""
    return memory_use_in(function for name, function in part.hooks.items() if hook in ("", name))


def memory_use_in(functions: Iterable[Any]) -> MemoryUse:
    """Of some functions, with the helpers that they call. What another file's helper reads is not counted."""
    reads, writes = set[int](), set[int]()
    for function in map(_plain, functions):
        for helper in _reached(function):
            own = _own_use(helper)
            writes |= own.writes
            reads |= own.reads if helper.__module__ == function.__module__ or not is_ours(function) else set()
    return MemoryUse(frozenset(reads), frozenset(writes))


def _plain(function: Any) -> Any:
    return function.py_func if isinstance(function, Kernel) else function


def _reached(function: Any) -> list[Any]:
    found = [function] if inspect.isfunction(function) else []
    for caller in found:
        named = (caller.__globals__.get(name) for name in caller.__code__.co_names)
        helpers = [
            _plain(x) for x in named if isinstance(x, Kernel) or getattr(x, "__globals__", None) is caller.__globals__
        ]
        found += [helper for helper in dict.fromkeys(helpers) if helper not in found]
    return found


@functools.cache
def _own_use(function: Callable[..., Any]) -> MemoryUse:
    code = function.__code__

    def numbers(names: Iterable[str]) -> frozenset[int]:
        return frozenset(value for name in names if type(value := function.__globals__.get(name)) is int)

    if not is_ours(function):
        named = numbers(code.co_names) | {symbol(text) for text in code.co_consts if isinstance(text, str)}
        return MemoryUse(named | ({ATTACK_TARGET} if "target" in code.co_names else set()), named)
    source = inspect.getsource(function)
    target = {ATTACK_TARGET} if re.search(r"\bmob\.target\b", source) else set[int]()
    return MemoryUse(numbers(_READ.findall(source)) | target, numbers(_WRITE.findall(source)))

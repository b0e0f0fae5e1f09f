"""Gives a checked kernel checked copies of the `numba.njit` functions that it calls.

The user's own function may already hold unchecked code, from a call in Python or from numba's cache.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import numba
from numba.core import config, types
from numba.core.registry import CPUDispatcher
from numba.extending import typeof_impl

from .guards import GuardedCompiler
from .reports import enrol

_config: Any = config
_KEPT_OPTIONS = ("fastmath", "error_model", "inline", "forceinline")  # Not `parallel`, whose loops lose their errors.

_checking = [False]  # numba compiles under a lock of its own
_copies: dict[Any, Any] = {}  # A copy stands for itself.


@contextmanager
def checking_helpers(checked: bool) -> Iterator[None]:
    """Say, for the time of one compilation, whether it is of a checked kernel."""
    _checking.append(checked)
    # A kernel's own flag stops at that function. The setting also reaches what numba compiles for it.
    setting, _config.BOUNDSCHECK = _config.BOUNDSCHECK, 1 if checked else _config.BOUNDSCHECK
    try:
        yield
    finally:
        _config.BOUNDSCHECK = setting
        _checking.pop()


@typeof_impl.register(CPUDispatcher)
def _type_of_helper(helper: Any, _context: Any) -> Any:
    is_users = helper.py_func.__module__.partition(".")[0] != "numba"
    return types.Dispatcher(_checked_copy(helper) if _checking[-1] and is_users else helper)


def _checked_copy(helper: Any) -> Any:
    if helper in _copies:
        return _copies[helper]
    options = {name: value for name, value in helper.targetoptions.items() if name in _KEPT_OPTIONS}
    options |= {"boundscheck": True, "locals": helper.locals, "pipeline_class": GuardedCompiler}
    copy: Any = numba.njit(**options)(helper.py_func)
    _copies[helper] = _copies[copy] = copy
    enrol(helper.py_func)
    if not helper._can_compile:  # It was declared with its types, to which calls are cast.
        for signature in helper.nopython_signatures:
            copy.compile(signature)
        copy.disable_compile()
    return copy

"""Gives a checked kernel checked copies of the `numba.njit` and `numba.vectorize` functions that it calls.

The user's own function may already hold unchecked code or old constants, from a call in Python or from numba's cache.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import numba
from numba.core import config, types
from numba.core.registry import CPUDispatcher, cpu_target
from numba.extending import typeof_impl
from numba.np.ufunc.dufunc import DUFunc

from ..fingerprint import declared_signatures, fingerprint, is_users, users_extensions
from ..reports import enrol
from .guards import GuardedCompiler

_config: Any = config
_KEPT_OPTIONS = ("fastmath", "error_model", "inline", "forceinline")  # Not `parallel`, whose loops lose their errors.

_checking = [False]  # numba compiles under a lock of its own
_copies: dict[tuple[Any, str], Any] = {}  # by the original and its fingerprint


@contextmanager
def compiling(checked: bool, ours: bool) -> Iterator[None]:
    """Set numba up for the time of one compilation."""
    for template in () if ours else users_extensions()[0]:
        getattr(template, "_impl_cache", {}).clear()  # What an overload compiled before may hold old constants.
    _checking.append(checked or (not ours))
    # A kernel's own flag stops at that function. The setting also reaches what numba compiles for it.
    settings = _config.BOUNDSCHECK, _config.DISABLE_JIT
    _config.BOUNDSCHECK, _config.DISABLE_JIT = 1 if checked else _config.BOUNDSCHECK, 0
    try:
        yield
    finally:
        _config.BOUNDSCHECK, _config.DISABLE_JIT = settings
        _checking.pop()


@typeof_impl.register(CPUDispatcher)
@typeof_impl.register(DUFunc)
def _type_of_helper(helper: Any, _context: Any) -> Any:
    if _checking[-1] and is_users(getattr(helper, "__wrapped__", None)) and helper not in _copies.values():
        key = helper, f"{_config.BOUNDSCHECK}{fingerprint(helper)[0]}"
        helper = _copies.get(key) or _copies.setdefault(key, _copy(helper))
    typing: Any = cpu_target.typing_context
    return typing._get_global_type(helper) if isinstance(helper, DUFunc) else types.Dispatcher(helper)


def _copy(helper: Any) -> Any:
    function, signatures = helper.__wrapped__, declared_signatures(helper)
    options = {name: value for name, value in helper.targetoptions.items() if name in _KEPT_OPTIONS}
    if isinstance(helper, DUFunc):
        return numba.vectorize(signatures, identity=helper.identity, **options)(function)
    enrol(function)
    return numba.njit(signatures or None, locals=helper.locals, pipeline_class=GuardedCompiler, **options)(function)

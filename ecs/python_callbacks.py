"""Plain Python that compiled code calls, as it would call another kernel."""

import ctypes
import math
import sys
import threading
from collections.abc import Callable
from typing import Any, NoReturn

import numpy as np

from .declarations.records import layout_of
from .entity import Callback, Entity
from .jit.kernel import addressed, kernel
from .threading.context import contexts
from .threading.locking import this_thread

# Given a number, an entity and the further arguments of `Entity.call`.
Answer = Callable[..., float]


class _Kept(threading.local):
    error: BaseException | None = None


_kept = _Kept()


class PythonCallback:
    """An address that `Entity.call` can call. `extra` is the class of each further argument: int or a record."""

    def __init__(self, answer: Answer, *extra: type) -> None:
        self._answer, self._extra = answer, extra
        # As numba calls a function: where its result goes, where its error goes, and then the arguments as words.
        kind = ctypes.CFUNCTYPE(ctypes.c_int32, ctypes.POINTER(ctypes.c_double), *[ctypes.c_int64] * (4 + len(extra)))
        self._function = kind(self._from_compiled_code)
        self.address: int = ctypes.cast(self._function, ctypes.c_void_p).value or 0
        addressed[self.address] = self  # pyright: ignore[reportArgumentType]

    def callback(self, number: int) -> Callback:
        return Callback(self.address, number)

    def __call__(self, number: int, entity: Entity, *args: Any) -> float:
        """No exception can pass through compiled code, so it is kept for `passed`, and the answer is infinite."""
        this_thread.hooks += 1
        try:
            return min(float(self._answer(number, Entity(entity.context.plain, entity.row), *args)), sys.float_info.max)
        except BaseException as error:
            _kept.error = error
            return math.inf
        finally:
            this_thread.hooks -= 1

    def _from_compiled_code(self, result: Any, _error: int, number: int, context: int, row: int, *words: int) -> int:
        result[0] = math.inf  # in case an interrupt comes before `__call__` can catch it
        args = [word if cls is int else _record_at(word, cls) for cls, word in zip(self._extra, words, strict=True)]
        result[0] = self(number, Entity(contexts[context], row), *args)
        return 0


def _record_at(address: int, cls: type) -> Any:
    dtype = layout_of(cls).dtype
    return np.frombuffer(memoryview((ctypes.c_char * dtype.itemsize).from_address(address)), dtype)[0]


class _KeptError(Exception):
    """A kernel can raise only a class. Making this one raises the exception that was kept, traceback and all."""

    def __new__(cls) -> NoReturn:
        error, _kept.error = _kept.error, None
        raise error or KeyboardInterrupt


@kernel
def passed(answer: float) -> float:
    """What a gate answered, unless it failed."""
    if answer == math.inf:
        raise _KeptError
    return answer

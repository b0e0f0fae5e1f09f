"""What a user reads when a kernel fails. Nothing here shapes machine code, so the cache is not keyed on it."""

import ctypes
import dis
import linecache
import random
import traceback
import warnings
from collections import deque
from collections.abc import Callable
from types import CodeType
from typing import Any

import numpy as np
from llvmlite import binding as llvm

from ..declarations.symbols import symbol
from .compile_errors import cause_of, line_of

FAULT = "mobkit_fault"

_sources: dict[str, CodeType] = {}
_faults: deque[tuple[str, int]] = deque(maxlen=16)  # the innermost first


def label_of(function: Callable[..., Any]) -> str:
    return f"{function.__module__} {function.__code__.co_qualname}"


def enrol(function: Callable[..., Any]) -> None:
    """Learn where a user's kernel stands, and the names in it, which cached code holds only as numbers."""
    _sources[label_of(function)] = function.__code__
    if "symbol" in function.__code__.co_names:
        for constant in function.__code__.co_consts:
            if isinstance(constant, str):
                symbol(constant)
    if "random" in function.__code__.co_names:
        _warn_of_randomness(function)


def _warn_of_randomness(function: Callable[..., Any]) -> None:
    steps = [step for step in dis.get_instructions(function) if step.opname.startswith("LOAD_")]
    for first, second, third in zip(steps, steps[1:], [*steps[2:], steps[0]], strict=False):
        module = function.__globals__.get(first.argval) if first.opname == "LOAD_GLOBAL" else None
        drawn = (
            second.argval if module is random else third.argval if module is np and second.argval == "random" else ""
        )
        if drawn and drawn not in ("Random", "default_rng", "Generator"):
            code = function.__code__
            advice = f"{code.co_qualname} draws from a shared generator, so its runs will not replay; use mob.random()"
            warnings.warn_explicit(advice, RuntimeWarning, code.co_filename, getattr(first.positions, "lineno", 0))


@ctypes.CFUNCTYPE(None, ctypes.c_char_p, ctypes.c_int32)
def _note_fault(label: bytes, line: int) -> None:
    _faults.append((label.decode(), line))


llvm.add_symbol(FAULT, ctypes.cast(_note_fault, ctypes.c_void_p).value)


def locate(error: BaseException) -> None:
    """Add the lines of users' kernels that an error came through, which its traceback lacks."""
    places = [(_sources[label], line) for label, line in dict.fromkeys(_faults) if label in _sources]
    _faults.clear()
    frames = [traceback.FrameSummary(c.co_filename, c.co_firstlineno + line, c.co_qualname) for c, line in places]
    if frames:
        error.add_note("In compiled code:\n" + "".join(traceback.format_list(frames[::-1])).rstrip())


def report(function: Callable[..., Any], cause: str, line: int | None = None) -> str:
    """Why a function cannot be compiled, and where. Without a line, it is that of the `def`."""
    code = function.__code__
    if line is None:
        line = code.co_firstlineno
        while linecache.getline(code.co_filename, line).lstrip().startswith("@"):
            line += 1
    source = linecache.getline(code.co_filename, line).strip()
    return f"{code.co_filename}, line {line}: cannot compile {code.co_qualname}: {cause}\n    {source}".rstrip()


def summarise(function: Callable[..., Any], error: Exception) -> str:
    """Cut numba's report down to the line and the cause."""
    from .pointers import layouts  # It is built on the compiler, which reports through this.

    return report(function, cause_of(error, layouts.values()), line_of(error, function.__code__.co_filename))


def untyped(function: Callable[..., Any], parameter: str) -> str:
    return report(function, f"its parameter {parameter} needs an annotation such as int, float, Vec, Mob or Array[...]")


def recursive(function: Callable[..., Any]) -> str:
    return report(function, "it calls itself; write it as a loop")

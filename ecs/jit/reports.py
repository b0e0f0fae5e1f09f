"""What a user reads when a kernel fails. Nothing here shapes machine code, so the cache is not keyed on it."""

import ctypes
import dis
import linecache
import random
import traceback
import warnings
from collections import deque
from collections.abc import Callable, Iterable
from types import CodeType
from typing import Any, TypeAlias

import numpy as np
from llvmlite import binding as llvm

from ..declarations.symbols import symbol
from .annotations import layouts
from .checks.compile_errors import cause_of, line_of

FAULT = "mobkit_fault"
SHARED_GENERATOR = "draws from a shared generator, so runs will not replay; use mob.random(), chance() or between()"

# A function, and a line counted from its first. Cached code holds these, so they outlast edits further up the file.
Line: TypeAlias = tuple[str, int]

_sources: dict[str, CodeType] = {}
_faults: deque[Line] = deque(maxlen=16)  # the innermost first


class KernelError(Exception):
    """A system, a behaviour or another kernel cannot be compiled. The message has the file, the line and the cause."""


def line_in(function: Callable[..., Any], line: int) -> Line:
    code = function.__code__
    return f"{function.__module__} {code.co_qualname}", line - code.co_firstlineno


def frame_at(line: Line) -> traceback.FrameSummary:
    code = _sources[line[0]]
    return traceback.FrameSummary(code.co_filename, code.co_firstlineno + line[1], code.co_qualname)


def enrol(function: Callable[..., Any]) -> None:
    """Learn where a user's kernel stands, and the names in it, which cached code holds only as numbers."""
    _sources[line_in(function, 0)[0]] = function.__code__
    if "symbol" in function.__code__.co_names:
        for constant in function.__code__.co_consts:
            if isinstance(constant, str):
                symbol(constant)


def warn_of_randomness(function: Callable[..., Any]) -> None:
    """For plain Python. In compiled code it is an error."""
    steps = [step for step in dis.get_instructions(function) if step.opname.startswith("LOAD_")]
    for first, second, third in zip(steps, steps[1:], [*steps[2:], steps[0]], strict=False):
        module = function.__globals__.get(first.argval) if first.opname == "LOAD_GLOBAL" else None
        drawn = (
            second.argval if module is random else third.argval if module is np and second.argval == "random" else ""
        )
        if drawn and drawn not in ("Random", "default_rng", "Generator"):
            code = function.__code__
            line = getattr(first.positions, "lineno", 0)
            warnings.warn_explicit(f"{code.co_qualname} {SHARED_GENERATOR}", RuntimeWarning, code.co_filename, line)


@ctypes.CFUNCTYPE(None, ctypes.c_char_p, ctypes.c_int32)
def _note_fault(label: bytes, line: int) -> None:
    _faults.append((label.decode(), line))


llvm.add_symbol(FAULT, ctypes.cast(_note_fault, ctypes.c_void_p).value)


def locate(error: BaseException) -> None:
    """Add the lines of users' kernels that an error came through, which its traceback lacks."""
    add_lines(error, "In compiled code:", [*dict.fromkeys(_faults)][::-1])
    _faults.clear()


def add_lines(error: BaseException, heading: str, lines: Iterable[Line]) -> None:
    if frames := [frame_at(line) for line in lines if line[0] in _sources]:
        error.add_note(f"{heading}\n{''.join(traceback.format_list(frames))}".rstrip())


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
    return report(function, cause_of(error, layouts.values()), line_of(error, function.__code__.co_filename))


def untyped(function: Callable[..., Any], parameter: str) -> str:
    return report(function, f"its parameter {parameter} needs an annotation such as int, float, Vec, Mob or Array[...]")


def recursive(function: Callable[..., Any]) -> str:
    return report(function, "it calls itself; write it as a loop")

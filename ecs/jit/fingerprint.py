"""A hash of everything that a kernel's machine code depends on, in whatever file it stands."""

import hashlib
import opcode
import sys
from collections.abc import Iterator
from enum import Enum
from types import CodeType, FunctionType, ModuleType
from typing import Any, get_args, get_origin

import numpy as np

from ..declarations.symbols import symbol

_LIBRARIES = {*sys.stdlib_module_names, "numba", "numpy"}
_LOAD_GLOBAL = opcode.opmap["LOAD_GLOBAL"]

# A method call shows only its name, so every compiled method of that name counts as a dependency.
methods: dict[str, list[Any]] = {}

_described: dict[Any, tuple[str, list[Any]]] = {}


def fingerprint(root: Any) -> str:
    """Hash the bytecode, constants and layouts that can be reached from a kernel."""
    texts: dict[Any, str] = {}
    pending = [root]
    while pending:
        node = pending.pop()
        if node not in texts:
            if node not in _described:
                uses: list[Any] = []
                _described[node] = ("\n".join(_describe(node, uses)), uses)
            texts[node], uses = _described[node]
            pending += uses
    return hashlib.sha256("\0".join(texts.values()).encode()).hexdigest()


def is_ours(thing: Any) -> bool:
    """Whether a function or class belongs to the engine."""
    return thing.__module__.partition(".")[0] == __name__.partition(".")[0]


def _describe(node: Any, uses: list[Any]) -> Iterator[str]:
    if isinstance(node, type):
        layout: Any = node.__layout__  # pyright: ignore[reportAttributeAccessIssue]
        yield layout.key
        yield _text(tuple(layout.hints.values()), (), uses)
        return
    function = getattr(node, "py_func", node)
    names = tuple(name for code in codes_in(function.__code__) for name in code.co_names)
    yield f"{function.__qualname__} {getattr(node, 'is_cold', False)}"
    if not is_ours(function):
        yield f"{function.__module__}{function.__code__.co_linetable.hex()}"  # Its faults name their lines.
    yield _text((function.__code__, function.__defaults__), names, uses)
    yield _text(tuple(getattr(node, "hints", {}).values()), names, uses)
    yield _text(tuple(cell.cell_contents for cell in function.__closure__ or ()), names, uses)
    for name in _globals_read(function.__code__):
        if name in function.__globals__:
            yield _text(function.__globals__[name], names, uses)
    for name in names:
        uses += [method for method in methods.get(name, ()) if is_ours(method) or not is_ours(function)]


def codes_in(code: CodeType) -> Iterator[CodeType]:
    """A function's code, and that of the functions and comprehensions inside it."""
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from codes_in(constant)


def _globals_read(root: CodeType) -> Iterator[str]:
    """A field may have the name of a global that has nothing to do with it. `dis` would take ten times as long."""
    for code in codes_in(root):
        steps = code.co_code
        read = {argument >> 1 for step, argument in zip(steps[::2], steps[1::2], strict=True) if step == _LOAD_GLOBAL}
        yield from (name for index, name in enumerate(code.co_names) if index % 128 in read)


def _text(value: Any, names: tuple[str, ...], uses: list[Any]) -> str:
    """Describe one value. Functions and layouts are only named here, and are added to `uses`."""
    if isinstance(value, tuple):
        return f"{type(value).__name__}({','.join(_text(member, names, uses) for member in value)})"
    if isinstance(value, frozenset):
        return repr(sorted(map(repr, value)))
    if isinstance(value, CodeType):
        return f"{value.co_code.hex()}{value.co_names}{value.co_varnames}{_text(value.co_consts, names, uses)}"
    if isinstance(value, np.ndarray):
        return f"{value.dtype}{value.shape}{hashlib.sha256(value.tobytes()).hexdigest()}"
    if get_origin(value) is not None:
        members = [member for member in get_args(value) if isinstance(member, type | int) or get_args(member)]
        return _text(tuple(members), names, uses)
    if not isinstance(value, ModuleType) and not callable(value):
        return repr(value)
    home = value.__name__ if isinstance(value, ModuleType) else getattr(value, "__module__", None) or "numpy"
    label = getattr(value, "__name__", type(value).__name__)
    if home.partition(".")[0] in _LIBRARIES or value is symbol:
        return label
    if isinstance(value, FunctionType) or hasattr(value, "py_func") or hasattr(value, "__layout__"):
        uses.append(value)
        return label
    if isinstance(value, type) and issubclass(value, Enum):
        return repr(list(value))
    # A module or a plain class: what counts is those of its members that the code names.
    members = [
        _text(getattr(value, name), tuple(other for other in names if other != name), uses)
        for name in names
        if hasattr(value, name)
    ]
    return f"{label}{getattr(value, '__annotations__', '') if isinstance(value, type) else ''}{members}"

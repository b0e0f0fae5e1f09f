"""A hash of everything that a kernel's machine code depends on, in whatever file it stands."""

import builtins
import functools
import hashlib
import opcode
import os
import sys
from collections.abc import Callable, Iterator
from enum import Enum
from types import CodeType, FunctionType, ModuleType
from typing import Any, TypeAlias, get_args, get_origin

import numpy as np
import xxhash
from numba.core import imputils, types
from numba.core.typing import templates
from numba.np.ufunc.dufunc import DUFunc

from ..declarations.symbols import symbol

# Something that a user's kernel holds as a constant and Python can still change: how to read it, and what it was.
Reading: TypeAlias = tuple[Callable[[], Any], Any]

_PACKAGE = __name__.partition(".")[0]
_STANDARD_LIBRARY = os.path.dirname(os.__file__) + os.sep
_LOAD_GLOBAL = opcode.opmap["LOAD_GLOBAL"]
_THIS_PROCESS = os.urandom(8).hex()  # stands for what cannot be looked into, so that no other process shares the code
_SCALARS = {int, float, bool, str, type(None)}
_LARGEST_COPIED = 10**6  # bytes. Compiled code reads a larger array where it lies.

# A method call shows only its name, so every compiled method of that name counts as a dependency.
methods: dict[str, list[Any]] = {}

_our_nodes: dict[Any, "_Description"] = {}


def fingerprint(root: Any) -> tuple[str, list[Reading]]:
    """Hash the bytecode, constants and layouts that can be reached from a kernel, as they are now."""
    nodes: dict[Any, _Description] = {}
    pending = [root]
    while pending:
        thing = pending.pop()
        if thing not in nodes:
            node = nodes[thing] = _our_nodes.get(thing) or _Description(thing)
            pending += node.uses
    texts, readings = [node.text for node in nodes.values()], []
    if theirs := [node for node in nodes.values() if not node.is_ours]:
        numbers = {thing: number for number, thing in enumerate(nodes)}  # Two of a user's functions may share a name.
        texts += [str([numbers[thing] for thing in node.uses]) for node in theirs]
        readings = [reading for node in theirs for reading in node.readings]
    return hashlib.sha256("\0".join(texts).encode()).hexdigest(), readings


def is_ours(thing: Any) -> bool:
    """Whether a function or class belongs to the engine."""
    return thing.__module__.partition(".")[0] == _PACKAGE


def is_users(thing: Any) -> bool:
    """Whether a module, a function or a class comes neither from the engine nor from Python, numpy or numba."""
    space = vars(thing) if isinstance(thing, ModuleType) else getattr(thing, "__globals__", {})
    package = (space.get("__name__") or getattr(thing, "__module__", None) or "numpy").partition(".")[0]
    if package not in sys.stdlib_module_names:
        return package not in ("numba", "numpy", _PACKAGE)
    file = space.get("__file__") or getattr(sys.modules.get(package), "__file__", None)  # It may be their turtle.py.
    return file is not None and not file.startswith(_STANDARD_LIBRARY)


def users_extensions() -> tuple[list[Any], list[FunctionType]]:
    """The templates of users' `@overload`s, and all functions that they have given numba. Any kernel may use these."""
    typing, lowering = templates.builtin_registry, imputils.builtin_registry
    return _extensions_among(len(typing.functions) + len(typing.attributes) + len(lowering.functions))


@functools.lru_cache(1)
def _extensions_among(_count: int) -> tuple[list[Any], list[FunctionType]]:
    def theirs(*candidates: Any) -> list[FunctionType]:
        return [one for one in candidates if isinstance(one, FunctionType) and is_users(one)]

    typing = templates.builtin_registry
    overloads = [one for one in (*typing.functions, *typing.attributes) if hasattr(one, "_overload_func")]
    overloads = [one for one in overloads if theirs(one._overload_func, one.key)]
    lowerers = [entry[0] for entry in imputils.builtin_registry.functions]
    return overloads, theirs(*(one._overload_func for one in overloads), *lowerers)


def codes_in(code: CodeType) -> Iterator[CodeType]:
    """A function's code, and that of the functions and comprehensions inside it."""
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from codes_in(constant)


class _Description:
    """The description of one function or declared class. The others that it `uses` are only named in its text."""

    def __init__(self, thing: Any) -> None:
        self.is_ours = is_ours(thing)
        self.uses: list[Any] = []
        self.readings: list[Reading] = []
        self.text = "\n".join(self._layout(thing) if isinstance(thing, type) else self._function(thing))
        if self.is_ours:
            self.uses = list(dict.fromkeys(self.uses))
            _our_nodes[thing] = self

    def _layout(self, cls: Any) -> Iterator[str]:
        layout = cls.__layout__
        yield f"{layout.key} {[base.__name__ for base in cls.__mro__]} {getattr(cls, 'engine_only', ())}"
        yield str([(field.low, field.high) for field in getattr(layout, "fields", {}).values()])
        yield self._text(tuple(layout.hints.values()), ())

    def _function(self, thing: Any) -> Iterator[str]:
        function = thing if isinstance(thing, FunctionType) else thing.__wrapped__
        code, space = function.__code__, function.__globals__
        names = tuple(name for inner in codes_in(code) for name in inner.co_names)
        yield f"{function.__qualname__} {getattr(thing, 'is_cold', False)}"
        if not self.is_ours:
            yield f"{function.__module__}{code.co_linetable.hex()}"  # Its faults name their lines.
            self.uses += users_extensions()[1]
        if (options := getattr(thing, "targetoptions", None)) is not None:  # numba.njit or numba.vectorize
            yield f"{options} {getattr(thing, 'locals', '')} {declared_signatures(thing)}"
        cells = [self._read(getattr, cell, "cell_contents") for cell in function.__closure__ or ()]
        defaults = function.__defaults__, *(function.__kwdefaults__ or {}).items()
        yield self._text((code, *defaults, *getattr(thing, "hints", {}).values(), *cells), names)
        for name in _globals_read(code):
            if name in space or not hasattr(builtins, name):
                yield f"{name}={self._text(self._read(space.get, name), names)}"
        for name in names:
            self.uses += [method for method in methods.get(name, ()) if is_ours(method) or not self.is_ours]

    def _read(self, read: Callable[..., Any], *arguments: Any) -> Any:
        value = read(*arguments)
        if not self.is_ours and read(*arguments) is value:  # A bound method is new each time.
            self.readings.append((functools.partial(read, *arguments), value))
        return value

    def _text(self, value: Any, names: tuple[str, ...]) -> str:
        """Describe one value, of whose members the code uses no more than these names."""
        if type(value) in _SCALARS:
            return repr(value)
        if isinstance(value, tuple):
            members = ",".join(self._text(member, names) for member in value)
            return f"{type(value).__name__}{getattr(value, '_fields', '')}({members})"
        if hasattr(value, "py_func") or (isinstance(value, type) and hasattr(value, "__layout__")):
            self.uses.append(value)
            return value.__name__
        if isinstance(value, frozenset):
            return repr(sorted(map(repr, value)))
        if isinstance(value, CodeType):
            steps = (value.co_code + value.co_exceptiontable).hex()
            return f"{steps}{value.co_names}{value.co_varnames}{self._text(value.co_consts, names)}"
        if isinstance(value, (np.ndarray, np.generic)):
            is_copied = value.nbytes <= _LARGEST_COPIED and (value.flags.c_contiguous or value.flags.f_contiguous)
            content = self._read(_checksum, value) if is_copied else f"{_THIS_PROCESS}{id(value)}"
            return f"{value.dtype}{value.shape}{content}"
        if get_origin(value) is not None:
            return self._text(tuple(m for m in get_args(value) if isinstance(m, type | int) or get_args(m)), names)
        if isinstance(value, types.Type) or not (isinstance(value, ModuleType) or callable(value)):
            return repr(value)
        label = f"{getattr(value, '__module__', '')} {getattr(value, '__name__', type(value).__name__)}".lstrip()
        if value is symbol or not (label.startswith(_PACKAGE) or is_users(value)):
            return label
        if isinstance(value, FunctionType | DUFunc):
            self.uses.append(value)
            return label
        if isinstance(value, type) and issubclass(value, Enum):
            return repr(value.__members__)
        if not isinstance(value, ModuleType | type) or hasattr(value, "class_type"):  # an intrinsic, a jitclass
            return f"{_THIS_PROCESS}{id(value)}"
        members = [
            self._text(self._read(getattr, value, name, None), tuple(other for other in names if other != name))
            for name in names
            if hasattr(value, name)
        ]
        declared = [getattr(value, key, "") for key in ("__annotations__", "_fields", "_field_defaults")]
        return f"{label}{declared if isinstance(value, type) else ''}{members}"


def declared_signatures(helper: Any) -> list[Any]:
    """Those that a user gave to `numba.njit` or `numba.vectorize`, to which calls are cast."""
    if hasattr(helper, "ufunc"):
        return [result.signature for result in helper._dispatcher.overloads.values()] if helper._frozen else []
    return [] if helper._can_compile else helper.nopython_signatures


def _checksum(array: Any) -> str:
    return sys.intern(xxhash.xxh3_128_hexdigest(array.tobytes()))  # Readings are compared by identity.


def _globals_read(root: CodeType) -> Iterator[str]:
    """A field may have the name of a global that has nothing to do with it. `dis` would take ten times as long."""
    for code in codes_in(root):
        steps = code.co_code
        read = {argument >> 1 for step, argument in zip(steps[::2], steps[1::2], strict=True) if step == _LOAD_GLOBAL}
        yield from (name for index, name in enumerate(code.co_names) if index % 128 in read)

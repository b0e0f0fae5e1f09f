"""The one decorator for compiled code."""

import functools
import inspect
import re
from collections.abc import Callable
from pathlib import Path
from types import FunctionType, MethodType
from typing import Any, Self, TypeVar, cast, get_type_hints
from weakref import WeakValueDictionary

import numba
from numba.core import config, types
from numba.core.compiler_lock import global_compiler_lock
from numba.core.typing.templates import signature

from . import cache, reports
from .annotations import is_like_first, numba_type
from .arguments import converter, stays_in_python
from .calls import call_template, require
from .compiler import KernelError, compile_function
from .fingerprint import fingerprint, is_ours, methods
from .runs import Passing

Function = TypeVar("Function", bound=Callable[..., Any])

_config: Any = config
JIT: bool = not _config.DISABLE_JIT
_ALL_CHECKED = bool(_config.BOUNDSCHECK)

_compiling: list[tuple["Kernel", bool]] = []
_loaded: dict[Path, Any] = {}

# Those that another process can find by name, and so compile for this one.
built_in: "WeakValueDictionary[str, Kernel]" = WeakValueDictionary()


def kernel(function: Function) -> Function:
    """Compile a function or method when it is first needed. Its annotations are its signature.

    Python and other kernels can both call it. Outside the engine, a kernel may allocate and is
    bounds-checked, along with every helper that it calls.
    """
    return cast(Function, Kernel(function))


def cold_kernel(function: Function) -> Function:
    """A kernel for what seldom happens. It is kept out of its callers, whose common path then stays short."""
    cold = Kernel(function)
    cold.is_cold = True
    return cast(Function, cold)


class Kernel:
    """A function with two compiled forms: an entry point for Python, and a helper for other kernels."""

    def __init__(self, function: Callable[..., Any], checked: bool | None = None, name: str = "") -> None:
        functools.update_wrapper(self, function)
        self.py_func: Any = function
        self.name = re.sub(r"\W", "_", name or f"{function.__module__}.{function.__qualname__}")[-100:]
        self.checked = _ALL_CHECKED or (not is_ours(function) if checked is None else checked)
        self.owner: type | None = None
        self.is_cold = False
        if is_ours(function):
            built_in[self.name] = self
        else:
            reports.enrol(function)
        self._helpers: dict[tuple[bool, tuple[Any, ...]], Any] = {}

    def __set_name__(self, owner: type, name: str) -> None:
        self.owner = owner
        methods.setdefault(name, []).append(self)

    def __get__(self, instance: Any, owner: type) -> Any:
        return self if instance is None else MethodType(self, instance)

    def __call__(self, *args: Any, **keywords: Any) -> Any:
        if keywords or len(args) != len(self._converters):
            bound = self.signature.bind(*args, **keywords)
            bound.apply_defaults()
            args = bound.args
        converted = [convert(arg) for convert, arg in zip(self._converters, args, strict=True)]
        try:
            return (self.py_func if stays_in_python(self, args) else self.entry_point)(*converted)
        except Exception as error:
            reports.locate(error)
            raise

    @functools.cached_property
    def signature(self) -> inspect.Signature:
        return inspect.signature(self.py_func)

    @functools.cached_property
    def hints(self) -> dict[str, Any]:
        """The annotations, with `self` filled in."""
        hints = get_type_hints(self.py_func, include_extras=True)
        if self.owner:
            hints.setdefault(self.py_func.__code__.co_varnames[0], self.owner)
        return hints

    @functools.cached_property
    def entry_point(self) -> Callable[..., Any]:
        """The bare compiled function. It trusts its arguments."""
        return self.compiled.entry_point if JIT else self.py_func

    @functools.cached_property
    def address(self) -> int:
        """A number by which kernels can call this one, with `Entity.call`."""
        if JIT:
            address = self.compiled.library.get_pointer_to_function(self.compiled.fndesc.llvm_func_name)
        else:
            address = len(addressed) + 1
        addressed[address] = self
        return address

    @functools.cached_property
    def cache_path(self) -> Path:
        return cache.path_for(self.name, f"{self.checked}{fingerprint(self)}")

    @property
    def is_ready(self) -> bool:
        """Whether it can run without being compiled first."""
        return not JIT or self.cache_path in _loaded or self.cache_path.exists()

    @functools.cached_property
    def compiled(self) -> Any:
        with global_compiler_lock:
            path = self.cache_path
            if path not in _loaded:
                _loaded[path] = cache.load(path) or self._compile_entry(path)
            return _loaded[path]

    def helper(self, arguments: tuple[Any, ...], checked: bool) -> Any:
        """The form that other kernels link in."""
        if (checked, arguments) not in self._helpers:
            self._helpers[checked, arguments] = self._compile(self.py_func, arguments, checked, entry=False)
        return self._helpers[checked, arguments]

    def typer(self, args: tuple[Any, ...], keywords: dict[str, Any]) -> tuple[Any, Callable[..., Any]]:
        """Type a call from compiled code. Annotated parameters are cast, so a helper compiles once."""
        try:
            given = self.signature.bind(*args, **keywords).arguments
        except TypeError as error:
            raise numba.TypingError(f"{self.py_func.__name__}(): {error}") from None
        wanted = []
        for name, parameter in self.signature.parameters.items():
            actual = types.unliteral(given[name]) if name in given else numba.typeof(parameter.default)
            wanted.append(self._declared(name) or actual)
            require(actual, wanted[-1], f"{name} of {self.py_func.__name__}()")
        arguments = tuple(wanted)
        result = self.helper(arguments, not _compiling or _compiling[-1][1]).signature.return_type
        if is_like_first(self.hints.get("return")):
            result = args[0]
        elif isinstance(result, Passing):
            result = result.yielding(args[0])

        def emit(context: Any, builder: Any, _signature: Any, values: Any) -> Any:
            helper = self.helper(arguments, not _compiling or _compiling[-1][1])
            context.add_linking_libs([helper.library])
            return context.call_internal(builder, helper.fndesc, helper.signature, values)

        return signature(result, *arguments).replace(pysig=self.signature), emit

    @functools.cached_property
    def template(self) -> type:
        return call_template(self.py_func.__qualname__, self.typer)

    @functools.cached_property
    def _numba_type_(self) -> Any:
        return types.Function(self.template)

    @functools.cached_property
    def _converters(self) -> list[Callable[[Any], Any]]:
        return [converter(self.hints.get(name)) for name in self.signature.parameters]

    def _declared(self, name: str) -> Any:
        hint = self.hints.get(name, ...)
        return numba_type(self.owner if hint is Self else hint.__bound__ if isinstance(hint, TypeVar) else hint)

    def _compile_entry(self, path: Path) -> Any:
        arguments = tuple(self._declared(name) for name in self.signature.parameters)
        for name, argument in zip(self.signature.parameters, arguments, strict=True):
            if argument is None:
                raise KernelError(reports.untyped(self.py_func, name))
        # All loaded code shares one symbol table, so the fingerprint goes into the name.
        source = self.py_func
        function = FunctionType(source.__code__, source.__globals__, None, source.__defaults__, source.__closure__)
        function.__qualname__ = f"{source.__qualname__}_{path.suffix[1:13]}"
        compiled = self._compile(function, arguments, self.checked, entry=True)
        cache.save(path, compiled)
        return compiled

    def _compile(self, function: Any, arguments: tuple[Any, ...], checked: bool, entry: bool) -> Any:
        if (self, checked) in _compiling:
            raise KernelError(reports.recursive(self.py_func))
        _compiling.append((self, checked))
        try:
            result = self._declared("return")
            return compile_function(
                function, arguments, result, checked=checked, ours=is_ours(self), entry=entry, cold=self.is_cold
            )
        finally:
            _compiling.pop()


# What Python runs for an address. With NUMBA_DISABLE_JIT=1, addresses count up from 1.
addressed: dict[int, Kernel] = {}

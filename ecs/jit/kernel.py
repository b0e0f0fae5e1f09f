"""The one decorator for compiled code."""

import functools
import inspect
import os
import re
import warnings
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
from .checks.access import Access, Scope
from .compiler import compile_function
from .fingerprint import Reading, fingerprint, is_ours, methods
from .reports import KernelError
from .runs import Passing

Function = TypeVar("Function", bound=Callable[..., Any])

_config: Any = config
_ALL_CHECKED = bool(_config.BOUNDSCHECK)
_MANY_CHANGES = 20

_compiling: list[tuple["Kernel", bool]] = []
_loaded: dict[Path, tuple[Any, Access]] = {}

# Those that another process can find by name, and so compile for this one.
built_in: "WeakValueDictionary[str, Kernel]" = WeakValueDictionary()


def kernel(function: Function) -> Function:
    """Compile a function or method when it is first needed. Its annotations are its signature.

    Python and other kernels can both call it. Outside the engine, a kernel may allocate and is bounds-checked, along
    with every helper that it calls. It is compiled again when a global that it reads has changed.

        @kernel
        def is_wounded(mob: Mob, share: float = 0.5) -> bool:
            return mob.health.points < share * mob.health.maximum

    Raises:
        KernelError: When it is first needed, if it cannot be compiled.
    """
    return cast(Function, Kernel(function))


def cold_kernel(function: Function) -> Function:
    """A kernel for what seldom happens. It is kept out of its callers, whose common path then stays short."""
    cold = Kernel(function)
    cold.is_cold = True
    return cast(Function, cold)


def is_debugging() -> bool:
    """Whether the users' code that is declared now is to run as plain Python."""
    return os.environ.get("MOBKIT_DEBUG", "").lower() not in ("", "0", "false", "no") or bool(_config.DISABLE_JIT)


class Kernel:
    """A function with two compiled forms: an entry point for Python, and a helper for other kernels."""

    def __init__(self, function: Callable[..., Any], checked: bool | None = None, name: str = "") -> None:
        functools.update_wrapper(self, function)
        self.py_func: Any = function
        self.name = re.sub(r"\W", "_", name or f"{function.__module__}.{function.__qualname__}")[-100:]
        self.checked = _ALL_CHECKED or (not is_ours(function) if checked is None else checked)
        self._is_traced = bool(checked) or not is_ours(function)  # The driver of a user's behaviour is ours.
        self.owner: type | None = None
        self.is_cold = False
        self.scope = Scope.WORLD
        self.is_python = not is_ours(function) and is_debugging()
        if is_ours(function):
            built_in[self.name] = self
        else:
            reports.enrol(function)
        self._helpers: dict[tuple[bool, tuple[Any, ...]], Any] = {}
        self._readings: list[Reading] = []
        self._changes = 0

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
        if self._readings:
            self.refresh()
        try:
            return (self.py_func if stays_in_python(self, args) else self.entry_point)(*converted)
        except Exception as error:
            reports.locate(error)
            raise

    def refresh(self) -> None:
        """Forget the compiled code if Python has changed something that it holds as a constant."""
        for read, value in self._readings:
            if read() is not value:
                with global_compiler_lock:
                    return self._look_again()

    def _look_again(self) -> None:
        before, (path, readings) = self.cache_path, self._fingerprint()
        if path != before:
            self._helpers.clear()
            for name in ("compiled", "entry_point", "address"):
                vars(self).pop(name, None)
            self._count_change()
        self.cache_path, self._readings = path, readings  # last, so that no other thread goes on with the old code

    def _count_change(self) -> None:
        self._changes += 1
        if self._changes == _MANY_CHANGES:
            advice = "is compiled again each time that a global changes; keep what varies in a Resource or a component"
            warnings.warn(f"{self.name} {advice}", RuntimeWarning, stacklevel=1)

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
        return self.py_func if self.is_python else self.compiled.entry_point

    @functools.cached_property
    def address(self) -> int:
        """A number by which kernels can call this one, with `Entity.call`."""
        address = self.compiled.library.get_pointer_to_function(self.compiled.fndesc.llvm_func_name)
        addressed[address] = self
        return address

    @functools.cached_property
    def cache_path(self) -> Path:
        path, self._readings = self._fingerprint()
        return path

    def _fingerprint(self) -> tuple[Path, list[Reading]]:
        digest, readings = fingerprint(self)
        return cache.path_for(self.name, f"{self.checked}{self.scope}{digest}", not self._is_traced), readings

    @property
    def is_ready(self) -> bool:
        """Whether it can run without being compiled first."""
        return self.is_python or self.cache_path in _loaded or self.cache_path.exists()

    @functools.cached_property
    def compiled(self) -> Any:
        with global_compiler_lock:
            self.refresh()
            path = self.cache_path
            if path not in _loaded:
                _loaded[path] = cache.load(path) or self._compile_entry(path)
            return _loaded[path][0]

    @property
    def up_to_date(self) -> Any:
        """The compiled code, with today's constants. Whoever keeps its address compares this with what it was."""
        self.refresh()
        return self.compiled

    @property
    def access(self) -> Access:
        """What a user's kernel reads and writes."""
        return self.up_to_date and _loaded[self.cache_path][1]

    def helper(self, arguments: tuple[Any, ...], checked: bool) -> Any:
        """The form that other kernels link in."""
        if not is_ours(self) and self.cache_path:  # which takes the readings
            self.refresh()
        if (checked, arguments) not in self._helpers:
            self._helpers[checked, arguments] = self._compile(self.py_func, arguments, checked, entry=False)
        return self._helpers[checked, arguments]

    def parameter_types(self, args: Any, keywords: dict[str, Any]) -> tuple[Any, ...]:
        """For a call from compiled code. Annotated parameters are cast, so a helper compiles once."""
        try:
            given = self.signature.bind(*args, **keywords).arguments
        except TypeError as error:
            raise numba.TypingError(f"{self.py_func.__name__}(): {error}") from None
        wanted = []
        for name, parameter in self.signature.parameters.items():
            actual = types.unliteral(given[name]) if name in given else numba.typeof(parameter.default)
            wanted.append(self._declared(name) or actual)
            require(actual, wanted[-1], f"{name} of {self.py_func.__name__}()")
        return tuple(wanted)

    def typer(self, args: tuple[Any, ...], keywords: dict[str, Any]) -> tuple[Any, Callable[..., Any]]:
        """The signature of a call from compiled code, and a function that emits it."""
        arguments = self.parameter_types(args, keywords)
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
        return call_template(self.py_func.__qualname__, self.typer, self)

    @functools.cached_property
    def _numba_type_(self) -> Any:
        return types.Function(self.template)

    @functools.cached_property
    def _converters(self) -> list[Callable[[Any], Any]]:
        return [converter(self.hints.get(name)) for name in self.signature.parameters]

    def _declared(self, name: str) -> Any:
        hint = self.hints.get(name, ...)
        return numba_type(self.owner if hint is Self else hint.__bound__ if isinstance(hint, TypeVar) else hint)

    def _compile_entry(self, path: Path) -> tuple[Any, Access]:
        from .checks.flow import trace  # A start that compiles nothing is spared it.

        arguments = tuple(self._declared(name) for name in self.signature.parameters)
        for name, argument in zip(self.signature.parameters, arguments, strict=True):
            if argument is None:
                raise KernelError(reports.untyped(self.py_func, name))
        # All loaded code shares one symbol table, so the fingerprint goes into the name.
        source = self.py_func
        function = FunctionType(source.__code__, source.__globals__, None, source.__defaults__, source.__closure__)
        function.__qualname__ = f"{source.__qualname__}_{path.suffix[1:13]}"
        compiled = self._compile(function, arguments, self.checked, entry=True)
        access = trace(self, compiled) if self._is_traced else Access()
        cache.save(path, compiled, access)
        return compiled, access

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


# What Python runs for an address.
addressed: dict[int, Kernel] = {}

"""Finds what users' code may have written to the engine's components, so that it can be checked.

Our kernels trust their data: a NaN, or an index out of range, could crash or hang them. A proxy checks each number
as it is written, but an array, or a compiled system, cannot.
"""

import dis
import functools
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from types import CodeType, FunctionType, ModuleType
from typing import Any, TypeAlias, get_args, get_type_hints

import xxhash
from numpy.typing import NDArray

from .declarations.records import RecordLayout
from .errors import InputError
from .jit.annotations import layouts
from .jit.checks.access import Access
from .jit.fingerprint import codes_in, is_ours
from .jit.reports import add_lines
from .snapshot.migration import leaves

# For each component, the names of the fields in doubt, or None for all of them.
Writes: TypeAlias = dict[type, frozenset[str] | None]


_CHANGED = -1  # No checksum is this.


class WriteTracker:
    """The arrays that Python has been handed, with a checksum of each from that moment."""

    def __init__(self) -> None:
        self.check: Callable[[Writes], None] = lambda writes: None  # It raises `InputError` for a bad value.
        self.check_requests: Callable[[], None] = lambda: None  # And so does this, for one of the engine's requests.
        self.guarded: set[type] = set()  # the components for which a field's own range is not check enough
        self.by_hooks: Writes = {}  # what users' behaviours, sensors and the like can write
        self.has_hooks = False  # There are some of those.
        self.accesses: list[Access] = []  # of those that are compiled
        self.one_thread: set[int] = set()  # the phases in which they could race
        self.check_names: Callable[[Access], None] = lambda access: None  # It raises `KernelError` for a misspelt one.
        self.is_user_running = False  # a system of a user's, in Python
        self.is_fresh = False  # Something has been handed out since the last look.
        self._handed: dict[tuple[type, int | None], tuple[NDArray[Any], int]] = {}

    def __bool__(self) -> bool:
        return bool(self._handed)

    def note(self, layout: RecordLayout, raw: NDArray[Any], row: int | None = None) -> None:
        """Watch a component's records, or those of one row."""
        if is_ours(layout.cls):
            self.is_fresh, held = True, self._handed.get((layout.cls, row))
            if held is None:
                self._handed[layout.cls, row] = raw, _checksum(raw)
            elif len(raw) != len(held[0]):  # There have been spawns.
                self._handed[layout.cls, row] = raw, _CHANGED

    def doubt(self, layout: RecordLayout) -> None:
        """Have a component checked that was written whole, unless the ranges of its fields are check enough."""
        if layout.cls in self.guarded or (is_ours(layout.cls) and not all(f.is_scalar for f in layout.fields.values())):
            self.is_fresh, self._handed[layout.cls, None] = True, (layout.blank, _CHANGED)

    def look(self, forget: bool) -> None:
        """Check what has changed. After a failure, it is checked again the next time."""
        if changed := {cls: None for (cls, _), (raw, before) in self._handed.items() if _checksum(raw) != before}:
            self.check(dict(changed))
        self.is_fresh = False
        if forget:
            self.forget()

    def forget(self) -> None:
        self._handed.clear()


@contextmanager
def blaming(culprit: str, accesses: Iterable[Access] = ()) -> Iterator[None]:
    """Have a failed check say whose write it was, and which lines of their kernels write that field."""
    try:
        yield
    except InputError as error:
        blamed, label = InputError(f"after {culprit}, {error}"), str(error).partition(" ")[0]
        add_lines(blamed, "It is written in:", sorted({line for one in accesses for line in one.lines.get(label, ())}))
        raise blamed from None


def _checksum(raw: NDArray[Any]) -> int:
    return xxhash.xxh3_64_intdigest(raw.view("u1").data)


def writes_of(functions: Iterable[Any]) -> Writes:
    """The engine's components that some users' functions, or their helpers, name, and the fields that they assign."""
    classes, names, stored = set[Any](), set[str](), set[str]()
    pending, seen = list(functions), set[Any]()
    while pending:
        function = getattr(thing := pending.pop(), "py_func", thing)
        if not isinstance(function, FunctionType) or function in seen or is_ours(function):
            continue
        seen.add(function)
        own = {name for code in codes_in(function.__code__) for name in code.co_names}
        names |= own
        stored.update(*map(_assigned, codes_in(function.__code__)))
        used = [function.__globals__[name] for name in own if name in function.__globals__]
        used += [cell.cell_contents for cell in function.__closure__ or ()]
        used += [vars(one)[name] for one in used if isinstance(one, ModuleType) for name in own & vars(one).keys()]
        hints = list(get_type_hints(function).values())
        classes.update(
            one for one in (*used, *hints, *(a for h in hints for a in get_args(h))) if isinstance(one, type)
        )
        pending += used + [getattr(cls, name, None) for cls in classes if not is_ours(cls) for name in own]
    views = [layout for layout in layouts.values() if hasattr(layout, "components")]
    classes.update(hint for view in views for name, hint in view.hints.items() if name in names)
    ours = [
        cls for cls in classes if getattr(getattr(cls, "__layout__", None), "role", "") == "component" and is_ours(cls)
    ]
    return {cls: fields for cls in ours if (fields := _field_names(cls.__layout__) & stored)}


@functools.cache
def _assigned(code: CodeType) -> set[str]:
    """With `a.b[i] = ...` or `a["b"][i] = ...`, any name in the function may be the field."""
    steps = list(dis.get_instructions(code))
    if any(step.opname in ("STORE_SUBSCR", "STORE_SLICE") for step in steps):
        return {*code.co_names, *(constant for constant in code.co_consts if isinstance(constant, str))}
    return {step.argval for step in steps if step.opname == "STORE_ATTR"}


def _field_names(layout: RecordLayout) -> frozenset[str]:
    return frozenset(field.name for field, _ in leaves(layout.blank, layout))

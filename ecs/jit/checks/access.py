"""What a user's kernel reads and writes, and which writes it may not make."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from enum import Enum, auto
from typing import Any, NamedTuple, NoReturn, get_args

from ...declarations.fields import Named, is_engine_only
from ..fingerprint import is_ours
from ..reports import KernelError, Line, line_in, report

SHARED_SELF = "mobs share `self`, and it is not saved; keep state in the task, in a memory or in a component"
_BY_REQUEST = "emit a @request, and make the change in a system that takes Requests[...]"

# What to do in place of a write to another entity's field or component, and of one that only the engine may make.
instead_of_others: dict[str, str] = {}
instead_of_engines: dict[str, str] = {}


class Scope(Enum):
    """What a kernel may write."""

    WORLD = auto()
    OWN_ENTITY = auto()  # since it may run on threads
    NOTHING = auto()  # since it is run to answer questions


class Origin(Enum):
    """Where a pointer leads, or what a number is known to be."""

    LOCAL = auto()  # nothing is known of it, and an entity of which that is so is another
    OWN = auto()  # the entity in hand
    OTHER = auto()
    COLUMN = auto()  # every entity
    SHARED = auto()
    SETTINGS = auto()
    SCRATCH = auto()
    QUEUED = auto()
    ROW = auto()  # the one in hand
    ROWS = auto()
    COUNTER = auto()  # a place among the rows, or their number
    NAME = auto()  # a constant symbol, whose text is the label
    NAME_FIELD = auto()  # what a `Symbol` field held


class Referent(NamedTuple):
    """One of the things that a variable may hold."""

    origin: Origin
    cls: Any = None  # of the record or the struct, or of an array's records
    label: str = ""  # of the last field on the way to it, such as "Slot.name"
    component: str = ""  # and of the component's own field, such as "Memory.slots"
    locked: str = ""  # and of the first that only the engine may write
    path: tuple[int, ...] = ()  # its place in a tuple

    def member(self, name: str) -> "Referent":
        layout = getattr(self.cls, "__layout__", None)
        if layout is None or name not in layout.hints:
            return self
        label, hint = label_of(self.cls, name), layout.hints[name]
        component = self.component or label * (layout.role == "component")
        locked = self.locked or label * is_engine_only(self.cls, name)
        return Referent(self.origin, Named if Named in get_args(hint) else class_in(hint), label, component, locked)

    def parts(self) -> Iterator["Referent"]:
        """Each field of a record, or else itself."""
        yield from map(self.member, getattr(getattr(self.cls, "__layout__", None), "fields", ()) or [""])


def label_of(cls: type, name: str = "") -> str:
    """A field as `Access` names it. A user's class may have the name of one of ours."""
    return f"{'' if is_ours(cls) else 'user.'}{cls.__name__}.{name}"


def class_in(hint: Any) -> Any:
    """The declared class that an annotation holds, if there is one."""
    return hint if hasattr(hint, "__layout__") else class_in(get_args(hint)[0]) if get_args(hint) else None


class NameUse(NamedTuple):
    name: str
    label: str  # of the field that it is stored in or compared with, if that is known
    is_stored: bool


@dataclass
class Access:
    """The fields of components that a kernel uses, through all its helpers. It is cached with the machine code."""

    writes: set[str] = field(default_factory=set)
    reads: set[str] = field(default_factory=set)
    reads_of_others: set[str] = field(default_factory=set)  # and our methods that it calls on them, as "holds()"
    is_opaque: bool = False  # It does more than could be followed, or depends on how the rows are shared out.
    lines: dict[str, set[Line]] = field(default_factory=dict)  # where it writes each field, of requests too
    names: dict[NameUse, Line] = field(default_factory=dict)

    @property
    def races_itself(self) -> bool:
        """Whether what it does for one row may depend on which others have had their turn."""
        return self.is_opaque or not self.writes.isdisjoint(self.reads_of_others)


class CallSite(NamedTuple):
    """The user's line that is being followed."""

    function: Any
    line: int
    call: str = ""  # the name of the function of ours that it is inside
    is_trusted: bool = False  # which was called on the entity in hand, and so may use what is shared

    def refuse(self, cause: str) -> NoReturn:
        raise KernelError(report(self.function, cause, self.line))

    @property
    def place(self) -> Line:
        return line_in(self.function, self.line)


def note_read(access: Access, source: Referent) -> None:
    for part in source.parts():
        if part.component:
            access.reads.add(part.component)
            if part.origin is not Origin.OWN:
                access.reads_of_others.add(part.component)


def note_write(access: Access, source: Referent, scope: Scope, site: CallSite) -> None:
    """Raises `KernelError` for one that is not allowed."""
    for part in source.parts():
        origin, label = part.origin, (part.component or part.label).removeprefix("user.") or "an array"
        deed = f"{site.call}() changes {label}" if site.call else f"it changes {label}"
        if origin is Origin.SETTINGS:
            site.refuse(f"it cannot set self.{label.rpartition('.')[2]}: {SHARED_SELF}")
        if part.locked and not site.call:
            advice = _advice(instead_of_engines, part.locked)
            site.refuse(f"only the engine may write {part.locked}{f'; {advice}' if advice else ''}")
        if scope is Scope.NOTHING and origin not in (Origin.LOCAL, Origin.SCRATCH):
            site.refuse(f"{deed}, but a fact must change nothing; do that in a sensor or a behaviour")
        if scope is Scope.OWN_ENTITY and origin in (Origin.OTHER, Origin.COLUMN):
            advice = _advice(instead_of_others, part.component) or _BY_REQUEST
            site.refuse(f"{deed} of another entity, which is read-only in code that may run on threads; {advice}")
        if scope is Scope.OWN_ENTITY and origin is Origin.SHARED and not site.is_trusted:
            site.refuse(f"{deed}, which all threads share; {_BY_REQUEST}")
        if part.component:
            access.writes.add(part.component)
        if part.label and not is_ours(site.function):
            access.lines.setdefault(part.label, set()).add(site.place)


def _advice(table: dict[str, str], label: str) -> str:
    return table.get(label) or table.get(label.partition(".")[0], "")

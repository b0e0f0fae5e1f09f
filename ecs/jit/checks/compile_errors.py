"""Puts the compiler's complaints into words that say what to change."""

import difflib
import re
import traceback
from collections.abc import Iterable
from typing import Any

# What the compiler says, and what we do. The first that matches counts.
_ADVICE = {
    r"Untyped global name 'breakpoint'|'set_trace' of type Module": (
        "a debugger cannot stop in compiled code; set MOBKIT_DEBUG=1 to run your own code as plain Python"
    ),
    r"Unknown attribute '\w+' of type Module\(<module '(numpy\.)?random'": "use mob.random(), which replays",
    r"Untyped global name '(\w+)'.*<class 'function'>": r"\1() is plain Python; put @kernel above it",
    r"Untyped global name '(\w+)'|assigned to variable '(\w+)' in globals": (
        r"it cannot use \1\2: of a module's values it sees numbers, tuples and arrays, and those as constants"
    ),
    r"NameError: (name '\w+' is not defined)": r"\1",
    r"(\w+ of \w+\(\)) must be int64, not (unicode_type|Literal\[str\])": (
        r'\1 must be a number; write a name as symbol("name"), and take blocks and kinds from a parameter'
    ),
    r"(\w+ of \w+\(\)) must be Vec": r"\1 must be a Vec of three numbers, as in Vec(1, 0.5, z)",
    r"(\w+ of \w+\(\)) must be Cell": r"\1 must be a Cell of three ints, as in Cell(1, 0, math.floor(z))",
    r"Cannot cast (Literal\[str\]|unicode_type).* to int": 'a field holds no string; write a name as symbol("name")',
    r"No conversion from none to (\w+) for '\$": r"it must return a \1 on every path",
    r"No conversion from .* to none for '\$": "it must return nothing",
    r"No conversion from (.*) to (.*) for '\$": r"it returns \1, and is annotated to return \2",
    r"Cannot unify (.*) and (.*) for '(\w+)": r"\3 is \1 on one path and \2 on another; a variable has one type",
    r"Invalid use of getiter with parameters \((\w+)\)": r"a \1 cannot be looped over; take Rows, and index by row",
    r"Invalid use of (\w+) with parameters.*\nNo type info": r"it cannot make a \1; set fields, or use emit()",
    r">>> (get|set)item\((.*?), (float\d+)": r"an index must be an int, and this is a \3",
    r">>> i?(add|sub|mul|truediv)\(.*Vec\(": "a Vec has no arithmetic; write it out, as in Vec(a.x + b.x, a.y, a.z)",
    r">>> (\w+\(.*\))": r"compiled code has no \1",
    r"No definition for lowering Column": "a field is set one row at a time: loop over the rows",
    r"unsupported opcode \(IMPORT_NAME\)": "imports belong at the top of the file",
    r"FORMAT_WITH_SPEC|format spec in f-strings": "f-strings take no format specs here; write {round(value, 2)}",
    r"yield in a closure": "compiled code has no generator expressions; write a loop",
    r"Unknown attribute '(\w+)' of type Module\(<module '([\w.]+)'": (
        r"compiled code cannot use \2.\1; a function of your own needs @kernel above it"
    ),
}
_NOISE = ("Failed in nopython", "- Resolution failure", "During:")


def cause_of(error: Exception, layouts: Iterable[Any]) -> str:
    """One line."""
    text, layouts = re.sub(r"\x1b\[[\d;]*m", "", str(error)), list(layouts)
    if missing := _missing_member(error, text, layouts):
        return missing
    for layout in layouts if "Record(" in text else ():
        if hasattr(layout, "dtype"):
            text = text.replace(str(layout.numba_type), layout.cls.__name__)
    text = re.sub(r"(?:unaligned )?array\(([A-Z]\w*), 1d, \w\)", r"Column[\1]", text)
    for pattern, advice in _ADVICE.items():
        if found := re.search(pattern, text):
            return _plainly(found.expand(advice))
    lines = [line.strip() for line in text.splitlines() if line.strip() and not line.startswith(_NOISE)]
    return _plainly(lines[0].partition(". Raised from")[0][:300]) if lines else type(error).__name__


def line_of(error: Exception, file: str) -> int | None:
    """The line that the compiler had reached. Where its error does not say, its frames do."""
    places = [getattr(error, "loc", None)]
    for frame in reversed(_frames(error)):
        places += [getattr(frame.get(name), "loc", None) for name in ("constraint", "inst")]
    for place in places:
        if getattr(place, "filename", None) == file:
            return place.line  # pyright: ignore[reportOptionalMemberAccess]
    found = re.search(rf"{re.escape(file)} \((\d+)\)", str(error))
    return int(found[1]) if found else None


def _missing_member(error: Exception, text: str, layouts: list[Any]) -> str:
    owners, name = [], ""
    if isinstance(error, KeyError):  # numba looks a field up in its record, and does not catch the failure.
        dtype, name = getattr(_frames(error)[-1].get("self"), "dtype", None), str(error.args[0])
        owners = [layout for layout in layouts if dtype is not None and _is_like(layout, dtype)]
    elif found := re.search(r"Unknown attribute '(\w+)' of type (\w+)", text):
        owners, name = [layout for layout in layouts if layout.cls.__name__ == found[2]], found[1]
    if not owners:
        return ""
    cls, members = owners[-1].cls, [*owners[-1].hints]
    if callable(getattr(cls, name, None)):
        return f"it cannot call {cls.__name__}.{name}; make that a function of its own, with @kernel above it"
    members += [] if isinstance(error, KeyError) else [member for member in dir(cls) if member[0] != "_"]
    nearest = difflib.get_close_matches(name, members, 1)
    return f"{cls.__name__} has no {name!r}" + (f"; did you mean {nearest[0]!r}?" if nearest else "")


def _is_like(layout: Any, dtype: Any) -> bool:
    return hasattr(layout, "dtype") and layout.dtype.names == dtype.names


def _frames(error: Exception) -> list[dict[str, Any]]:
    return [frame.f_locals for frame, _ in traceback.walk_tb(error.__traceback__)]


def _plainly(text: str) -> str:
    text = re.sub(r"Literal\[(\w+)\]\([^)]*\)", r"\1", text).replace("unicode_type", "str")
    return re.sub(r"\b(int|float)64\b", r"\1", text)

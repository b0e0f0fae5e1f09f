"""Values as the panels write them."""

import dataclasses
import reprlib
from collections.abc import Iterator
from enum import Enum
from typing import Any

import numpy as np

from ...app import Simulation
from ...components import DAY, TICKS_PER_SECOND, Kind, Name
from ...ecs import layout_of

_MOST_MEMBERS = 8
_MOST_FIELDS = 64
_LONGEST = 200  # letters


def title_of(sim: Simulation, entity: int) -> str:
    world = sim.world
    if entity not in world:
        return f"#{entity}, now gone"
    kind = f"{world.get(entity, Kind).name if world.has(entity, Kind) else 'entity'} #{entity}"
    return f"{clipped(world.get(entity, Name).text, 48)} ({kind})" if world.has(entity, Name) else kind


def clipped(text: str, longest: int = _LONGEST) -> str:
    """A user's text, short enough to show, and without what a font cannot."""
    shown = "".join(letter if letter.isprintable() or letter == "\n" else "?" for letter in text[:longest])
    return shown + "…" * (len(text) > longest)


def duration(ticks: float) -> str:
    seconds = ticks / TICKS_PER_SECOND
    return f"{seconds:.1f} s" if seconds < 60 else f"{int(seconds // 60)}:{int(seconds % 60):02} min"


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"


def clock(time: float) -> str:
    """A time of day on a clock face."""
    minutes = int((time / DAY * 24 + 6) % 24 * 60)
    return f"{minutes // 60:02}:{minutes % 60:02}"


def in_words(value: Any) -> str:
    if isinstance(value, Enum):
        return value.name.lower()
    if isinstance(value, bool | np.bool_):
        return "yes" if value else "no"
    if isinstance(value, float | np.floating):
        return f"{value:.6g}"
    if isinstance(value, str | int | np.integer):
        return clipped(str(value)) or "none"
    if isinstance(value, list | tuple | np.ndarray) and np.ndim(value if isinstance(value, np.ndarray) else [0]):
        members = [_member(member) for member in value[:_MOST_MEMBERS]]
        return ", ".join(members + [f"… {len(value):,} in all"] * (len(value) > _MOST_MEMBERS)) or "none"
    return clipped(reprlib.repr(value))


def _member(value: Any) -> str:
    if isinstance(value, list | tuple | np.ndarray):
        return reprlib.repr(value.tolist() if isinstance(value, np.ndarray) else (*value,))
    return in_words(value)


def fields_of(component: Any, cls: type) -> Iterator[tuple[str, str]]:
    """The fields of a declared component, or of any other object, each with its value in words."""
    if hasattr(cls, "__layout__"):
        for name, field in layout_of(cls).fields.items():
            stored = getattr(component, name)
            if field.dtype.base.names:
                inner = getattr(getattr(field.hint, "__args__", [field.base])[0], "__layout__", None)
                yield name, _records(np.atleast_1d(stored), inner)
            else:
                yield name, in_words(stored)
        return
    if dataclasses.is_dataclass(component):
        names = [field.name for field in dataclasses.fields(component)]
    else:
        names = [*getattr(component, "__dict__", getattr(cls, "_fields", getattr(cls, "__slots__", ())))]
    for name in names[:_MOST_FIELDS]:
        yield name, in_words(getattr(component, name, None))
    if not names:
        yield "value", in_words(component)


def _records(records: Any, layout: Any) -> str:
    """A line for each record that is not blank."""
    used = [record for record in records if any(record.tobytes())]
    fields = layout.fields if layout else {}
    lines = [
        ", ".join(
            f"{name} {in_words(fields[name].decode(record[name]) if name in fields else record[name])}"
            for name in record.dtype.names
        )
        for record in used[:_MOST_MEMBERS]
    ]
    return "\n".join(lines + [f"… {len(used)} in all"] * (len(used) > _MOST_MEMBERS)) or "none"

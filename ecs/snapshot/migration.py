"""Records described by name, so that what one version wrote can be read into another's declarations."""

from collections.abc import Container, Iterator
from typing import Any, get_args

import numpy as np
from annotated_types import Interval
from numpy.typing import NDArray

from ..declarations.fields import Field, Named
from ..declarations.records import RecordLayout
from ..errors import InputError
from ..jit.fingerprint import is_ours
from .objects import numeric

MAX_RECORD_BYTES = 2**24


def record_in(hint: Any) -> RecordLayout | None:
    """The layout of the records that an annotation holds, alone or as a column."""
    layouts = [getattr(cls, "__layout__", None) for cls in (*get_args(hint)[:1], hint)]
    return next((layout for layout in layouts if isinstance(layout, RecordLayout)), None)


def describe(layout: RecordLayout) -> dict[str, Any]:
    """For each field, in the order of storage: its type or its own fields, its length, and its members."""
    described = {}
    for name, field in layout.fields.items():
        inner = record_in(field.hint)
        entry: dict[str, Any] = {"fields": describe(inner)} if inner else {"type": field.dtype.base.str}
        if field.length:
            entry["length"] = field.length
        if field.is_enum:
            entry["members"] = {member: int(value) for member, value in field.base.__members__.items()}
        if Named in field.marks:
            entry["symbol"] = True
        described[name] = entry
    return described


def dtype_of(described: dict[str, Any]) -> np.dtype[Any]:
    members = []
    for name, entry in described.items():
        base = dtype_of(entry["fields"]) if "fields" in entry else numeric(entry["type"])
        if not 0 < base.itemsize * entry.get("length", 1) <= MAX_RECORD_BYTES:
            raise InputError(f"the field {name[:100]!r} is outside the limit of 1 to {MAX_RECORD_BYTES:,} bytes")
        members.append((name, base, (entry["length"],) if "length" in entry else ()))
    return np.dtype(members or [("_tag", np.int8)])


def convert(saved: NDArray[Any], described: dict[str, Any], layout: RecordLayout) -> NDArray[Any]:
    """Records as a layout has them today. New fields get their defaults, and nothing is dropped."""
    if list(described.items()) == list(describe(layout).items()) and saved.dtype == layout.dtype:
        return saved.view(layout.dtype)
    records = np.full(saved.shape, layout.blank.view(layout.raw)[0]).view(layout.dtype)
    for name, entry in described.items():
        if name not in layout.fields:
            raise InputError(f"the saved {layout.cls.__name__} has a field {name[:100]!r}, which is no longer declared")
        field, values = layout.fields[name], saved[name]
        inner = record_in(field.hint)
        if ("fields" in entry, "length" in entry, "symbol" in entry) != (
            bool(inner),
            bool(field.length),
            Named in field.marks,
        ):
            raise InputError(f"{field.label} was saved as another sort of value")
        if field.length:
            if np.ascontiguousarray(values[..., field.length :]).view(np.uint8).any():
                raise InputError(f"{field.label} was saved with more than the {field.length} values that it holds now")
            values = values[..., : field.length]
        if inner:
            values = convert(values, entry["fields"], inner)
        elif field.is_enum and "members" in entry:
            values = renumber(values, entry["members"], field.base.__members__, field.label)
        else:
            values = cast(values, field.dtype.base, field.label)
        records[name][(..., slice(values.shape[-1])) if field.length else ...] = values
    return records


def cast(values: NDArray[Any], dtype: np.dtype[Any], label: str) -> NDArray[Any]:
    """Numbers in another type, if they fit it."""
    with np.errstate(all="ignore"):
        converted = values.astype(dtype, copy=False)
    if dtype.kind != "f" and converted is not values and (converted != values).any():
        raise InputError(f"{label} was saved with values that do not fit its present type, {dtype}")
    return converted


def renumber(values: NDArray[Any], old: dict[str, int], new: Any, label: str) -> NDArray[Any]:
    """Numbers that stand for names, in the numbering of another table."""
    renumbered, names = values.astype(np.int64), {number: name for name, number in reversed(old.items())}
    for number in np.unique(values).tolist():
        if names.get(number) not in new:
            raise InputError(f"{label} was saved as {names.get(number, number)!s:.100}, which is not declared")
        renumbered[values == number] = new[names[number]]
    return renumbered


def leaves(records: NDArray[Any], layout: RecordLayout) -> Iterator[tuple[Field, NDArray[Any]]]:
    """Each field that holds numbers, however deep, and its values."""
    for name, field in layout.fields.items():
        if inner := record_in(field.hint):
            yield from leaves(records[name], inner)
        else:
            yield field, records[name]


def check_declared(records: NDArray[Any], layout: RecordLayout, fields: Container[str] | None = None) -> None:
    """Hold the engine's own records, or some of their fields, to their declarations.

    Users' kernels check their indices themselves.
    """
    if not (is_ours(layout.cls) and records.size):
        return
    for field, values in leaves(records, layout):
        if fields is not None and field.name not in fields:
            continue
        if field.is_enum:
            check_range(values, min(field.base), max(field.base), field.label)
        elif field.base is float and _is_bounded(field):
            # Systems do not clamp, and may overshoot what a user can write: a baby is half the least size.
            low, high = np.array([field.low, field.high], float).tolist()
            check_range(values, 2 * low - high if low < 0 else 0, 2 * high - low, field.label)
        elif _is_bounded(field):
            check_range(values, field.low, field.high, field.label)


def check_range(values: Any, low: Any, high: Any, label: str) -> None:
    """Refuse a save in which some numbers are out of range. NaN is in no range.

    Args:
        values: A number, or an array of them.
        low: The least that is allowed, as `high` is the most. Either can be an array.
        label: What the error calls them, such as "Hunger.food".

    Raises:
        InputError: It names the first value that is out of range.
    """
    values = np.asarray(values)
    if np.ndim(low) == np.ndim(high) == 0 and (
        not values.size or (low <= values.min().item() and values.max().item() <= high)
    ):
        return
    values = values.astype(float) if values.dtype.kind == "f" else values  # The ends may not fit a narrower type.
    if not (inside := (values >= low) & (values <= high)).all():
        raise InputError(f"damaged: {label} cannot be {values[~inside].flat[0]}")


def _is_bounded(field: Field) -> bool:
    return any(isinstance(mark, Interval) for mark in field.marks)

"""Names as numbers. A name has the same number in every run, so kernels can hold it as a constant."""

import zlib
from typing import Any

import numpy as np

from ..errors import InputError

_names: dict[int, str] = {0: ""}


def symbol(name: str) -> int:
    """The number that stands for a name. Compiled code has no strings, so it compares and stores these.

        if mob.kind.name == symbol("zombie"):
            mob.show(symbol("dance"), 40)

    In a kernel the name must be a constant. One that looks like a slip for a mob, a block, an item or an effect of the
    scene is a `KernelError`. The empty name is 0.

    Raises:
        InputError: Two names have the same number.
    """
    number = zlib.crc32(name.encode()) & 0x7FFFFFFF
    if _names.setdefault(number, name) != name:
        raise InputError(f"the names {name!r} and {_names[number]!r} share a hash; rename one")
    return number


def known_names() -> list[str]:
    """Every name that has been given its number in this process."""
    return sorted(_names.values())


def symbol_name(number: int) -> str:
    """The name that a number from `symbol`, or from a `Symbol` field, stands for. An unknown one gives "#123"."""
    return _names.get(int(number), f"#{number}")


def is_symbol(value: Any) -> bool:
    """Whether a value stands for a name. Names are spread over 31 bits, so an ordinary number all but never does."""
    return type(value) is int and value > 2**16 and value in _names


class _ShownSymbol(int):
    def __str__(self) -> str:
        return _names[self]


def shown(number: Any) -> Any:
    """The same number, which prints as its name if it is a symbol."""
    return _ShownSymbol(number) if is_symbol(int(number)) else number


def text_of(value: Any) -> str:
    """As `str` gives it, but with names for symbols, and for the fields of a record."""
    if isinstance(value, np.void):
        members = [f"{name}={text_of(value[name])}" for name in value.dtype.names or ()]
    elif isinstance(value, tuple):
        labels = [f"{name}=" for name in getattr(value, "_fields", ())] or [""] * len(value)
        members = [label + text_of(member) for label, member in zip(labels, value, strict=True)]
    else:
        return str(shown(value) if isinstance(value, int | np.integer) else value)
    return f"{type(value).__name__ if hasattr(value, '_fields') else ''}({', '.join(members)})"

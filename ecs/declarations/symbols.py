"""Names as numbers. A name has the same number in every run, so kernels can hold it as a constant."""

import zlib

from ..errors import InputError

_names: dict[int, str] = {0: ""}


def symbol(name: str) -> int:
    """The number that stands for a name. The empty name is 0."""
    number = zlib.crc32(name.encode()) & 0x7FFFFFFF
    if _names.setdefault(number, name) != name:
        raise InputError(f"the names {name!r} and {_names[number]!r} share a hash; rename one")
    return number


def known_names() -> list[str]:
    """Every name that has been given its number in this process."""
    return sorted(_names.values())


def symbol_name(number: int) -> str:
    """The name that a number stands for."""
    return _names.get(int(number), f"#{number}")

"""Each component, resource and queue has a fixed place in the directory that kernels look things up in."""

import zlib
from typing import Any

WORDS = 8192

# Every layout that has a place, in the order of declaration. Worlds watch its length.
placed: list[Any] = []

_keys: dict[int, str] = {0: "the number of rows"}


def place(layout: Any, key: str) -> int:
    """The index of a layout's two words. It follows from the key, so cached code can rely on it."""
    slot = zlib.crc32(key.encode()) * 2 % WORDS
    while _keys.setdefault(slot, key) != key:
        slot = (slot + 2) % WORDS
    placed.append(layout)
    return slot

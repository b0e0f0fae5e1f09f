"""What commands print: JSON, two columns, and users' text."""

import json
import shutil
import sys
import textwrap
from collections.abc import Iterable
from typing import Any

_LEFT_SHARE = 0.4  # of a terminal, at most


def print_json(value: Any) -> None:
    print(json.dumps(value, indent=2))


def plain(text: object) -> str:
    """Lines that are safe to print."""
    from ..ecs.errors import printable

    return printable(str(text), keep="\n")


def print_rows(rows: Iterable[tuple[object, object]]) -> None:
    """Two columns. On a terminal the second wraps, and a long entry in the first has a line of its own."""
    lines = [(plain(left), plain(right)) for left, right in rows]
    columns = shutil.get_terminal_size().columns if sys.stdout.isatty() else sys.maxsize
    width = max((len(left) for left, _ in lines if len(left) <= columns * _LEFT_SHARE), default=0)
    for left, right in lines:
        if len(left) > width and right:
            print(left)
            left = ""
        wrapped = textwrap.fill(right, max(columns - width - 2, 20), break_long_words=False, break_on_hyphens=False)
        print(f"{left:<{width}}  {wrapped}".replace("\n", "\n" + " " * (width + 2)).rstrip())

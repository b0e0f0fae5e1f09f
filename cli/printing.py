"""What commands print: JSON, two columns, and users' text."""

import json
from collections.abc import Iterable
from typing import Any


def print_json(value: Any) -> None:
    print(json.dumps(value, indent=2))


def plain(text: object) -> str:
    """Lines that are safe to print."""
    from ..ecs.errors import printable

    return printable(str(text), keep="\n")


def print_rows(rows: Iterable[tuple[object, object]]) -> None:
    """Two columns."""
    lines = [(plain(left), plain(right)) for left, right in rows]
    width = max((len(left) for left, _ in lines), default=0)
    for left, right in lines:
        print(f"{left:<{width}}  {right}".rstrip())

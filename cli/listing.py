"""`mobkit list`."""

from enum import StrEnum
from typing import Annotated

import typer

from .options import Json, Mobs, Plugins
from .printing import plain, print_json, print_rows
from .starting import load_plugins

Topic = StrEnum(
    "Topic", "mobs sensors behaviours scenes facts memories reactions components models reference blocks items"
)


def list_(
    topic: Annotated[Topic, typer.Argument(case_sensitive=False)],
    as_json: Json = False,
    plugins: Plugins = None,
    mobs: Mobs = None,
) -> None:
    """List what files can name. `reference` is the behaviours, sensors, facts, reactions and so on, as Markdown."""
    from ..app.authoring.listing import REFERENCE, describe, reference_page, remark_on, traits_of

    load_plugins(plugins)
    if topic == "reference":
        if as_json:
            return print_json([entry | {"topic": part} for part in REFERENCE for entry in describe(part, mobs)])
        return print(plain(reference_page(mobs)))
    entries = describe(str(topic), mobs)
    if as_json:
        return print_json(entries)
    rows = []
    for entry in entries:
        rows.append((entry["name"], entry.get("about", "")))
        rows += [("", f"({trait})") for trait in traits_of(entry)]
        for key in entry.get("keys", ()):
            remark = "; ".join(filter(None, (key["type"], remark_on(key))))
            rows.append(("", f"  {key['name'] + ' = ' + key['default']:<26}  # {remark}"))
    print_rows(rows)

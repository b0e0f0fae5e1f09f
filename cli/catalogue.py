"""`mobkit check` and `mobkit list`."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from .options import Json, Mobs, Plugins, load_plugins, plain, print_json, print_rows


class Topic(StrEnum):
    MOBS = "mobs"
    SENSORS = "sensors"
    BEHAVIOURS = "behaviours"
    SCENES = "scenes"
    FACTS = "facts"
    BLOCKS = "blocks"
    ITEMS = "items"


def check(
    paths: Annotated[list[Path], typer.Argument(help="TOML files, or folders of them.")],
    plugins: Plugins = None,
    mobs: Mobs = None,
) -> None:
    """Check mobs, scenes and scenarios without running them."""
    from ..app.checking import check_paths
    from ..lab import check_file

    load_plugins(plugins)
    for path, sort in check_paths(paths, mobs, [check_file]):
        print(f"{plain(path)}: ok ({sort})")


def list_(
    topic: Annotated[Topic, typer.Argument(case_sensitive=False)],
    as_json: Json = False,
    plugins: Plugins = None,
    mobs: Mobs = None,
) -> None:
    """List what files can name."""
    from ..app.listing import describe

    load_plugins(plugins)
    entries = describe(topic.value, mobs)
    if as_json:
        return print_json(entries)
    rows = []
    for entry in entries:
        rows.append((entry["name"], entry.get("about", "")))
        if parameters := entry.get("parameters"):
            rows.append(("", "  " + ", ".join(f"{name} = {value}" for name, value in parameters.items())))
    print_rows(rows)

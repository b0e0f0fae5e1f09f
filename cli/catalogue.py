"""`mobkit check` and `mobkit list`."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated, Any

import typer

from .options import Json, Mobs, Plugins, load_plugins, plain, print_json, print_rows


class Topic(StrEnum):
    MOBS = "mobs"
    SENSORS = "sensors"
    BEHAVIOURS = "behaviours"
    SCENES = "scenes"
    FACTS = "facts"
    MEMORIES = "memories"
    COMPONENTS = "components"
    MODELS = "models"
    REFERENCE = "reference"
    BLOCKS = "blocks"
    ITEMS = "items"


def check(
    paths: Annotated[list[Path], typer.Argument(help="TOML files, or folders of them.")],
    plugins: Plugins = None,
    mobs: Mobs = None,
) -> None:
    """Check mobs, scenes and scenarios without running them, for mistakes and for what would fail silently."""
    from ..app.authoring.checking import Inspection
    from ..app.authoring.review import Review
    from ..lab import check_file

    inspection = Inspection(Review(load_plugins(plugins), _check_looks), mobs, [check_file], _scenes_of)
    for path, sort, notes in inspection.run(paths):
        print(plain("\n".join([f"{path}: ok ({sort})", *notes])))


def _scenes_of(path: Path, mobs: Path | None) -> list[Any]:
    from ..lab.suites import load_file

    return [scenario.scene for scenario in load_file(path, mobs)]


def _check_looks(library: Any, sources: list[Any]) -> None:
    from ..render.models import check_looks

    check_looks(library, sources)


def list_(
    topic: Annotated[Topic, typer.Argument(case_sensitive=False)],
    as_json: Json = False,
    plugins: Plugins = None,
    mobs: Mobs = None,
) -> None:
    """List what files can name. `reference` is the behaviours, sensors, facts, memories and components, as Markdown."""
    from ..app.authoring.listing import REFERENCE, describe, reference_page, remark_on, traits_of

    load_plugins(plugins)
    if topic is Topic.REFERENCE:
        if as_json:
            return print_json([entry | {"topic": part} for part in REFERENCE for entry in describe(part, mobs)])
        return print(plain(reference_page(mobs)))
    entries = describe(topic.value, mobs)
    if as_json:
        return print_json(entries)
    rows = []
    for entry in entries:
        rows.append((entry["name"], entry.get("about", "")))
        if traits := traits_of(entry):
            rows.append(("", f"({traits})"))
        for key in entry.get("keys", ()):
            remark = "; ".join(filter(None, (key["type"], remark_on(key))))
            rows.append(("", f"  {key['name'] + ' = ' + key['default']:<26}  # {remark}"))
    print_rows(rows)

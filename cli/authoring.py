"""`mobkit new` and `mobkit schema`."""

import io
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from .options import Mobs, Plugins
from .printing import plain, print_json
from .starting import load_plugins

Starter = StrEnum("Starter", "mob scene scenario system model skin")
FileSort = StrEnum("FileSort", "any mob scene scenario block item sensor model")

_NEXT = {
    "mob": "mobkit view {}",
    "scene": "mobkit view {}",
    "scenario": "mobkit lab {}",
    "system": "mobkit run village --plugin {} --ticks 200",
    "model": "put it in mobs/models, and give a mob its name as `model`",
    "skin": "paint it, and give the mob its name as `skin`",
}


def new(
    sort: Annotated[Starter, typer.Argument(case_sensitive=False)],  # pyright: ignore[reportInvalidTypeForm]
    name: Annotated[str, typer.Argument(help="It may begin with a folder, as in mobs/goblin.")],
    of: Annotated[str, typer.Option(help="For a skin: the mob, or the mob's file, that is to wear it.")] = "player",
) -> None:
    """Write a small working file to start from. It never overwrites one."""
    from ..app.authoring.starters import starter_path, starter_text, write_new

    path = starter_path(str(sort), name)
    write_new(path, _skin_template(of) if str(sort) == "skin" else starter_text(str(sort), path).encode())
    print(plain(f"Wrote {path}. Next: {_NEXT[str(sort)].format(path)}"))


def _skin_template(mob: str) -> bytes:
    from PIL import Image

    from ..app.scene.mob_files import library_around
    from ..mobs import Library
    from ..render.models.loading import model_named
    from ..render.models.skins import template

    library = library_around(Path(mob)) if mob.lower().endswith(".toml") else Library()
    pixels, png = template(model_named(library.model_of(Path(mob).stem, skinned=True))), io.BytesIO()
    Image.fromarray((pixels * 255).round().astype("uint8")).save(png, "PNG")
    return png.getvalue()


def schema(
    sort: Annotated[
        FileSort, typer.Argument(case_sensitive=False, help="`any` is a mob, a scene or a scenario.")
    ] = "any",  # pyright: ignore
    plugins: Plugins = None,
    mobs: Mobs = None,
) -> None:
    """Print JSON Schema, with which an editor can complete and check TOML files."""
    from ..app.authoring.json_schema import JsonSchema
    from ..app.scene.plugin_keys import with_plugin_keys
    from ..lab.scenarios.scenario import ScenarioTable
    from ..lab.scenarios.script import EVENTS
    from ..lab.wilderness.scenario import OutingTable
    from ..mobs import Library
    from ..render.models.loading import Model

    load_plugins(plugins)
    library = Library()
    if mobs:
        library.add_folder(mobs)
    made = JsonSchema(library)
    model = made.define("model", Model)
    model["properties"]["extends"] = {"type": "string", "description": "another model, whose values it starts from"}
    for table in ("model", "Cuboid", "ItemSlot", "Motes", "Unwrap", "Patch"):
        made.defs[table].pop("required", None)  # They may be inherited.
    made.choice("event", "do", {name: made.define(f"event.{name}", event) for name, event in EVENTS.items()})
    scenario, outing = made.define("scenario", with_plugin_keys(ScenarioTable)), made.define("outing", OutingTable)
    scenario["properties"] = outing["properties"] | scenario["properties"]
    scenario["properties"]["variants"] = {"additionalProperties": {"type": "object"}}
    scenario["properties"]["extends"] = {"type": "string", "description": "another file, whose keys it starts from"}
    del scenario["required"]  # They too may be inherited.
    print_json(made.document(*(("mob", "scene", "scenario") if sort == "any" else (str(sort),))))

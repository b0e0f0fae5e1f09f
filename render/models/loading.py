"""Finds, reads and checks box models: the shipped ones, and users' own."""

import functools
import json
from typing import Any

from ...ecs import unknown
from ...mobs import Library
from ...mobs.definitions.models import Sketch, built_in_models, sketch
from ...mobs.definitions.sources import Source
from ...schema.toml import DATA, Problems, merged, read_toml
from ...terrain import Texture
from ..terrain.patterns import known_pattern
from .model_keys import BODY, DRAWN_FACES, Cuboid, Model

MODELS = DATA / "models"

PLAIN = Model(
    size=[1, 1],
    inks={"e": "#2a2d36"},
    boxes={"box": Cuboid(box=[-8, 0, -8, 8, 16, 8], colour="#b9b2c4", front=["." * 8, ".ee..ee.", *["." * 8] * 6])},
)


@functools.lru_cache(maxsize=4096)
def model_named(name: str | Sketch) -> Model:
    """A user's model or a shipped one, or a plain box if there is none of that name."""
    if isinstance(name, Sketch):
        return _checked(_inherited(json.loads(name.text)), Problems(name.file, name.key))
    return _checked(_inherited({"extends": name}), Problems(f"{name}.toml")) if name in built_in_models() else PLAIN


def check_looks(library: Library, sources: list[Source] | None = None) -> None:
    """Raise all that is wrong with a user's models, and with the textures of their blocks."""
    problems = Problems("")
    for source in library.added if sources is None else sources:
        with problems.at(""):
            if source.sort == "models":
                model_named(sketch(source, library.named["models"]))
            elif source.sort == "mobs":
                model_named(library.model_of(source.name))
        for face in ("texture", "top", "bottom") if source.sort == "blocks" else ():
            with problems.within(source.problems()).at(f"{face}.pattern"):
                known_pattern((getattr(library.blocks.block_type(source.name), face) or Texture()).pattern)
    problems.raise_any()


def _checked(table: dict[str, Any], problems: Problems) -> Model:
    model = problems.salvage(Model, table) or PLAIN
    for name in model.unwrap.boxes.keys() - model.boxes.keys() if model.unwrap else ():
        problems.add(f"unwrap.boxes.{name}", unknown("box", name, model.boxes))
    joints = {BODY, *model.joints}
    for group, parts in (("boxes", model.boxes), ("slots", model.slots)):
        for name, part in parts.items():
            for key, value in part:
                if key in ("joint", "twin") and value is not None and value not in joints:
                    problems.add(f"{group}.{name}.{key}", unknown("joint", value, joints))
                if key in DRAWN_FACES:
                    for letter in sorted(set("".join(value or ())) - {".", *model.inks}):
                        problems.add(f"{group}.{name}.{key}", unknown("ink", letter, model.inks))
    problems.raise_any()
    return model


def _inherited(table: dict[str, Any]) -> dict[str, Any]:
    """A table with all that it takes from the shipped model that it extends."""
    parent = table.pop("extends", "")
    return merged(_inherited(read_toml(MODELS / f"{parent}.toml")), table) if parent else table

"""Turns a file's state strings into ours. They may be from a mod, or from a version that we do not know."""

import colorsys
import re
import zlib
from typing import Any

import numpy as np

from ...ecs import InputError
from ..blocks.catalogue import Catalogue, block_file, split_state
from ..blocks.shapes import Properties
from ..build import Build
from .grid import DecodedBlocks

_WALL_ARMS = {"true": "low", "false": "none"}  # until 1.16


def adopt(grid: DecodedBlocks, catalogue: Catalogue) -> Build:
    """Only the states that some cell holds are kept, so that the notes are about what is there."""
    texts = list(grid.names)
    used = np.zeros(len(texts), bool)
    for sheet in grid.blocks:
        used[sheet] = True
    states = {number: _checked(texts[number]) for number in np.flatnonzero(used).tolist()}
    assumed = {name: _assumed(name, properties) for name, properties in states.values() if name not in catalogue}
    catalogue = Catalogue(assumed | catalogue.extra) if assumed else catalogue
    names = ["air"] * len(texts)
    for number, (name, properties) in states.items():
        names[number] = _fitted(name, properties, catalogue)
    build = Build(grid.blocks, names, grid.origin)
    build.assumed, build.notes = assumed, list(grid.notes)
    kinds = {name: catalogue.block_type(name) for name in sorted({name for name, _ in states.values()})}
    if unknown := [f"{name} ({kind.shape})" for name, kind in kinds.items() if name in assumed]:
        build.notes.append(f"unknown blocks, with the shapes assumed: {', '.join(unknown)}")
    idle = {name: kind for name, kind in kinds.items() if "inert" in kind.tags and name not in assumed}
    if inert := [f"{name} ({kind.shape})" for name, kind in idle.items()]:
        build.notes.append(f"blocks that do nothing here, with their shapes: {', '.join(inert)}")
    return build


def _checked(text: str) -> tuple[str, Properties]:
    name, properties = split_state(text)
    if not re.fullmatch(r"[\w:./-]{1,200}", name):
        raise InputError(f"{name[:100]!r} is not the name of a block")
    return name, properties


def _fitted(name: str, properties: Properties, catalogue: Catalogue) -> str:
    """A state string without the properties and values that mean nothing here."""
    allowed = catalogue.allowed(name)
    if catalogue.block_type(name).shape == "wall":
        properties = {
            key: _WALL_ARMS.get(v, v) if "low" in allowed.get(key, ()) else v for key, v in properties.items()
        }
    return f"{name}[{','.join(f'{key}={value}' for key, value in properties.items() if value in allowed.get(key, ()))}]"


def _assumed(name: str, properties: Properties) -> dict[str, Any]:
    """The table of a block that we do not know: by the last word of its name, or else by its properties."""
    clues, word = block_file("foreign"), name.rpartition(":")[2]
    by_name = (like for ending, like in clues["endings"].items() if f"_{word}".endswith(f"_{ending}"))
    by_state = (like for keys, like in clues["properties"].items() if properties.keys() >= set(keys.split()))
    like = next(by_name, None) or next(by_state, "andesite")
    # A muted colour of its own, so that two of them can be told apart.
    red, green, blue = (
        round(255 * part) for part in colorsys.hsv_to_rgb(zlib.crc32(name.encode()) / 2**32, 0.25, 0.65)
    )
    return {"like": like, "drops": "", "texture": {"colour": f"#{red:02x}{green:02x}{blue:02x}"}}

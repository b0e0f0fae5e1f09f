"""Tells a file's format by what it holds, and makes a `Build` of it."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from ...ecs import InputError
from ..blocks.catalogue import BUILT_IN, Catalogue
from ..build import Build
from .adopting import adopt
from .grid import Bounds, DecodedBlocks
from .halves import join_halves
from .worlds import is_world

SUFFIXES = (".schem", ".schematic", ".litematic", ".nbt", ".mca")
_BEDROCK = (".mcstructure", ".mcworld")  # taken for builds, so that they are refused as what they are


def is_build(path: Path) -> bool:
    """Whether a path names a build, and not a scene."""
    return path.suffix.lower() in SUFFIXES + _BEDROCK or is_world(path)


def read_build(
    path: str | Path, box: tuple[Sequence[int], Sequence[int]] | None = None, catalogue: Catalogue | None = None
) -> Build:
    """The blocks of a file, or of a box in it, ends included.

    A region keeps its place in its world. Any other build has its lowest corner at 0, 0, 0.
    """
    path = Path(path)
    bounds = Bounds(np.min(box, axis=0).tolist(), [max(pair) + 1 for pair in zip(*box, strict=True)]) if box else None
    try:
        grid = _read(path, bounds)
        if grid.names.has_split_halves:
            join_halves(grid.blocks, grid.names)
        return adopt(grid.cut(bounds) if bounds else grid, catalogue or BUILT_IN)
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from None
    except InputError as error:
        raise InputError(f"{path}: {error}") from None


def _read(path: Path, bounds: Bounds | None) -> DecodedBlocks:
    # These bring in the NBT library, which a scene with no file can do without.
    from . import anvil, legacy, nbt, schematics

    if path.suffix.lower() in _BEDROCK:
        raise InputError("it is from Bedrock Edition, and only the files of Java Edition are read")
    if path.is_dir() or is_world(path):
        return anvil.read_regions(path.parent if path.name.lower() == "level.dat" else path, bounds)
    root = nbt.Reader(schematics.UNWANTED).parse(nbt.read_file(path))
    if "Schematic" in root:
        root = nbt.member(root, "Schematic", dict)
    if "Regions" in root:
        return schematics.read_litematic(root)
    if "size" in root and "blocks" in root:
        return schematics.read_structure(root)
    if "Palette" in root or isinstance(root.get("Blocks"), dict):
        return schematics.read_sponge(root)
    if "Blocks" in root:
        return legacy.read_legacy(root)
    keys = ", ".join(repr(key[:30]) for key in list(root)[:6]) or "nothing"
    raise InputError(f"it is NBT, but not a schematic, a litematic or a structure: it holds {keys}")

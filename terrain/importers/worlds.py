"""Where a world's folder keeps its regions."""

import re
from pathlib import Path

from ...ecs import InputError

# From 26.1; before it, or in a dimension's own folder; and the folder of regions itself.
_OVERWORLD = ("dimensions/minecraft/overworld/region", "region", ".")
_OTHERS = ("dimensions/*/*/region", "DIM*/region")


def is_world(path: Path) -> bool:
    """Whether a path names a region, a folder of them, the folder of a world or a dimension, or a `level.dat`."""
    if path.suffix.lower() == ".mca" or path.name.lower() == "level.dat":
        return True
    return path.is_dir() and ((path / "level.dat").is_file() or bool(_region_folders(path)))


def regions_in(world: Path) -> dict[Path, tuple[int, int]]:
    """The x and z of each region file: the overworld's, or else those of the only dimension that has any."""
    folders = _region_folders(world)
    if not folders:
        if (world / "db").is_dir():
            raise InputError("it is from Bedrock Edition, and only the files of Java Edition are read")
        raise InputError("it is a folder with no region files in it")
    if len(folders) > 1:
        choices = ", ".join(folder.parent.relative_to(world).as_posix() for folder in folders[:10])
        raise InputError(f"it has no overworld; name the folder of one of its dimensions: {choices}")
    return {file: at for file in sorted(folders[0].glob("r.*.mca")) if (at := region_position(file))}


def region_position(file: Path) -> tuple[int, int] | None:
    """The x and z of a region, by its name."""
    match = re.fullmatch(r"r\.(-?\d+)\.(-?\d+)\.mca", file.name)
    return (int(match[1]), int(match[2])) if match else None


def _region_folders(world: Path) -> list[Path]:
    for name in _OVERWORLD:
        if _has_regions(world / name):
            return [world / name]
    return [folder for pattern in _OTHERS for folder in sorted(world.glob(pattern)) if _has_regions(folder)]


def _has_regions(folder: Path) -> bool:
    return any(map(region_position, folder.glob("r.*.mca")))

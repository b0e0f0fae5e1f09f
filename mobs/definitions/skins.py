"""Reads the PNG files that mobs wear."""

import io
import struct
from pathlib import Path, PureWindowsPath
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ...ecs import InputError, unknown

MAX_SKIN_BYTES = 2**20
MAX_SKIN_SIDE = 1024
_SIGNATURE = b"\x89PNG\r\n\x1a\n"


def read_skin(folder: Path, name: str, watched: list[Path]) -> bytes:
    """The bytes of a picture in or under a folder. A file cannot reach further, since saves carry what it names."""
    parts = PureWindowsPath(name)
    if parts.anchor or ".." in parts.parts or parts.suffix.lower() != ".png" or not name.isprintable():
        raise InputError("a skin is a .png file in the folder of this file, or under it")
    path = folder.joinpath(*parts.parts)
    watched.append(path)
    try:
        if not path.is_file():
            raise unknown(
                "picture", name, (str(file.relative_to(folder)) for file in path.parent.glob("*.[pP][nN][gG]"))
            )
        if path.stat().st_size > MAX_SKIN_BYTES:
            raise InputError(f"{name} is larger than the limit of {MAX_SKIN_BYTES >> 20} MB")
        return path.read_bytes()
    except OSError as error:
        raise InputError(f"{name[:100]}: {error.strerror}") from None


def skin_pixels(png: bytes) -> NDArray[Any]:
    """Rows of RGBA, from 0 to 1."""
    from PIL import Image

    if not png.startswith(_SIGNATURE) or len(png) < 24:
        raise InputError("this is not a PNG; export it as one")
    if max(struct.unpack(">II", png[16:24])) > MAX_SKIN_SIDE:
        raise InputError(f"a skin can be {MAX_SKIN_SIDE} pixels each way")
    try:
        return np.asarray(Image.open(io.BytesIO(png), formats=["PNG"]).convert("RGBA")) / 255
    except (OSError, ValueError, SyntaxError, Image.DecompressionBombError) as error:
        raise InputError(f"the PNG is cut short or corrupt ({error}); export it again") from None

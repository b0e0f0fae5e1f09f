"""The numbered images that everything is textured from. Each is one layer of a texture array."""

import threading
from collections.abc import Callable, Hashable, Mapping, Sequence

import numpy as np
from numpy.typing import NDArray

from ...terrain import Texture
from ..terrain.patterns import COLUMN, ROW, Pixels, paint, rgb


class TextureArray:
    """A picture is painted, and gets its number, when it is first asked for. Any thread may ask."""

    def __init__(self) -> None:
        self.layers: list[Pixels] = []
        self._numbers: dict[Hashable, int] = {}
        self._lock = threading.Lock()

    def of_texture(self, texture: Texture) -> int:
        key = (texture.pattern, texture.colour, texture.accent)
        return self._number(key, lambda: paint(*key))

    def of_drawing(self, rows: Sequence[str], inks: Mapping[str, str], ground: Texture) -> int:
        """Rows of letters laid over a texture, from its top left. A letter with no ink lets the texture show."""

        def draw() -> Pixels:
            pixels = paint(ground.pattern, ground.colour, ground.accent)
            for y, row in enumerate(rows):
                for x, letter in enumerate(row):
                    if letter in inks:
                        pixels[y, x] = (*rgb(inks[letter]), 1)
            # Tiling the rest keeps the drawing's own colours in the smaller mipmaps.
            return pixels[ROW % len(rows), COLUMN % len(rows[0])]

        return self._number((*rows, *inks.items(), ground.pattern, ground.colour, ground.accent), draw)

    def of_pixels(self, pixels: Pixels) -> int:
        return self._number(pixels.tobytes(), lambda: pixels)

    def as_bgra(self) -> NDArray[np.uint8]:
        with self._lock:
            layers = np.array(self.layers)
        return np.ascontiguousarray(np.rint(layers[..., [2, 1, 0, 3]] * 255), np.uint8)

    def _number(self, key: Hashable, make: Callable[[], Pixels]) -> int:
        with self._lock:
            if key not in self._numbers:
                self.layers.append(make())
                self._numbers[key] = len(self.layers) - 1
            return self._numbers[key]

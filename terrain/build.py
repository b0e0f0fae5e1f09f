"""A box of blocks that is not yet part of a terrain: read from a file, or handed over as an array."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from .catalogue import Catalogue
from .editing import checked_blocks


class Build:
    """`blocks` is indexed x, y, z, and holds numbers that `names` gives state strings for."""

    def __init__(
        self,
        blocks: ArrayLike,
        names: Sequence[str | None] | Mapping[int, str | None],
        origin: Sequence[int] = (0, 0, 0),
    ) -> None:
        self.blocks, self.names = checked_blocks(blocks, names)
        self.origin = list(origin)  # of its lowest corner
        self.assumed: dict[str, dict[str, Any]] = {}  # a table for each kind of block that we do not know
        self.notes: list[str] = []  # what its user should be told

    def occupied(self, catalogue: Catalogue) -> tuple[list[int], list[int]]:
        """The first cell of the array that is not air on each axis, and the one past the last."""
        is_solid = np.ones(max(self.names) + 1, bool)
        is_solid[self._tagged("air", catalogue)] = False
        solid = is_solid[self.blocks]
        spans = [np.asarray(solid.any(axis=others)) for others in ((1, 2), (0, 2), (0, 1))]
        return [int(span.argmax()) for span in spans], [len(span) - int(span[::-1].argmax()) for span in spans]

    def ground_level(self, catalogue: Catalogue) -> int:
        """How many of its layers belong underground: as many as reach the top of the soil along most of its edge."""
        sides = [self.blocks[0].T, self.blocks[-1].T, self.blocks[:, :, 0], self.blocks[:, :, -1]]
        soil = np.isin(np.concatenate(sides), self._tagged("soil", catalogue))
        surface = np.sort((soil * np.arange(1, soil.shape[1] + 1)).max(axis=1))
        return max(int(surface[len(surface) // 2]), self.occupied(catalogue)[0][1])

    def _tagged(self, tag: str, catalogue: Catalogue) -> list[int]:
        return [number for number, name in self.names.items() if tag in catalogue.parse_state(name or "air").type.tags]

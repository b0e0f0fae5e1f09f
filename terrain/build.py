"""A box of blocks that is not yet part of a terrain: read from a file, or handed over as an array."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .blocks.catalogue import Catalogue, State
from .editing import checked_blocks


class Build:
    """A box of blocks that is not yet part of a terrain.

    Args:
        blocks: An array of whole numbers, indexed x, y, z.
        names: A list or a dict that gives a state string for each number.
        origin: The cell of `blocks[0, 0, 0]`.

    Raises:
        InputError: The array is not of that sort, or holds a number that has no name.
    """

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
        solid = self.lookup(catalogue, lambda state: "air" not in state.type.tags)[self.blocks]
        spans = [np.asarray(solid.any(axis=others)) for others in ((1, 2), (0, 2), (0, 1))]
        return [int(span.argmax()) for span in spans], [len(span) - int(span[::-1].argmax()) for span in spans]

    def lookup(self, catalogue: Catalogue, test: Callable[[State], bool]) -> NDArray[np.bool_]:
        """For each of its numbers, whether the state passes a test. Index it with `blocks`."""
        passes = np.zeros(max(self.names) + 1, bool)
        passes[list(self.names)] = [test(catalogue.parse_state(name or "air")) for name in self.names.values()]
        return passes

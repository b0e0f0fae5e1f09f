"""How an item looks, in a hand or on the hotbar: its colour, and its outline in rows of letters."""

import fnmatch
import functools
import re
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from numpy.typing import NDArray
from pydantic import TypeAdapter

from ...app import Simulation
from ...ecs import InputError
from ...schema.toml import read_toml
from ...terrain import Texture, block_names
from ..models.loading import MODELS
from ..models.model_keys import Drawing
from ..terrain.patterns import rgb

_WOOD = "#7a5b34"


class PixelRun(NamedTuple):
    """Pixels of one colour, side by side."""

    row: int  # from the top
    start: int
    stop: int
    colour: NDArray[Any]


def item_colour(sim: Simulation, item: str) -> str:
    try:
        return sim.item(item).colour
    except InputError:
        return Texture().colour  # a system may put any name in a hand


def item_drawing(item: str, is_block: bool | None = None) -> list[str] | None:
    """The outline of an item, or None if it is shown as the block that it is."""
    drawings = _drawings()
    other = None if (item in block_names() if is_block is None else is_block) else drawings["other"]
    return next((rows for names, rows in drawings.items() if _matches(item, names)), other)


def runs_of(drawing: Sequence[str], colour: str) -> Iterator[PixelRun]:
    """An outline, painted in an item's colour."""
    own = rgb(colour)
    inks = {"#": own, "+": own * 0.6 + 0.4, "-": own * 0.66, "w": rgb(_WOOD)}
    for row, letters in enumerate(drawing):
        for run in re.finditer(r"([#+w-])\1*", letters):
            yield PixelRun(row, run.start(), run.end(), inks[run[1]])


def _matches(item: str, names: str) -> bool:
    return any(fnmatch.fnmatchcase(item, name) for name in names.split())


@functools.cache
def _drawings() -> dict[str, list[str]]:
    return TypeAdapter(dict[str, Drawing]).validate_python(read_toml(MODELS / "shared" / "items.toml"))

"""The options that go with a build in place of a scene."""

import re
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

if TYPE_CHECKING:
    from ..app import Simulation

Pad = Annotated[int | None, typer.Option(min=0, help="For a build: lay this many blocks of ground round it.")]
Ground = Annotated[
    int | None,
    typer.Option(metavar="Y", help="For a build: the y of feet on that ground. By default, it meets the doorstep."),
]
CutBox = Annotated[
    str | None, typer.Option("--box", metavar="X,Y,Z,X,Y,Z", help="For a build: two corners of the part to cut out.")
]

WALKING_ROOM = 6  # the pad for questions about getting in


def build_keys(
    scene: str, pad: int | None, ground: int | None, box: str | None, default_pad: int = 0
) -> dict[str, Any]:
    """The keys of `[terrain]` that the options stand for. A region has its own ground, and gets no pad unasked."""
    from ..terrain.importers import is_build, is_world

    keys: dict[str, Any] = {}
    if pad is not None or (is_build(Path(scene)) and not is_world(Path(scene))):
        keys["pad"] = default_pad if pad is None else pad
    if ground is not None:
        keys["ground"] = ground
    if box is not None:
        try:
            x0, y0, z0, x1, y1, z1 = map(int, re.split(r"[\s,:]+", box.strip("()[] ")))
        except ValueError:
            raise typer.BadParameter(
                f"give six whole numbers, as in 0,60,0,31,90,31, not {box!r}", param_hint="--box"
            ) from None
        keys |= {"from": [x0, y0, z0], "to": [x1, y1, z1]}
    return keys


def tell_ground(sim: "Simulation", keys: dict[str, Any]) -> None:
    """Say where the ground was laid, if that was left to us, since an answer may turn on it."""
    level = sim.scene.table.terrain.ground
    if keys.get("pad") and "ground" not in keys and level is not None:
        print(f"Outside is grass with feet at y = {level}; --ground moves it.", file=sys.stderr)

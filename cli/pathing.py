"""`mobkit path`."""

from typing import Annotated

import typer

from .builds import WALKING_ROOM, CutBox, Ground, Pad, build_keys, tell_ground
from .options import Json, Mobs, Plugins, Quirks, SceneName, Seed, parse_point
from .printing import plain, print_json
from .starting import start


def path(
    mob: Annotated[str, typer.Option(help="The type of mob.")],
    source: Annotated[str, typer.Option("--from", metavar="X,Y,Z", help="Where its feet start.")],
    goal: Annotated[str, typer.Option("--to", metavar="X,Y,Z", help="Where they are to end.")],
    scene: SceneName = "village",
    max_range: Annotated[float | None, typer.Option("--range", min=0, help="By default, there is no limit.")] = None,
    pad: Pad = None,
    ground: Ground = None,
    box: CutBox = None,
    quirks: Quirks = None,
    as_json: Json = False,
    seed: Seed = None,
    plugins: Plugins = None,
    mobs: Mobs = None,
) -> None:
    """Say whether a mob gets from one place to another, or where and why it is stopped.

    Three whole numbers mean the middle of that cell.
    """
    from ..app.walking import try_route

    ends = parse_point(source, "--from"), parse_point(goal, "--to")
    keys = build_keys(scene, pad, ground, box, WALKING_ROOM)
    sim = start(scene, seed, 1, plugins, mobs, build=keys, quirks=quirks)
    tell_ground(sim, keys)
    trial = try_route(sim, mob, *ends, max_range)
    if as_json:
        print_json(vars(trial))
    else:
        print(plain(trial))
    raise typer.Exit(0 if trial.reached else 1)

"""`mobkit reach`."""

import dataclasses
import sys
from pathlib import Path
from typing import Annotated

import typer

from .builds import WALKING_ROOM, CutBox, Ground, Pad, build_keys, tell_ground
from .options import Json, Mobs, Plugins, Quirks, Seed, parse_point
from .printing import plain, print_json
from .starting import start


def reach(
    scene: Annotated[str, typer.Argument(metavar="BUILD", help="A schematic, structure or region, or any scene.")],
    mob: Annotated[str, typer.Option(help="The type of mob.")],
    goal: Annotated[str, typer.Option("--to", metavar="X,Y,Z", help="Where its feet are to end.")],
    source: Annotated[
        str, typer.Option("--from", metavar="X,Y,Z", help="Or `outside`: all round the edge.")
    ] = "outside",
    baby: Annotated[bool, typer.Option("--baby", help="With a baby's body.")] = False,
    difficulty: Annotated[str | None, typer.Option(help="By default, the scene's own, or hard for a build.")] = None,
    max_drop: Annotated[
        float | None, typer.Option(min=0, help="How far it will fall, in place of its own limit.")
    ] = None,
    pad: Pad = None,
    ground: Ground = None,
    box: CutBox = None,
    quirks: Quirks = None,
    view: Annotated[bool, typer.Option("--view", help="Show the ways in, in the viewer.")] = False,
    screenshot: Annotated[Path | None, typer.Option(help="Write a PNG of them, with no window.")] = None,
    as_json: Json = False,
    seed: Seed = None,
    plugins: Plugins = None,
    mobs: Mobs = None,
) -> None:
    """List the ways by which a mob can get to a place. Every place is tried, so "no" is certain; it exits with 1.

    Three whole numbers mean the middle of that cell.
    """
    from ..app.reach import OUTSIDE
    from ..components import Difficulty
    from ..ecs import unknown
    from ..schema.toml import normal_name
    from ..terrain.importers import is_build

    ends = parse_point(goal, "--to"), OUTSIDE if normal_name(source) == OUTSIDE else parse_point(source, "--from")
    level = normal_name(difficulty or "hard")
    if level.upper() not in Difficulty.__members__:
        raise unknown("difficulty", level, map(str.lower, Difficulty.__members__))
    keys = build_keys(scene, pad, ground, box, WALKING_ROOM)
    sim = start(scene, seed, 1, plugins, mobs, build=keys, quirks=quirks)
    tell_ground(sim, keys)
    if difficulty or is_build(Path(scene)):
        sim.environment.difficulty = Difficulty[level.upper()]
    answer = sim.reach(mob, *ends, baby, max_drop)
    if as_json:
        ways = [dataclasses.asdict(way) for way in answer.ways]
        print_json(vars(answer) | {"reached": answer.reached, "ways": ways, "places": len(answer.places)})
    else:
        print(plain(answer))
    if view or screenshot:
        from .. import render

        if answer.ways and sim.camera and is_build(Path(scene)):  # or the shortest way may be round the back
            sim.camera = sim.camera.on_the_side_of(answer.ways[0].at)
        try:
            written = render.view(sim, screenshot=screenshot, ways=[(str(way), way.nodes) for way in answer.ways])
        except render.NoOpenGLError as error:
            print(error, file=sys.stderr)
        else:
            print(f"Wrote {plain(written)}\n" if written else "", end="", file=sys.stderr)
    raise typer.Exit(0 if answer.reached else 1)

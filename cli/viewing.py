"""`mobkit view`."""

import re
import sys
from pathlib import Path
from typing import Annotated

import typer

from .options import Mobs, Plugins, SceneName, Seed, Threads, plain, start

_OVERLAYS = "Switch one on: searched, reach, ranges, sight, boxes, trails, labels, targets, or all."


def view(
    scene: SceneName = "village",
    ticks: Annotated[int | None, typer.Option(min=0, help="Stop after this many.")] = None,
    screenshot: Annotated[Path | None, typer.Option(help="Write a PNG, with no window.")] = None,
    video: Annotated[Path | None, typer.Option(help="Write an animated WebP, with no window.")] = None,
    size: Annotated[str, typer.Option(metavar="WxH", help="Of the window or the picture, in pixels.")] = "1280x720",
    select: Annotated[str | None, typer.Option(help="An entity to inspect: its name, its type or its id.")] = None,
    overlays: Annotated[list[str] | None, typer.Option("--overlay", help=_OVERLAYS)] = None,
    panels: Annotated[bool, typer.Option("--panels", help="Put the panels in a picture too.")] = False,
    zoom: Annotated[float | None, typer.Option(help="Scale the panels. By default, as the screen asks.")] = None,
    seed: Seed = None,
    threads: Threads = None,
    plugins: Plugins = None,
    mobs: Mobs = None,
) -> None:
    """Open a scene, a mob's file, a build, a save or a recording in the 3D viewer."""
    from .. import render
    from ..ecs import InputError

    if not (sides := re.fullmatch(r"(\d{1,9})\s*[xX,]\s*(\d{1,9})", size.strip())):
        raise InputError(f"--size is a width and a height, such as 1280x720, not {size[:40]!r}")
    sim = start(scene, seed, threads, plugins, mobs, render.KERNELS)
    try:
        written = render.view(
            sim,
            ticks=ticks,
            screenshot=screenshot,
            video=video,
            size=(int(sides[1]), int(sides[2])),
            select=select,
            overlays=overlays or (),
            panels=panels,
            zoom=zoom,
            opener=lambda other: start(other, None, threads, plugins, mobs),
        )
    except render.NoOpenGLError as error:
        print(error, file=sys.stderr)
        raise typer.Exit(1) from None
    if written:
        lead = "Wrote" if screenshot or video else "There is no display, so an animation was written to"
        print(lead, plain(written))

"""`mobkit view`."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from .options import Mobs, Plugins, SceneName, Seed, Threads, plain, start


def view(
    scene: SceneName = "village",
    ticks: Annotated[int | None, typer.Option(min=0, help="Stop after this many.")] = None,
    screenshot: Annotated[Path | None, typer.Option(help="Write a PNG, with no window.")] = None,
    video: Annotated[Path | None, typer.Option(help="Write an animated WebP, with no window.")] = None,
    seed: Seed = None,
    threads: Threads = None,
    plugins: Plugins = None,
    mobs: Mobs = None,
) -> None:
    """Open a scene in the 3D viewer."""
    from .. import render

    sim = start(scene, seed, threads, plugins, mobs, render.KERNELS)
    try:
        written = render.view(sim, ticks=ticks, screenshot=screenshot, video=video)
    except render.NoOpenGLError as error:
        print(error, file=sys.stderr)
        raise typer.Exit(1) from None
    if written:
        lead = "Wrote" if screenshot or video else "There is no display, so an animation was written to"
        print(lead, plain(written))

"""`mobkit view`."""

import re
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from .builds import CutBox, Ground, Pad, build_keys
from .options import Mobs, Plugins, Quirks, SceneName, Seed, Threads
from .printing import plain
from .starting import collecting_seldom, start

if TYPE_CHECKING:
    from ..app import Simulation

_OVERLAYS = "Switch one on: searched, reach, ranges, sight, boxes, trails, labels, targets, one from a plugin, or all."


def view(
    scene: SceneName = "village",
    ticks: Annotated[int | None, typer.Option(min=0, help="Stop after this many.")] = None,
    screenshot: Annotated[Path | None, typer.Option(help="Write a PNG, with no window.")] = None,
    video: Annotated[Path | None, typer.Option(help="Write an animated WebP, with no window.")] = None,
    size: Annotated[str | None, typer.Option(metavar="WxH", help="In pixels. By default, 1280x720.")] = None,
    select: Annotated[str | None, typer.Option(help="An entity to inspect: its name, its type or its id.")] = None,
    overlays: Annotated[list[str] | None, typer.Option("--overlay", help=_OVERLAYS)] = None,
    panels: Annotated[bool, typer.Option("--panels", help="Put the panels in a picture too.")] = False,
    zoom: Annotated[float | None, typer.Option(help="Scale the panels. By default, as the screen asks.")] = None,
    pad: Pad = None,
    ground: Ground = None,
    box: CutBox = None,
    quirks: Quirks = None,
    seed: Seed = None,
    threads: Threads = None,
    plugins: Plugins = None,
    mobs: Mobs = None,
) -> None:
    """Open a scene, a mob's file, a build, a save or a recording in the 3D viewer."""
    with collecting_seldom():
        from .. import render

    def opener(name: str) -> "Simulation":
        if name == scene:
            return start(
                name, seed, threads, plugins, mobs, render.KERNELS, build_keys(name, pad, ground, box), quirks=quirks
            )
        return start(name, None, threads, plugins, mobs, render.KERNELS)

    pixels, sim = _pixels(size) if size else None, opener(scene)
    written = show(
        sim,
        ticks=ticks,
        screenshot=screenshot,
        video=video,
        size=pixels,
        select=select,
        overlays=overlays or (),
        panels=panels,
        zoom=zoom,
        opener=opener,
        home=scene,
    )
    if written:
        lead = "Wrote" if screenshot or video else "There is no display, so an animation was written to"
        print(lead, plain(written))


def show(sim: "Simulation", **options: Any) -> Path | None:
    """`render.view`, which ends the command if there is nothing to draw with."""
    from .. import render

    try:
        return render.view(sim, **options)
    except render.NoOpenGLError as error:
        print(error, file=sys.stderr)
        raise typer.Exit(1) from None


def _pixels(size: str) -> tuple[int, int]:
    if not (sides := re.fullmatch(r"(\d{1,9})\s*[xX,]\s*(\d{1,9})", size.strip())):
        raise typer.BadParameter(f"give a width and a height, as in 1280x720, not {size[:40]!r}", param_hint="--size")
    return int(sides[1]), int(sides[2])

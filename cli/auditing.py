"""`mobkit audit`."""

import sys
from collections import Counter
from pathlib import Path
from typing import Annotated

import typer

from .builds import WALKING_ROOM, CutBox, Ground, Pad, build_keys
from .options import Json, Mobs, Plugins, Quirks, SceneName, Seed, Threads
from .printing import plain, print_json
from .starting import start
from .sweeping import sweeping


def audit(
    scene: SceneName = "village",
    ticks: Annotated[int, typer.Option(min=0, help="How many to run, for each seed.")] = 2400,
    seeds: Annotated[str | None, typer.Option(metavar="1..20", help="A run for each. Also 1,7,42.")] = None,
    record: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Write a recording that opens at each incident, up to 20.")
    ] = None,
    overwrite: Annotated[bool, typer.Option("--overwrite", help="Replace recordings of the same names.")] = False,
    pad: Pad = None,
    ground: Ground = None,
    box: CutBox = None,
    as_json: Json = False,
    seed: Seed = None,
    threads: Threads = None,
    plugins: Plugins = None,
    mobs: Mobs = None,
    quirks: Quirks = None,
) -> None:
    """List what is silly in a scene: mobs that hurt themselves, get out of pens or stand stuck. If any, exit with 1."""
    from ..ecs import InputError
    from ..lab import audit as auditing
    from ..lab.experiments import parse_seeds

    if seeds is not None and seed is not None:
        raise InputError("give --seed or --seeds, not both")
    if overwrite and not record:
        raise InputError("--overwrite goes with --record DIR")
    numbers = parse_seeds(seeds) if seeds is not None else None if seed is None else [seed]
    keys = build_keys(scene, pad, ground, box, WALKING_ROOM)
    with sweeping(len(numbers or [seed])) as advance:
        found = auditing.audit(
            lambda number: start(scene, number, threads, plugins, mobs, build=keys, quirks=quirks),
            ticks,
            numbers,
            record=record,
            overwrite=overwrite,
            on_run=advance,
        )
    if as_json:
        folders = {incident: {"recording": str(folder)} for incident, folder in found.recordings.items()}
        incidents = [vars(incident) | folders.get(incident, {}) for incident in found.incidents]
        print_json({"mob_ticks": found.mob_ticks, "incidents": incidents})
    else:
        kinds = Counter(incident.kind for incident in found.incidents).most_common()
        tally = ", ".join(f"{count} {kind}" for kind, count in kinds) or "No incident"
        print(plain("\n".join([*map(str, found.incidents), f"{tally} in {found.mob_ticks:,} mob-ticks."])))
    if ticks and not found.mob_ticks:
        print("There was no mob to watch. Name a build in a scene's [terrain], and add [[spawn]].", file=sys.stderr)
    if found.recordings:
        print(
            f"Open one of the {len(found.recordings)} recordings in {plain(record)} with mobkit view.", file=sys.stderr
        )
    raise typer.Exit(int(bool(found.incidents)))

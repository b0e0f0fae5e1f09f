"""`mobkit run`."""

import sys
from typing import Annotated

import typer

from .options import Json, Mobs, Plugins, SceneName, Seed, Threads, print_json, print_rows, start


def run(
    scene: SceneName = "village",
    ticks: Annotated[int, typer.Option(min=0, help="How many to time.")] = 200,
    warmup: Annotated[int, typer.Option(min=0, help="Ticks that run first, untimed.")] = 0,
    as_json: Json = False,
    seed: Seed = None,
    threads: Threads = None,
    plugins: Plugins = None,
    mobs: Mobs = None,
) -> None:
    """Run a scene with no window, and report on it."""
    from ..app import measure

    sim = start(scene, seed, threads, plugins, mobs)
    with typer.progressbar(length=warmup + ticks, file=sys.stderr, hidden=not sys.stderr.isatty()) as bar:
        report = measure(sim, ticks, warmup, lambda: bar.update(1))
    if as_json:
        return print_json(report)
    busiest = sorted(report["systems"].items(), key=lambda item: -item[1])[:8]
    print_rows(
        [
            ("ticks", report["ticks"]),
            ("state hash", report["state_hash"]),
            ("population", ", ".join(f"{count} {name}" for name, count in report["population"].items())),
            ("moving", f"{report['moving_share']:.0%} of mobs, with {report['paths_per_tick']:.1f} searches a tick"),
            ("tick", "{median:.3f} ms median, {p99:.3f} ms p99".format(**report["tick_ms"])),
            *((f"  {name}", f"{milliseconds:.3f} ms") for name, milliseconds in busiest),
        ]
    )

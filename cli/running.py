"""`mobkit run`: one run with its timings, or many runs counted into a table."""

import sys
from contextlib import redirect_stdout
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from .builds import CutBox, Ground, Pad, build_keys
from .options import Json, Mobs, Plugins, Quirks, SceneName, Seed, Threads
from .printing import plain, print_json, print_rows
from .starting import start
from .sweeping import INTERRUPTED, Scheduler, Send, Workers, sweeping

if TYPE_CHECKING:
    from ..app import Simulation
    from ..lab import Executor, Experiment
    from ..lab.experiments import Table


def _table_option(*names: str, **keys: Any) -> Any:
    return typer.Option(*names, rich_help_panel="A table of many runs", **keys)


def run(
    scene: SceneName = "village",
    ticks: Annotated[int, typer.Option(min=0, help="How many to run.")] = 200,
    warmup: Annotated[int, typer.Option(min=0, help="Ticks that run first, untimed.")] = 0,
    record: Annotated[Path | None, typer.Option(metavar="DIR", help="Write a recording of the run.")] = None,
    seeds: Annotated[str | None, _table_option(metavar="1..200", help="A run for each. Also 1,7,42.")] = None,
    settings: Annotated[
        list[str] | None, _table_option("--set", metavar="KEY=A,B", help="A run for each value of a scene's key.")
    ] = None,
    every: Annotated[int | None, _table_option(min=1, help="Ticks between rows. By default, one at the end.")] = None,
    count: Annotated[list[str] | None, _table_option(metavar="BLOCK", help="Count this block too.")] = None,
    csv: Annotated[Path | None, _table_option(help="Write the table here, in place of printing it.")] = None,
    overwrite: Annotated[bool, typer.Option("--overwrite", help="Replace the recording or the table.")] = False,
    resume: Annotated[bool, _table_option("--resume", help="Do the runs that it lacks.")] = False,
    pad: Pad = None,
    ground: Ground = None,
    box: CutBox = None,
    quirks: Quirks = None,
    workers: Workers = None,
    scheduler: Scheduler = None,
    send: Send = None,
    as_json: Json = False,
    seed: Seed = None,
    threads: Threads = None,
    plugins: Plugins = None,
    mobs: Mobs = None,
) -> None:
    """Run a scene with no window, and report on it. With --seeds, --every or --csv, give a table of its mobs."""
    from ..app import built_in_scenes
    from ..ecs import InputError

    tabulates = any(option is not None for option in (seeds, every, count, csv, scheduler))
    if (resume and not csv) or (overwrite and not (csv or record)):
        raise InputError("--resume goes with --csv FILE, and --overwrite with that or with --record DIR")
    if record:
        _check_recording(record, overwrite)
    if not (tabulates or settings):
        sim = start(scene, seed, threads, plugins, mobs, build=build_keys(scene, pad, ground, box), quirks=quirks)
        return _run_once(sim, ticks, warmup, record, as_json)
    is_other_file = Path(scene).suffix.lower() != ".toml" and Path(scene).exists() and scene not in built_in_scenes()
    if pad is not None or box or is_other_file:
        raise InputError(f"{scene}: a table or --set needs a scene's TOML, which can name a build in [terrain]")
    from ..lab import Executor, Experiment
    from ..lab.experiments import parse_seeds, parse_settings

    values = parse_settings([*(settings or ()), *[f"quirks={quirks}"] * (quirks is not None)])
    if not tabulates and all(len(choices) == 1 for choices in values.values()):
        sim = start(scene, seed, threads, plugins, mobs, changes={key: value for key, [value] in values.items()})
        return _run_once(sim, ticks, warmup, record, as_json)
    if warmup or record:
        raise InputError("--warmup and --record are for a single run, and not for a table")
    if seeds is not None and seed is not None:
        raise InputError("give --seed or --seeds, not both")
    executor = Executor(workers, scheduler, send or ())
    numbers = parse_seeds(seeds) if seeds is not None else None if seed is None else [seed]
    with redirect_stdout(sys.stderr):  # A plugin may print.
        experiment = Experiment(scene, ticks, numbers, values, every, count or (), plugins or (), mobs, threads or 1)
        experiment.compile()
    _tabulate(experiment, experiment.table(csv, overwrite, resume), executor, as_json)


def _tabulate(experiment: "Experiment", table: "Table", executor: "Executor", as_json: bool) -> None:
    stopped = False
    try:
        with sweeping(len(experiment.runs) - len(table.finished)) as advance:
            experiment.run(table, executor, advance)
    except KeyboardInterrupt:
        stopped = True
    if as_json:
        print_json([dict(zip(table.header, row, strict=True)) for row in table.rows()])
    elif not table.path:
        sys.stdout.writelines(table.lines())
    notes = [f"The run {', '.join(label)} failed:\n{error.strip()}" for label, error in [*table.errors.items()][:1]]
    notes.append(
        f"{len(table.finished)} of {len(experiment.runs)} runs"
        + (f" are in {table.path}" if table.path else " finished")
        + f", and {len(table.errors)} failed" * bool(table.errors)
        + ". With --resume, the same command does the rest" * bool(table.path and (stopped or table.errors))
    )
    print(plain("\n".join(notes) + "."), file=sys.stderr)
    raise typer.Exit(INTERRUPTED if stopped else int(bool(table.errors)))


def _check_recording(folder: Path, overwrite: bool) -> None:
    from ..app.saves.recording import check_destination, is_recording
    from ..ecs import InputError
    from ..ecs.snapshot.archive import naming

    with naming(folder):
        check_destination(folder)
        if is_recording(folder) and not overwrite:
            raise InputError("this already holds a recording; name another folder, or give --overwrite")


def _run_once(sim: "Simulation", ticks: int, warmup: int, record: Path | None, as_json: bool) -> None:
    from ..app import measure

    history = sim.keep_history(None) if record else None
    try:
        with typer.progressbar(length=warmup + ticks, file=sys.stderr, hidden=not sys.stderr.isatty()) as bar:
            report = measure(sim, ticks, warmup, lambda: bar.update(1))
    finally:  # The ticks before Ctrl-C, or before a system failed, are worth keeping too.
        if record and history and (history.last > history.first or not sys.exception()):
            sim.record(record)
            print(f"The recording of ticks {history.first} to {history.last} is in {plain(record)}", file=sys.stderr)
    if as_json:
        return print_json(report)
    busiest = sorted(report["systems"].items(), key=lambda item: -item[1])[:8]
    print_rows(
        [
            ("ticks", report["ticks"]),
            ("state hash", report["state_hash"]),
            ("population", ", ".join(f"{count} {name}" for name, count in report["population"].items())),
            *(
                (f"region {name}", "{inside} inside, {entered} entered, {entries} entries".format(**counts))
                for name, counts in report["regions"].items()
            ),
            ("moving", f"{report['moving_share']:.0%} of mobs, with {report['paths_per_tick']:.1f} searches a tick"),
            ("tick", "{median:.3f} ms median, {p99:.3f} ms p99".format(**report["tick_ms"])),
            *((f"  {name}", f"{milliseconds:.3f} ms") for name, milliseconds in busiest),
        ]
    )

"""Audits a scene over some seeds, and records what was found."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from pathlib import Path

from ...app import Simulation, load_scene
from ...app.saves.recording import is_recording
from ...ecs import InputError
from ...ecs.snapshot.archive import naming
from ..inputs import plugin_systems
from .auditor import Auditor
from .incidents import Incident

Starter = Callable[[int | None], Simulation]

MOST_RECORDINGS = 20
TICKS_BEFORE, TICKS_AFTER = 200, 60


@dataclass
class Audit:
    """What `audit` found.

    Attributes:
        mob_ticks: How many mobs it saw, summed over all ticks of all runs.
        incidents: By seed, and then by tick.
        recordings: The folder of each incident that was recorded.
    """

    mob_ticks: int = 0
    incidents: list[Incident] = field(default_factory=list)
    recordings: dict[Incident, Path] = field(default_factory=dict)


def audit(
    scene: str | Path | Starter,
    ticks: int,
    seeds: Iterable[int] | None = None,
    plugins: Iterable[str | Path] = (),
    mobs: str | Path | None = None,
    record: str | Path | None = None,
    overwrite: bool = False,
    on_run: Callable[[Simulation], object] = id,
) -> Audit:
    """Run a scene with an `Auditor`, once for each seed.

        for incident in audit("village", 2400, seeds=range(1, 6)).incidents:
            print(incident)

    Args:
        scene: A built-in scene's name, a file, or a function that starts a simulation with a seed (or with None).
        ticks: The length of each run.
        seeds: By default, the scene's own.
        plugins: Python files to load, as with `--plugin`.
        mobs: A further folder of mob definitions.
        record: A folder in which each of the first 20 incidents gets a recording, which opens at its moment.
        overwrite: Replace recordings of the same names. Without it, the folder must hold none.
        on_run: Is called with each simulation as its run ends.

    Raises:
        InputError: The scene has a mistake, `ticks` is negative, or `record` is taken.
    """
    if record is not None:
        _check_folder(Path(record), overwrite)
    start, found = _starter(scene, plugins, mobs), Audit()
    for seed in [None] if seeds is None else dict.fromkeys(seeds):
        with Auditor(sim := start(seed)) as auditor:
            sim.step(ticks)
        found.mob_ticks += auditor.mob_ticks
        found.incidents += auditor.incidents
        if record is not None and (wanted := auditor.incidents[: MOST_RECORDINGS - len(found.recordings)]):
            found.recordings |= _record(start(seed), wanted, sim.tick, Path(record))
        on_run(sim)
    return found


def _starter(scene: str | Path | Starter, plugins: Iterable[str | Path], mobs: str | Path | None) -> Starter:
    systems = plugin_systems(plugins)
    loaded = scene if callable(scene) else load_scene(scene, mobs)

    def start(seed: int | None) -> Simulation:
        sim = loaded(seed) if callable(loaded) else Simulation(loaded, seed)
        for system in systems:
            sim.add_system(system)
        return sim

    return start


def _check_folder(folder: Path, overwrite: bool) -> None:
    with naming(folder):
        if folder.exists() and (is_recording(folder) or not folder.is_dir()):
            raise InputError("recordings go in a folder of their own; name a new one")
        if folder.exists() and not overwrite and any(map(is_recording, folder.iterdir())):
            raise InputError("this already holds recordings; name another folder, or give --overwrite")


def _record(sim: Simulation, incidents: list[Incident], end: int, folder: Path) -> dict[Incident, Path]:
    """Run again, since keeping a history all the way would make every audit slow."""
    written = {}
    for incident in incidents:
        if (wait := incident.tick - TICKS_BEFORE - sim.tick) > 0:
            sim.history = None
            sim.step(wait)
        sim.keep_history(None)
        sim.step(max(min(incident.tick + TICKS_AFTER, end) - sim.tick, 0))
        written[incident] = folder / f"seed{incident.seed}-tick{incident.tick}-{incident.kind}-{incident.entity}"
        incident.record(sim, written[incident], overwrite=True)
    return written

"""From a command's options to a simulation."""

import gc
import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from ..app import Simulation


def load_plugins(paths: list[Path] | None) -> list[Any]:
    from ..app.plugins import installed_plugins, load_plugin

    installed_plugins()  # for what they declare; each simulation adds their systems itself
    return [system for path in paths or () for system in load_plugin(path)]


@contextmanager
def collecting_seldom() -> Iterator[None]:
    """Imports make many objects and no garbage, and looking through them is a tenth of a start."""
    thresholds = gc.get_threshold()
    gc.set_threshold(200_000)
    try:
        yield
    finally:
        gc.set_threshold(*thresholds)


@collecting_seldom()
def start(
    scene: str,
    seed: int | None,
    threads: int | None,
    plugins: list[Path] | None,
    mobs: Path | None,
    also_compile: Iterable[Any] = (),
    build: dict[str, Any] | None = None,
    changes: dict[str, Any] | None = None,
    quirks: bool | None = None,
) -> "Simulation":
    """`build` has keys of `[terrain]` for a build, and `changes` the values of `--set` for a scene's TOML."""
    from ..app import Simulation, load_scene
    from ..app.authoring.hints import pointing_at_plugins

    systems, threads = load_plugins(plugins), threads or default_threads()
    if sim := _resume(Path(scene), seed, threads, systems, mobs, also_compile, quirks):
        return sim
    with pointing_at_plugins():
        loaded = load_scene(scene, mobs, build, quirks)
        if changes:
            from ..lab.experiments import vary

            loaded = vary(loaded, changes | ({} if quirks is None else {"quirks": quirks}), mobs)
        sim = Simulation(loaded, seed, threads, also_compile)
    for system in systems:
        sim.add_system(system)
    return sim


def _resume(
    path: Path,
    seed: int | None,
    threads: int,
    systems: list[Any],
    mobs: Path | None,
    also_compile: Iterable[Any],
    quirks: bool | None,
) -> "Simulation | None":
    """The world of a save or a recording, if the path is one."""
    from ..app import Simulation, built_in_scenes
    from ..ecs import InputError

    if path.suffix.lower() == ".toml" or (str(path) in built_in_scenes() and not path.exists()):
        return None
    from ..app.saves.recording import is_recording
    from ..app.saves.saving import is_save

    if not (is_recording(path) or is_save(path)):
        return None
    if seed is not None:
        raise InputError(f"{path}: this goes on with the seed that it has; leave out --seed")
    if is_save(path):
        sim = Simulation.load(path, threads, systems, also_compile)
    else:
        from .. import lab  # noqa: F401  A lab failure's recording needs the lab's own systems.
        from ..app.saves.playback import open_recording

        sim = open_recording(path, threads, systems, also_compile).sim
    if mobs:
        library = sim.library.reread()
        library.add_folder(mobs)
        sim.reload(library)
    if quirks is not None and quirks != sim.quirks:
        library = sim.library.reread()
        library.set_quirks(quirks)
        sim.reload(library)
    return sim


def default_threads() -> int:
    return min(os.cpu_count() or 1, 8)

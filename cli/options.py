"""What the commands share. The engine is imported only once a command runs, so that `--help` is instant."""

import gc
import json
import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

if TYPE_CHECKING:
    from ..app import Simulation

SceneName = Annotated[
    str, typer.Argument(metavar="[SCENE]", help="A built-in scene, or a scene's file, a build, a save or a recording.")
]
Seed = Annotated[int | None, typer.Option(min=-(2**63), max=2**63 - 1, help="In place of the scene's own.")]
Threads = Annotated[int | None, typer.Option(min=1, help="By default, one for each core, up to 8.")]
Plugins = Annotated[
    list[Path] | None, typer.Option("--plugin", help="A Python file of systems, behaviours and the like.")
]
Mobs = Annotated[Path | None, typer.Option(help="A folder of mob definitions.")]
Json = Annotated[bool, typer.Option("--json", help="Print JSON.")]


def load_plugins(paths: list[Path] | None) -> list[Any]:
    from ..app.plugins import installed_plugins, load_plugin

    installed_plugins()  # for what they declare; each simulation adds their systems itself
    return [system for path in paths or () for system in load_plugin(path)]


@contextmanager
def starting() -> Iterator[None]:
    """Imports make many objects and no garbage, and looking through them is a tenth of a start."""
    thresholds = gc.get_threshold()
    gc.set_threshold(200_000)
    try:
        yield
    finally:
        gc.set_threshold(*thresholds)


@starting()
def start(
    scene: str,
    seed: int | None,
    threads: int | None,
    plugins: list[Path] | None,
    mobs: Path | None,
    also_compile: Iterable[Any] = (),
    build: dict[str, Any] | None = None,
) -> "Simulation":
    from ..app import Simulation, load_scene
    from ..app.authoring.hints import pointing_at_plugins

    systems, threads = load_plugins(plugins), threads or default_threads()
    if sim := _resume(Path(scene), seed, threads, systems, mobs, also_compile):
        return sim
    with pointing_at_plugins():
        sim = Simulation(load_scene(scene, mobs, build), seed, threads, also_compile)
    for system in systems:
        sim.add_system(system)
    return sim


def _resume(
    path: Path, seed: int | None, threads: int, systems: list[Any], mobs: Path | None, also_compile: Iterable[Any]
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
    return sim


def default_threads() -> int:
    return min(os.cpu_count() or 1, 8)


def print_json(value: Any) -> None:
    print(json.dumps(value, indent=2))


def plain(text: object) -> str:
    """Lines that are safe to print."""
    from ..ecs.errors import printable

    return printable(str(text), keep="\n")


def print_rows(rows: Iterable[tuple[object, object]]) -> None:
    """Two columns."""
    lines = [(plain(left), plain(right)) for left, right in rows]
    width = max((len(left) for left, _ in lines), default=0)
    for left, right in lines:
        print(f"{left:<{width}}  {right}".rstrip())

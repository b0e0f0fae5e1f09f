"""What the commands share. The engine is imported only once a command runs, so that `--help` is instant."""

import json
import os
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

if TYPE_CHECKING:
    from ..app import Simulation

SceneName = Annotated[str, typer.Argument(metavar="[SCENE]", help="A built-in scene, or a scene's TOML file.")]
Seed = Annotated[int | None, typer.Option(min=-(2**63), max=2**63 - 1, help="In place of the scene's own.")]
Threads = Annotated[int | None, typer.Option(min=1, help="By default, one for each core, up to 8.")]
Plugins = Annotated[
    list[Path] | None, typer.Option("--plugin", help="A Python file of systems, behaviours and the like.")
]
Mobs = Annotated[Path | None, typer.Option(help="A folder of mob definitions.")]
Json = Annotated[bool, typer.Option("--json", help="Print JSON.")]


def load_plugins(paths: list[Path] | None) -> list[Any]:
    from ..app import load_plugin

    return [system for path in paths or () for system in load_plugin(path)]


def start(
    scene: str,
    seed: int | None,
    threads: int | None,
    plugins: list[Path] | None,
    mobs: Path | None,
    also_compile: Iterable[Any] = (),
) -> "Simulation":
    from ..app import Simulation, load_scene

    systems = load_plugins(plugins)
    sim = Simulation(load_scene(scene, mobs), seed, threads or min(os.cpu_count() or 1, 8), also_compile)
    for system in systems:
        sim.add_system(system)
    return sim


def print_json(value: Any) -> None:
    print(json.dumps(value, indent=2))


def plain(text: object) -> str:
    """A user's text with no control characters, which a terminal would act on."""
    return "".join(c if c.isprintable() or c == "\n" else ascii(c)[1:-1] for c in str(text))


def print_rows(rows: Iterable[tuple[object, object]]) -> None:
    """Two columns."""
    lines = [(plain(left), plain(right)) for left, right in rows]
    width = max((len(left) for left, _ in lines), default=0)
    for left, right in lines:
        print(f"{left:<{width}}  {right}".rstrip())

"""The options that several commands take."""

from pathlib import Path
from typing import Annotated

import typer

SceneName = Annotated[
    str, typer.Argument(metavar="[SCENE]", help="A built-in scene, or a scene's file, a build, a save or a recording.")
]
Seed = Annotated[int | None, typer.Option(min=-(2**63), max=2**63 - 1, help="In place of the scene's own.")]
Threads = Annotated[int | None, typer.Option(min=1, help="By default, one for each core, up to 8.")]
Plugins = Annotated[
    list[Path] | None, typer.Option("--plugin", help="A Python file of systems, behaviours and the like.")
]
Mobs = Annotated[Path | None, typer.Option(help="A folder of mob definitions.")]
Quirks = Annotated[
    bool | None,
    typer.Option(
        "--quirks/--no-quirks", help="Give mobs the game's flaws. By default, only in a build.", show_default=False
    ),
]
Json = Annotated[bool, typer.Option("--json", help="Print JSON.")]


def parse_point(text: str, option: str) -> tuple[float, float, float]:
    try:
        x, y, z = map(float, text.strip("()[] ").replace(",", " ").split())
    except ValueError:
        raise typer.BadParameter(f"give three numbers, as in 4,0,-2, not {text!r}", param_hint=option) from None
    return (x, y, z) if "." in text else (x + 0.5, y, z + 0.5)

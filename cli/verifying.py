"""`mobkit verify`."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from .options import Json, Plugins, Threads
from .printing import plain, print_json
from .starting import default_threads, load_plugins


def verify(
    recording: Annotated[Path, typer.Argument(help="The recording's folder.")],
    as_json: Json = False,
    threads: Threads = None,
    plugins: Plugins = None,
) -> None:
    """Check a recording's hashes, and replay it to the same state."""
    from .. import lab  # noqa: F401  A lab failure's recording needs the lab's own systems.
    from ..app.saves import playback

    faults = playback.verify(recording, threads or default_threads(), load_plugins(plugins))
    summary = {} if faults else playback.read_json(recording / playback.SUMMARY)
    facts = {key: summary[key] for key in ("first_tick", "last_tick", "state_hash") if key in summary}
    if as_json:
        print_json({"verified": not faults, "faults": faults, **facts})
    elif faults:
        print(plain("\n".join(faults)))
        print("The recording failed its check.", file=sys.stderr)
    else:
        print(plain(f"{recording}: every file matches, and it replays to the state hash {facts['state_hash']}"))
    raise typer.Exit(1 if faults else 0)

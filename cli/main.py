"""Exit codes: 0; 1 for a failed case or plugin, or a viewer that cannot open; 2 for bad input."""

import atexit
import gc
import os
import sys
from typing import Annotated

import typer

from . import auditing, authoring, checking, explaining, lab, listing, pathing, reaching, running, verifying, viewing
from .printing import plain
from .starting import collecting_seldom

app = typer.Typer(
    help="An entity-component-system engine for Minecraft-style mobs.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)
_RUNNING = (viewing.view, running.run, auditing.audit, pathing.path, reaching.reach, explaining.explain)
_CHECKING = (lab.lab, verifying.verify)
_BRIEF = (checking.check, listing.list_, authoring.new, authoring.schema)  # these are mostly imports
for command in (*_RUNNING, *_CHECKING, *map(collecting_seldom(), _BRIEF)):
    app.command(command.__name__.rstrip("_"))(command)


@app.callback()
def _options(
    debug: Annotated[bool, typer.Option("--debug", help="Run plugins as plain Python, for breakpoint().")] = False,
) -> None:
    if debug:
        os.environ["MOBKIT_DEBUG"] = "1"


def main() -> None:
    atexit.register(gc.freeze)  # A last look through all of numba's objects would take a fifth of a second.
    sys.stdout.reconfigure(errors="backslashreplace")  # pyright: ignore[reportAttributeAccessIssue]
    try:
        app(prog_name="mobkit")
    except Exception as error:
        from ..app.plugins import fault_in_plugin
        from ..ecs import InputError, KernelError

        if isinstance(error, InputError | KernelError):
            print(plain(error), file=sys.stderr)
            sys.exit(2)
        if not (fault := fault_in_plugin(error)):
            raise
        print(plain(f"A plugin failed:\n{fault}"), file=sys.stderr)
        sys.exit(1)

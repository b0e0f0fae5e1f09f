"""What the commands that run many simulations share."""

import signal
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, redirect_stdout
from pathlib import Path
from typing import Annotated

import typer

INTERRUPTED = 130  # the exit code

Workers = Annotated[int | None, typer.Option(min=1, help="Local processes. By default, one for each core.")]
Scheduler = Annotated[str | None, typer.Option(metavar="ADDRESS", help="Run on this Dask scheduler's cluster.")]
Send = Annotated[
    list[Path] | None, typer.Option(help="A further file or folder for the cluster, such as one that a plugin reads.")
]


@contextmanager
def sweeping(jobs: int) -> Iterator[Callable[[object], None]]:
    """Gives a function to call as each job ends. Meanwhile, being told to end is the same as Ctrl-C."""
    before = signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        with (
            redirect_stdout(sys.stderr),  # A plugin may print.
            typer.progressbar(length=jobs, file=sys.stderr, show_pos=True, hidden=not sys.stderr.isatty()) as bar,
        ):
            yield lambda _: bar.update(1)
    finally:
        signal.signal(signal.SIGTERM, before)

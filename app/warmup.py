"""Compiles kernels ahead of their first use, on two cores and behind a progress bar."""

import os
import subprocess
import sys
from collections.abc import Iterable
from typing import Any

from ..ecs import Kernel
from ..ecs.jit.kernel import built_in

_WORTH_A_PROCESS = 4  # kernels


def compile_all(kernels: Iterable[Any]) -> None:
    """Compile whichever are not in the disk cache. This process starts at one end, and a second at the other."""
    missing: list[Kernel] = [kernel for kernel in dict.fromkeys(kernels) if not kernel.is_ready]
    if not missing:
        return
    from rich.console import Console
    from rich.progress import BarColumn, MofNCompleteColumn, Progress, TimeElapsedColumn

    shared = [kernel for kernel in reversed(missing) if kernel.name in built_in]
    helper = _start_helper([kernel.name for kernel in shared])
    console = Console(stderr=True)
    columns = ("Compiling (only the first time)", BarColumn(), MofNCompleteColumn(), TimeElapsedColumn())
    if not console.is_terminal and helper:
        console.print(f"Compiling {len(missing)} kernels (only the first time)")
    try:
        with Progress(*columns, console=console, transient=True, disable=not console.is_terminal) as progress:
            bar = progress.add_task("", total=len(missing))
            for kernel in missing:
                if helper and [other for other in shared if not other.is_ready] == [kernel]:
                    helper.wait()  # The two have met, and it began this one first.
                _ = kernel.compiled
                progress.update(bar, completed=sum(kernel.is_ready for kernel in missing))
    finally:
        if helper:
            helper.kill()
            helper.wait()


def _start_helper(names: list[str]) -> "subprocess.Popen[bytes] | None":
    # In a frozen program, sys.executable is that program and not Python.
    if len(names) < _WORTH_A_PROCESS or (os.cpu_count() or 1) < 2 or getattr(sys, "frozen", False):
        return None
    # Looking for garbage among all that it imports and compiles would take a tenth of its time.
    program = f"import gc, sys; gc.set_threshold(200_000); from {__name__} import _help; _help(sys.argv[1:])"
    quiet = subprocess.DEVNULL
    return subprocess.Popen([sys.executable, "-P", "-c", program, *names], stdin=quiet, stdout=quiet, stderr=quiet)


def _help(names: list[str]) -> None:
    from ..systems.api.behaviour import behaviours
    from ..systems.api.fact import facts
    from ..systems.api.sensor import sensors

    parts = [part.kernel for parts in (behaviours, facts, sensors) for part in parts.values()]
    known = {kernel.name: kernel for kernel in parts} | dict(built_in)
    for name in names:
        if name in known and not known[name].is_ready:
            _ = known[name].compiled

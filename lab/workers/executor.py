"""Where a sweep's jobs run: on local processes, or on a Dask cluster. It knows nothing of what they are."""

import importlib.util
from collections.abc import Callable, Generator, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from loky import cpu_count

from ...ecs import InputError
from .process_pool import Answer, Job, JobError, Locate, run_here

MAX_WORKERS = 256


@dataclass(frozen=True)
class Executor:
    """Where cases and runs go. A process that dies or hangs takes only its own job with it.

    Args:
        workers: How many local processes, from 1 to 256. By default there is one for each core.
        scheduler: The address of a Dask scheduler, such as "tcp://127.0.0.1:8786", in place of local processes.
        send: Further files and folders that a cluster needs, such as those that a plugin reads.

    Raises:
        InputError: Both `workers` and `scheduler` are given, Dask is not installed, or a file to send is missing.
    """

    workers: int | None = None
    scheduler: str | None = None
    send: Sequence[str | Path] = ()

    def __post_init__(self) -> None:
        if self.workers is not None and not 1 <= self.workers <= MAX_WORKERS:
            raise InputError(f"workers must be from 1 to {MAX_WORKERS}, not {self.workers}")
        for path in self.send:
            if not Path(path).exists():
                raise InputError(f"{path}: no such file or folder")
        if self.scheduler is None:
            return
        if not self.scheduler.strip():
            raise InputError("the scheduler's address is empty; give one such as tcp://HOST:8786")
        if self.workers is not None:
            raise InputError("give a number of workers or a scheduler, not both: a cluster has workers of its own")
        if not importlib.util.find_spec("distributed"):
            raise InputError("a scheduler needs Dask, which is not installed: pip install 'dask[distributed]'")

    def run(
        self, function: Callable[[Job, Locate], Answer], jobs: Sequence[Job], files: Iterable[Path]
    ) -> Generator[tuple[Job, Answer | JobError], None, None]:
        """Yield each job once, as it ends, with its answer or with what went wrong. None is begun twice.

        `files` are the files and folders that the jobs read. Closing the generator stops whatever is running.
        """
        if self.scheduler is None:
            return run_here(function, jobs, self.workers or cpu_count())
        from .cluster import run_on_cluster
        from .file_sync import FileBundle

        return run_on_cluster(function, jobs, self.scheduler.strip(), FileBundle([*files, *map(Path, self.send)]))

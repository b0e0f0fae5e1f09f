"""Runs jobs on a Dask cluster.

A Dask worker hands each job to a process of the sweep's own. So a plugin can neither crash the worker nor linger in
it to change a later sweep, and a worker with many threads runs as many simulations at once.
"""

import multiprocessing
import queue
import shutil
import tempfile
import time
import uuid
from collections.abc import Callable, Generator, Iterator, Sequence
from concurrent.futures import CancelledError
from contextlib import suppress
from pathlib import Path
from typing import Any

from distributed import Client, Event, KilledWorker, WorkerPlugin, get_worker

from ...ecs import InputError
from .file_sync import OTHER_MOBKIT, FileBundle
from .process_pool import Answer, Job, JobError, Locate, ProcessPool

CONNECT_SECONDS = 10
PATIENCE = 60  # seconds for which a cluster may have no worker at all
_POLL = 1  # seconds


class SweepPlugin(WorkerPlugin):
    """What one sweep keeps on each Dask worker, those that join later included: its files and its processes."""

    def __init__(self, files: FileBundle) -> None:
        self.files, self.pool = files, None

    def setup(self, worker: Any) -> None:
        # A nanny makes its worker a daemon, which may start no process. Ours end with their parent by themselves.
        multiprocessing.current_process().daemon = False
        self.root = Path(tempfile.mkdtemp(prefix="mobkit-", dir=worker.local_directory))
        self.pool = ProcessPool(self.files.unpack(self.root))

    def teardown(self, worker: Any) -> None:
        if self.pool:
            self.pool.close()
        shutil.rmtree(self.root, ignore_errors=True)


def _attempt(sweep: str, claim: str, function: Callable[[Job, Locate], Answer], job: Job) -> Answer | JobError:
    """Dask quietly runs a dead worker's tasks again. The claim, which the scheduler keeps, tells which had begun."""
    begun = Event(claim)
    if begun.is_set():
        return JobError("the Dask worker that ran it died")
    begun.set()
    plugin: Any = get_worker().plugins[sweep]
    return plugin.pool.run(function, job) if plugin.pool else JobError(OTHER_MOBKIT)


def run_on_cluster(
    function: Callable[[Job, Locate], Answer], jobs: Sequence[Job], address: str, files: FileBundle
) -> Generator[tuple[Job, Answer | JobError], None, None]:
    sweep, pending, ended = f"mobkit{uuid.uuid4().hex}", dict[int, Any](), queue.SimpleQueue[int]()

    def submit(number: int) -> None:
        key = f"{sweep}-{uuid.uuid4().hex}"
        pending[number] = client.submit(_attempt, sweep, f"{sweep}/{number}", function, jobs[number], key=key)
        pending[number].add_done_callback(lambda _: ended.put(number))

    def collect(number: int) -> Iterator[tuple[Job, Answer | JobError]]:
        """The answer to a job that has ended, unless there turns out to be none yet."""
        try:
            answer = pending[number].result(timeout=_POLL)
        except KilledWorker:
            return submit(number)  # Dask also blames the tasks that only waited on a dead worker.
        except TimeoutError:
            return ended.put(number)
        except (Exception, CancelledError) as error:
            answer = JobError(f"the cluster lost it: {error!r}")
        pending.pop(number).release()
        _if_connected(client, lambda: Event(f"{sweep}/{number}", client).clear())
        yield jobs[number], answer

    with _connect(address) as client:
        try:
            try:
                client.register_plugin(SweepPlugin(files), name=sweep)
            except ImportError as error:
                raise InputError(f"{address}: install mobkit on the scheduler and every worker ({error})") from None
            for number in range(len(jobs)):
                submit(number)
            last_alive = time.monotonic()
            while (left := len(pending)) and time.monotonic() - last_alive < PATIENCE:
                with suppress(queue.Empty):
                    yield from collect(ended.get(timeout=_POLL))
                if len(pending) < left or _if_connected(client, client.nthreads):
                    last_alive = time.monotonic()
            for number in pending:
                yield jobs[number], JobError(f"the cluster has had no worker for {PATIENCE} seconds")
        finally:
            _if_connected(client, lambda: client.cancel(list(pending.values())))
            _if_connected(client, lambda: client.unregister_worker_plugin(sweep))


def _if_connected(client: Client, request: Callable[[], Any]) -> Any:
    with suppress(OSError, ValueError, KeyError):  # The scheduler is gone, or it never took the plugin.
        return client.status == "running" and request()


def _connect(address: str) -> Client:
    try:
        return Client(address, timeout=CONNECT_SECONDS, set_as_default=False)  # pyright: ignore[reportArgumentType]
    except (OSError, ValueError) as error:
        raise InputError(f"no Dask scheduler answers at {address}: {error}") from None

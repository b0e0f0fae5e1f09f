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
from collections.abc import Callable, Generator, Sequence
from concurrent.futures import CancelledError
from contextlib import suppress
from pathlib import Path
from typing import Any

from distributed import Client, Event, KilledWorker, WorkerPlugin, get_worker

from ...ecs import InputError
from .file_sync import FileBundle
from .process_pool import Answer, Job, Locate, Mishap, Worker

CONNECT_SECONDS = 10
PATIENCE = 60  # seconds for which a cluster may have no worker at all
_POLL = 1  # seconds


class Crew(WorkerPlugin):
    """What one sweep keeps on each Dask worker, those that join later included: its files and its processes."""

    def __init__(self, luggage: FileBundle) -> None:
        self.luggage = luggage
        self.workers: list[Worker] = []
        self.idle: list[Worker] = []
        self.refusal = ""

    def setup(self, worker: Any) -> None:
        # A nanny makes its worker a daemon, which may start no process. Ours end with their parent by themselves.
        multiprocessing.current_process().daemon = False
        self.root = Path(tempfile.mkdtemp(prefix="mobkit-", dir=worker.local_directory))
        try:
            self.mirror = self.luggage.unpack(self.root)
        except InputError as error:
            self.refusal = str(error)
            raise

    def teardown(self, worker: Any) -> None:
        for each in self.workers:
            each.close()
        shutil.rmtree(self.root, ignore_errors=True)

    def run(self, function: Callable[[Job, Locate], Answer], job: Job) -> Answer | Mishap:
        if self.refusal:
            return Mishap(self.refusal)
        try:
            worker = self.idle.pop()
        except IndexError:
            self.workers.append(worker := Worker(self.mirror(".")))
        try:
            worker.give(function, job, self.mirror)
            return worker.answer()
        finally:
            self.idle.append(worker)


def _attempt(sweep: str, claim: str, function: Callable[[Job, Locate], Answer], job: Job) -> Answer | Mishap:
    """Dask quietly runs a dead worker's tasks again. The claim, which the scheduler keeps, tells which had begun."""
    begun = Event(claim)
    if begun.is_set():
        return Mishap("the Dask worker that ran it died")
    begun.set()
    crew: Any = get_worker().plugins[sweep]
    return crew.run(function, job)


def run_on_cluster(
    function: Callable[[Job, Locate], Answer], jobs: Sequence[Job], address: str, luggage: FileBundle
) -> Generator[tuple[Job, Answer | Mishap], None, None]:
    with _connect(address) as client:
        sweep = _ClusterRun(client, function, jobs)
        try:
            try:
                client.register_plugin(Crew(luggage), name=sweep.name)
            except ImportError as error:
                raise InputError(f"{address}: install mobkit on the scheduler and every worker ({error})") from None
            yield from sweep.answers()
        finally:
            sweep.close()


def _connect(address: str) -> Client:
    try:
        return Client(address, timeout=CONNECT_SECONDS, set_as_default=False)  # pyright: ignore[reportArgumentType]
    except (OSError, ValueError) as error:
        raise InputError(f"no Dask scheduler answers at {address}: {error}") from None


class _ClusterRun:
    def __init__(self, client: Any, function: Callable[[Any, Locate], Any], jobs: Sequence[Any]) -> None:
        self.client, self.function, self.jobs = client, function, jobs
        self.name = f"mobkit{uuid.uuid4().hex}"
        self.pending: dict[int, Any] = {}  # futures, by the number of the job
        self.ended: queue.SimpleQueue[int] = queue.SimpleQueue()

    def answers(self) -> Generator[tuple[Any, Any], None, None]:
        for number in range(len(self.jobs)):
            self._submit(number)
        last_alive = time.monotonic()
        while self.pending and time.monotonic() - last_alive < PATIENCE:
            try:
                number = self.ended.get(timeout=_POLL)
                answer = self._collect(number)
            except queue.Empty:
                answer = number = None
            if number is not None and number not in self.pending:
                yield self.jobs[number], answer
                last_alive = time.monotonic()
            elif self._has_workers():
                last_alive = time.monotonic()
        for number in self.pending:
            yield self.jobs[number], Mishap(f"the cluster has had no worker for {PATIENCE} seconds")

    def _submit(self, number: int) -> None:
        claim, job = self._claim(number), self.jobs[number]
        key = f"{self.name}-{uuid.uuid4().hex}"
        self.pending[number] = self.client.submit(_attempt, self.name, claim, self.function, job, key=key)
        self.pending[number].add_done_callback(lambda _: self.ended.put(number))

    def _collect(self, number: int) -> Any:
        """The answer to a job that has ended. If there turns out to be none yet, the job stays pending."""
        try:
            answer = self.pending[number].result(timeout=_POLL)
        except KilledWorker:
            return self._submit(number)  # Dask also blames the tasks that only waited on a dead worker.
        except TimeoutError:
            return self.ended.put(number)
        except (Exception, CancelledError) as error:
            answer = Mishap(f"the cluster lost it: {error!r}")
        self.pending.pop(number).release()
        self._release(number)
        return answer

    def _claim(self, number: int) -> str:
        return f"{self.name}/{number}"

    def _release(self, number: int) -> None:
        if self.client.status == "running":
            with suppress(OSError):
                Event(self._claim(number), self.client).clear()

    def _has_workers(self) -> bool:
        with suppress(OSError):
            return self.client.status == "running" and bool(self.client.nthreads())
        return False

    def close(self) -> None:
        if self.client.status == "running":
            with suppress(OSError, ValueError, KeyError):  # The scheduler is gone, or it never took the plugin.
                self.client.cancel(list(self.pending.values()))
                self.client.unregister_worker_plugin(self.name)

"""Processes that run jobs. Each has a loky executor to itself, since a death fails every job of its executor."""

import multiprocessing
import os
import re
import signal
import sys
import threading
import traceback
from collections.abc import Callable, Generator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from dataclasses import dataclass
from pathlib import Path
from queue import Empty, SimpleQueue
from typing import Any, TypeAlias, TypeVar

from loky import BrokenProcessPool, ProcessPoolExecutor, process_executor

Job = TypeVar("Job")
Answer = TypeVar("Answer")

Locate: TypeAlias = Callable[[str], Path]  # from a path as the user gave it to where that file is on this machine

_POLL = 0.2  # seconds. On Windows, Ctrl-C cannot end a wait that has no timeout


@dataclass(frozen=True)
class JobError:
    """In place of an answer: the job raised, or whatever ran it died."""

    text: str


class ProcessPool:
    """It has a process for each thread that is in `run`, and keeps them for later jobs."""

    def __init__(self, locate: Locate = Path) -> None:
        self._locate, self._lock, self._is_closed = locate, threading.Lock(), False
        self._workers: list[ProcessPoolExecutor] = []
        self._idle: list[ProcessPoolExecutor] = []

    def run(self, function: Callable[[Job, Locate], Answer], job: Job) -> Answer | JobError:
        with self._lock:
            if self._is_closed:
                return JobError("the run was stopped")
            worker, future = self._submit(_attempt, function, job, self._locate)
        try:
            return future.result()
        except BrokenProcessPool as error:
            code = int(found[1]) if (found := re.search(r"\((-?\d+)\)}", str(error))) else None
            how = "" if code is None else f" ({signal.strsignal(-code) if code < 0 else f'exit code {code}'})"
            return JobError(f"the process that ran it died{how}")
        finally:
            self._idle.append(worker)

    def _submit(self, *call: Any) -> tuple[ProcessPoolExecutor, Any]:
        while self._idle:
            worker = self._idle.pop()
            with suppress(BrokenProcessPool):
                return worker, worker.submit(*call)
            self._workers.remove(worker)
        spawn = multiprocessing.get_context("spawn")  # A fork would copy the locks that other threads hold.
        self._workers.append(ProcessPoolExecutor(1, context=spawn, initializer=_set_up, initargs=[self._locate(".")]))
        return self._workers[-1], self._workers[-1].submit(*call)

    def close(self) -> None:
        with self._lock:
            self._is_closed = True
        for worker in self._workers:
            worker.shutdown(kill_workers=True)


def run_here(
    function: Callable[[Job, Locate], Answer], jobs: Sequence[Job], count: int
) -> Generator[tuple[Job, Answer | JobError], None, None]:
    ended = SimpleQueue[Any]()
    with ThreadPoolExecutor(count, "mobkit-watcher") as threads, closing(ProcessPool()) as pool:
        waiting = {threads.submit(pool.run, function, job): job for job in jobs}
        for future in waiting:
            future.add_done_callback(ended.put)
        while waiting:
            with suppress(Empty):
                yield waiting.pop(future := ended.get(timeout=_POLL)), future.result()


def _set_up(folder: Path) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # The parent answers Ctrl-C, and then ends this process.
    threading.Thread(target=_end_with_parent, daemon=True).start()
    os.dup2(2, 1)  # Whatever a job prints goes to stderr.
    os.chdir(folder)
    # loky takes a worker that has grown by 300 MB for a leak, and replaces it. Ours grow by the kernels that they load.
    process_executor._USE_PSUTIL = False


def _attempt(function: Callable[..., Answer], *arguments: Any) -> Answer | JobError:
    try:
        return function(*arguments)
    except BaseException:
        return JobError(traceback.format_exc())
    finally:
        sys.stdout.flush()


def _end_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)

"""Processes that run jobs, one at a time each, so that one that dies takes only its own job with it."""

import faulthandler
import multiprocessing
import os
import signal
import sys
import threading
import traceback
from collections.abc import Callable, Generator, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeAlias, TypeVar

Job = TypeVar("Job")
Answer = TypeVar("Answer")

Locate: TypeAlias = Callable[[str], Path]  # from a path as the user gave it to where that file is on this machine

_POLL = 0.2  # seconds. On Windows, Ctrl-C cannot end a wait that has no timeout


@dataclass(frozen=True)
class Mishap:
    """In place of an answer: the job raised, or whatever ran it died."""

    text: str


class Worker:
    """A process, which is started when there is a job for it, and started afresh if it has died."""

    def __init__(self, folder: Path | None = None) -> None:
        self.folder = folder  # to work in
        self.pipe: Any = None
        self._process: Any = None

    def give(self, function: Callable[..., object], *arguments: object) -> None:
        if not (self._process and self._process.is_alive()):
            self.close()
            context = multiprocessing.get_context("spawn")  # A fork would copy the locks that other threads hold.
            self.pipe, theirs = context.Pipe()
            process = context.Process(target=_serve, args=(theirs, self.folder), daemon=True)
            process.start()
            theirs.close()
            self._process = process
        try:
            self.pipe.send((function, arguments))
        except OSError:
            self._process.kill()  # `answer` reports it.

    def answer(self) -> Any:
        """Wait for the job in hand."""
        try:
            return self.pipe.recv()
        except (EOFError, OSError):
            if process := self._process:
                process.join(1)
            self.close()
            code = process.exitcode if process else -signal.SIGTERM
            how = signal.strsignal(-code) if code < 0 else f"exit code {code}"
            return Mishap(f"the process that ran it died ({how})")

    def close(self) -> None:
        process, self._process = self._process, None
        if process:
            process.kill()
            process.join()


def cores() -> int:
    return len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1


def run_here(
    function: Callable[[Job, Locate], Answer], jobs: Sequence[Job], count: int
) -> Generator[tuple[Job, Answer | Mishap], None, None]:
    """A thread waits for each process, since one wait on Windows can watch only 61 of them."""
    waiting, workers = list(reversed(jobs)), [Worker() for _ in range(min(count, len(jobs)))]
    running: dict[Future[Any], tuple[Worker, Job]] = {}
    watchers = ThreadPoolExecutor(max(len(workers), 1), "mobkit-watcher")

    def hand_out(worker: Worker) -> None:
        job = waiting.pop()
        worker.give(function, job, Path)
        running[watchers.submit(worker.answer)] = (worker, job)

    try:
        for worker in workers:
            hand_out(worker)
        while running:
            for ended in wait(running, _POLL, FIRST_COMPLETED).done:
                worker, job = running.pop(ended)
                answer = ended.result()
                if waiting:
                    hand_out(worker)
                yield job, answer
    finally:
        for worker in workers:
            worker.close()
        watchers.shutdown(wait=False)


def _serve(pipe: Any, folder: Path | None) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # The parent answers Ctrl-C, and then ends this process.
    threading.Thread(target=_end_with_parent, daemon=True).start()
    os.dup2(2, 1)  # Whatever a job prints goes to stderr.
    faulthandler.enable()
    os.chdir(folder or ".")
    while True:
        try:
            function, arguments = pipe.recv()
        except EOFError:
            return
        try:
            answer = function(*arguments)
        except Exception:
            answer = Mishap(traceback.format_exc())
        sys.stdout.flush()
        pipe.send(answer)


def _end_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)

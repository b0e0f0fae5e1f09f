"""Runs jobs on local processes. It knows nothing of scenarios."""

import multiprocessing
import os
import sys
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, ProcessPoolExecutor, wait
from concurrent.futures.process import BrokenProcessPool
from typing import TypeVar

Job = TypeVar("Job")
Answer = TypeVar("Answer")


def cores() -> int:
    return len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1


def run_jobs(
    function: Callable[[Job], Answer], jobs: Sequence[Job], workers: int
) -> Iterator[tuple[Job, Answer | BaseException]]:
    """Yield each job once, as it ends, with its answer or with what went wrong. None is tried twice.

    Each worker is a pool of one. A shared pool would fail every job in hand when any of its processes died.
    """
    waiting = list(reversed(jobs))
    pools = [_new_pool() for _ in range(min(workers, len(jobs)))]
    running: dict[Future[Answer], tuple[Job, int]] = {}

    def hand_out(worker: int) -> None:
        job = waiting.pop()
        try:
            future = pools[worker].submit(function, job)
        except BrokenProcessPool:
            pools[worker].shutdown()
            pools[worker] = _new_pool()
            future = pools[worker].submit(function, job)
        running[future] = (job, worker)

    try:
        for worker in range(len(pools)):
            hand_out(worker)
        while running:
            for future in wait(running, return_when=FIRST_COMPLETED).done:
                job, worker = running.pop(future)
                if waiting:
                    hand_out(worker)
                yield job, future.exception() or future.result()
    finally:
        for pool in pools:
            pool.shutdown(cancel_futures=True)


def _new_pool() -> ProcessPoolExecutor:
    # A fork would copy the locks that the parent's threads hold. Whatever a job prints goes to stderr.
    return ProcessPoolExecutor(1, multiprocessing.get_context("spawn"), os.dup2, (2, 1))

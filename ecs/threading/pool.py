"""The threads among which a system's rows are shared.

`ThreadPoolExecutor` hangs in a forked process, and refuses work once the main thread has ended.
"""

import os
import threading
from collections.abc import Callable, Sequence
from queue import SimpleQueue
from typing import Any

from .locking import this_thread


class _ThreadJob:
    def __init__(self, function: Callable[..., Any], arguments: list[Any]) -> None:
        self.function, self.arguments = function, arguments
        self.error: BaseException | None = None
        self._caller = this_thread.held, this_thread.esper
        self._running = threading.Lock()
        self._running.acquire()

    def run(self) -> None:
        this_thread.held, this_thread.esper = self._caller  # A plain-Python behaviour is part of the caller's tick.
        try:
            self.function(*self.arguments)
        except BaseException as error:
            self.error = error
        this_thread.held = ()
        self._running.release()

    def wait(self) -> None:
        with self._running:
            pass


_idle: list[SimpleQueue[_ThreadJob]] = []  # the inboxes of the threads that no world is using
if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_idle.clear)


def run_side_by_side(function: Callable[..., Any], calls: Sequence[list[Any]]) -> None:
    """Make each call on a thread of its own, the first on this one. All end before the earliest error is raised."""
    inboxes = [_take_thread() for _ in calls[1:]]
    jobs = [_ThreadJob(function, arguments) for arguments in calls[1:]]
    for inbox, job in zip(inboxes, jobs, strict=True):
        inbox.put(job)
    try:
        function(*calls[0])
        for job in jobs:
            job.wait()
    except BaseException:  # an interrupt too: the others still use the world's arrays
        for job in jobs:
            job.wait()
        raise
    finally:
        _idle.extend(reversed(inboxes))
    for job in jobs:
        if job.error:
            raise job.error


def _take_thread() -> SimpleQueue[_ThreadJob]:
    try:
        return _idle.pop()
    except IndexError:
        inbox = SimpleQueue[_ThreadJob]()
        threading.Thread(target=_serve, args=(inbox,), name="mobkit-worker", daemon=True).start()
        return inbox


def _serve(inbox: SimpleQueue[_ThreadJob]) -> None:
    while True:
        inbox.get().run()

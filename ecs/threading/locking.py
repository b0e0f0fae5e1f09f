"""The lock that keeps a tick, or an order, whole: other threads, a fork and Ctrl-C all wait for its end.

There is one for the process, since esper's current world is a global.
"""

import functools
import os
import sys
import threading
from collections.abc import Callable
from contextlib import AbstractContextManager
from typing import Any, TypeVar, cast

from numba.core.compiler_lock import global_compiler_lock

from ..errors import InputError
from .interrupts import HeldSignals

Function = TypeVar("Function", bound=Callable[..., Any])

PATIENCE = 5.0  # seconds between looks for a deadlock


class _ThisThread(threading.local):
    hooks = 0  # how many calls from compiled code into users' Python it is inside
    depth = 0  # how many times it holds the lock
    is_forking = False


this_thread = _ThisThread()


class WorldLock:
    """`with world_lock:` has every world to itself. It can be nested, and threads take turns.

    A plain-Python behaviour passes straight through, on whichever thread: it is part of the tick that holds the lock.
    """

    def __init__(self) -> None:
        self._lock = threading.RLock()
        self._turnstile = threading.Lock()  # Whoever waits holds this, so a loop of ticks cannot shut it out.
        self._holder: int | None = None
        self._signals = HeldSignals()
        if hasattr(os, "register_at_fork"):
            os.register_at_fork(before=self._freeze, after_in_parent=self._thaw, after_in_child=self._thaw_in_child)

    def __enter__(self) -> None:
        if not (this_thread.depth or this_thread.hooks):
            self._signals.hold()
            try:
                self._acquire()
            except BaseException:
                self._signals.release()
                raise
        this_thread.depth += 1

    def __exit__(self, *_error: object) -> None:
        this_thread.depth -= 1
        if not (this_thread.depth or this_thread.hooks):
            self._holder = None
            self._lock.release()
            self._signals.release()

    @property
    def is_wanted(self) -> bool:
        """Whether another thread or a signal is waiting for it."""
        return self._turnstile.locked() or bool(self._signals.pending)

    def briefly(self) -> AbstractContextManager[Any]:
        """A cheaper hold, for a read that calls nothing else that locks."""
        is_free = threading.get_ident() == self._holder or (not self._turnstile.locked() and self._holder is None)
        return self._lock if is_free else self

    def _acquire(self) -> None:
        with self._turnstile:
            wait = None
            while not self._lock.acquire(timeout=PATIENCE):
                earlier, wait = wait, self._holders_wait()
                if wait and wait is earlier:
                    raise InputError(
                        "a system or a listener is waiting for another thread, while this one waits for the tick to "
                        "end; give your threads copies of what they need, and change the world when they are done"
                    )
            self._holder = threading.get_ident()

    def _holders_wait(self) -> Any:
        """The call of `threading` in which the holder is blocked, if it is."""
        frame = sys._current_frames().get(self._holder or 0)
        return frame if frame and frame.f_globals is vars(threading) else None

    def _freeze(self) -> None:
        """A child process has only the thread that forked it, so no other may be half way through anything."""
        self.__enter__()
        global_compiler_lock.acquire()
        this_thread.is_forking = True

    def _thaw(self) -> None:
        if this_thread.is_forking:  # It is not, if the wait failed.
            this_thread.is_forking = False
            global_compiler_lock.release()
            self.__exit__()

    def _thaw_in_child(self) -> None:
        self._turnstile = threading.Lock()
        self._thaw()


world_lock = WorldLock()


def locked(function: Function) -> Function:
    """Have a function hold `world_lock` while it runs."""

    @functools.wraps(function)
    def run(*arguments: Any, **keys: Any) -> Any:
        with world_lock:
            return function(*arguments, **keys)

    return cast(Function, run)


def refuse_in_hook() -> None:
    """Under a hook there is a kernel in mid-loop, whose arrays must stay where they are."""
    if this_thread.hooks:
        raise InputError(
            "a behaviour, sensor or fact cannot use the simulation or change the world directly; "
            "go through its mob, as with mob.spawn(), mob.set_block(), mob.get() and other.hurt()"
        )

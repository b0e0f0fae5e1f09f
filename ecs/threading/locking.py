"""The lock that keeps a world's tick, or an order, whole: other threads, a fork and Ctrl-C all wait for its end."""

import functools
import os
import sys
import threading
import weakref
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
    held: "tuple[WorldLock, ...]" = ()  # once for each `with` that it is in. A worker has those of the tick it serves
    esper: "weakref.ref[Any] | None" = None  # the world that its calls of esper reach
    thaws: list[Callable[[], object]] | None = None  # while it forks: what lets the other threads go on


this_thread = _ThisThread()
_signals = HeldSignals()
_locks = weakref.WeakSet["WorldLock"]()
_awaited: dict[int | None, "WorldLock"] = {}  # by the thread that waits
_bookkeeping = threading.RLock()  # of those two


class WorldLock:
    """`with world.lock:` has that world to itself. It can be nested, and threads take turns."""

    def __init__(self) -> None:
        self.is_mid_tick = False
        self._lock = threading.RLock()
        self._turnstile = threading.Lock()  # Whoever waits holds this, so a loop of ticks cannot shut it out.
        self._holder: int | None = None
        with _bookkeeping:
            _locks.add(self)

    def __enter__(self) -> None:
        held = this_thread.held
        if not held:
            _signals.hold()
            try:
                self._acquire()
            except BaseException:
                _signals.release()
                raise
        elif self not in held:
            self._acquire_another()
        this_thread.held = (*held, self)

    def __exit__(self, *_error: object) -> None:
        held = this_thread.held = this_thread.held[:-1]
        if self not in held and self._holder == threading.get_ident():
            self._holder = None
            self._lock.release()
        if not held:
            _signals.release()

    @property
    def is_wanted(self) -> bool:
        """Whether another thread or a signal is waiting for it."""
        return self._turnstile.locked() or bool(_signals.pending)

    def briefly(self) -> AbstractContextManager[Any]:
        """A cheaper hold, for a read that calls nothing else that locks."""
        if self._holder == threading.get_ident() or not (self._holder or self._turnstile.locked() or this_thread.held):
            return self._lock
        return self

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

    def _acquire_another(self) -> None:
        """Two worlds' listeners may each use the other world. A holder that waits for us stands still, so we go in."""
        me = threading.get_ident()
        with _bookkeeping:
            holder, seen = self._holder, set[int | None]()
            while holder in _awaited and holder not in seen:
                seen.add(holder)
                holder = _awaited[holder]._holder
            if holder == me:
                if self.is_mid_tick and this_thread.thaws is None:
                    raise InputError("two simulations on two threads each wait for the other; do this in listeners")
                return
            _awaited[me] = self
        try:
            self._acquire()
        finally:
            del _awaited[me]


def _freeze() -> None:
    """A child process has only the thread that forked it, so no other may be half way through anything."""
    thaws = this_thread.thaws = []
    with _bookkeeping:
        locks = list(_locks)
    for lock in locks:
        lock.__enter__()
        thaws.append(lock.__exit__)
    for lock in (global_compiler_lock, _bookkeeping):
        lock.acquire()
        thaws.append(lock.release)


def _thaw() -> None:
    thaws, this_thread.thaws = this_thread.thaws or [], None
    for thaw in reversed(thaws):
        thaw()


def _thaw_in_child() -> None:
    _awaited.clear()
    for lock in _locks:
        lock._turnstile = threading.Lock()
        if lock._holder != threading.get_ident():
            lock._lock, lock._holder = threading.RLock(), None
    _thaw()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(before=_freeze, after_in_parent=_thaw, after_in_child=_thaw_in_child)


def locked(function: Function) -> Function:
    """Have a function hold the `lock` of its first argument while it runs."""

    @functools.wraps(function)
    def run(owner: Any, /, *arguments: Any, **keys: Any) -> Any:
        with owner.lock:
            return function(owner, *arguments, **keys)

    return cast(Function, run)


def refuse_in_hook() -> None:
    """Under a hook there is a kernel in mid-loop, whose arrays must stay where they are."""
    if this_thread.hooks:
        raise InputError(
            "a behaviour, sensor or fact cannot use the simulation or change the world directly; "
            "go through its mob, as with mob.spawn(), mob.set_block(), mob.get() and other.hurt()"
        )

"""Holds back Ctrl-C, and the signals that ask a process to end, until a world is whole again."""

import _signal  # pyright: ignore[reportMissingImports]  (`signal` wraps it in enums, at a tenth of a small tick)
import functools
import os
import signal
import threading
import time
from collections.abc import Callable
from types import FrameType
from typing import Any

INSISTING = 1.0  # seconds. A signal that comes again after this long is let through, so a stuck system can be stopped

_SIGNALS = [int(getattr(signal, name)) for name in ("SIGINT", "SIGTERM", "SIGHUP", "SIGBREAK") if hasattr(signal, name)]

Handler = Callable[[int, FrameType | None], Any]


class HeldSignals:
    """Between `hold` and `release`, the Python handlers of these signals wait. Only the main thread runs any."""

    def __init__(self) -> None:
        self.pending: dict[int, tuple[Handler, float]] = {}  # each with the time at which it came
        self._replaced: list[tuple[int, Handler, Handler]] = []
        self._is_holding = False
        if hasattr(os, "register_at_fork"):
            os.register_at_fork(after_in_child=self._forget)

    def hold(self) -> None:
        if threading.current_thread() is threading.main_thread():
            for number in _SIGNALS:
                if callable(handler := _signal.getsignal(number)):
                    self._replaced.append((number, handler, stand_in := functools.partial(self._put_off, handler)))
                    _signal.signal(number, stand_in)
            self._is_holding = True

    def release(self) -> None:
        """Put the handlers back, and run those whose signals came."""
        if self._is_holding and threading.current_thread() is threading.main_thread():
            pending, self.pending, self._is_holding = self.pending, {}, False
            self._put_back()
            for number, (handler, _) in pending.items():
                handler(number, None)

    def _put_off(self, handler: Handler, number: int, frame: FrameType | None) -> None:
        now = time.monotonic()
        if not self._is_holding or now - self.pending.setdefault(number, (handler, now))[1] >= INSISTING:
            self.pending.pop(number, None)
            handler(number, frame)

    def _put_back(self) -> None:
        while self._replaced:
            number, handler, stand_in = self._replaced.pop()
            if _signal.getsignal(number) is stand_in:  # A listener may have set another.
                _signal.signal(number, handler)

    def _forget(self) -> None:
        """A process that a system forks never reaches the end of that tick."""
        self.pending, self._is_holding = {}, False
        self._put_back()

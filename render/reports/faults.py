"""Errors in users' code that the viewer shows and outlives."""

import traceback
from pathlib import Path
from types import TracebackType

_ENGINE = (__name__.partition(".")[0], "esper")


def users_traceback(error: BaseException) -> str:
    """A traceback that begins where the engine called a user's code, if it did."""
    return "".join(traceback.format_exception(type(error), error, _users_part(error))).rstrip()


class FaultLog:
    """Words the errors of overlays and sections. They recur in every frame, so each place is printed only once."""

    def __init__(self) -> None:
        self._printed: set[tuple[type, str]] = set()

    def note(self, error: BaseException) -> str:
        frames = traceback.extract_tb(_users_part(error))
        last = [frame for frame in frames if frame.filename == frames[0].filename][-1]
        place = f"{Path(last.filename).name}, line {last.lineno}"
        if (type(error), place) not in self._printed:
            self._printed.add((type(error), place))
            traceback.print_exception(type(error), error, _users_part(error))
        return f"{type(error).__name__}: {error} ({place})"


def _users_part(error: BaseException) -> TracebackType | None:
    first = error.__traceback__
    while first and first.tb_frame.f_globals.get("__name__", "").partition(".")[0] in _ENGINE:
        first = first.tb_next
    return first or error.__traceback__

"""The error for anything that a user typed wrong."""

import difflib
from collections.abc import Iterable


class InputError(ValueError):
    """Bad input. The message says where it is and how to fix it."""


class BrokenTickError(InputError):
    """An error stopped a tick half way, so the world cannot go on or be saved until it is put back."""

    def __str__(self) -> str:
        return (
            f"the world was left half way through {self.args[0]}. Put it back with restore(snapshot) or "
            "history.seek(history.last), or load a save"
        )


def unknown(what: str, name: str, known: Iterable[str]) -> InputError:
    """The error for a name that does not exist, with the nearest one that does."""
    names = sorted(known)
    nearest = difflib.get_close_matches(name[:100], names, n=1, cutoff=0.5)
    if nearest:
        advice = f"did you mean {nearest[0]!r}?"
    else:
        advice = f"choose from: {', '.join(names[:20])}{', ...' * (len(names) > 20)}" if names else "there is none"
    return InputError(f"unknown {what} {name[:100]!r}; {advice}")


def printable(text: str, keep: str = "") -> str:
    """A user's text with its control characters spelt out, since a terminal would act on them."""
    return "".join(c if c.isprintable() or c in keep else ascii(c)[1:-1] for c in text)

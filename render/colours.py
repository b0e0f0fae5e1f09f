"""The colours that panels and overlays share, as red, green, blue and alpha."""

from typing import TypeAlias

Tone: TypeAlias = tuple[float, float, float, float]

WHITE: Tone = (0.94, 0.95, 0.97, 1.0)
GREY: Tone = (0.7, 0.74, 0.8, 1.0)
DIM: Tone = (0.52, 0.56, 0.63, 1.0)
GREEN: Tone = (0.42, 0.9, 0.5, 1.0)
GOLD: Tone = (1.0, 0.8, 0.25, 1.0)
ORANGE: Tone = (1.0, 0.56, 0.2, 1.0)
RED: Tone = (1.0, 0.36, 0.34, 1.0)
PINK: Tone = (1.0, 0.5, 0.78, 1.0)
PURPLE: Tone = (0.72, 0.52, 1.0, 1.0)
BLUE: Tone = (0.36, 0.62, 1.0, 1.0)
CYAN: Tone = (0.2, 0.88, 0.95, 1.0)
LIME: Tone = (0.76, 0.88, 0.3, 1.0)
SERIES = (BLUE, ORANGE, GREEN, PINK, GOLD, PURPLE, CYAN, RED, LIME)  # for things that only need telling apart


def faded(tone: Tone, alpha: float) -> Tone:
    return (*tone[:3], alpha)


def tone_of_outcome(outcome: str) -> Tone:
    """That of a break candidate."""
    return ORANGE if outcome.startswith("selected") else PURPLE if outcome.startswith("not_evaluated") else RED

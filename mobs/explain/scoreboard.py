"""Puts a mob's latest utility scores into words."""

from collections.abc import Callable
from dataclasses import dataclass

from ...components.utility import NEVER_SCORED, Rating, Ratings, Utility
from ...systems.selection.utility import COOLING_DOWN, UNINTERRUPTIBLE
from ..definitions.utility_keys import ActionTable, FactorTable, UtilityTable
from .wording import Wording


@dataclass(frozen=True)
class Score:
    """One action, as it was last scored."""

    action: str
    state: str  # "refused", "outscored", or any state of a task
    reason: str
    base: str  # as written
    score: float | None  # 0 if it was refused, and None if it has not been evaluated
    weighed: float | None  # with its jitter and the running bonus: this is what was compared
    factors: list[str]  # those that applied
    refusal: str | None


@dataclass(frozen=True)
class Scoreboard:
    action: str | None  # the one that is running
    scored_at: int | None  # the tick
    lock: str | None  # what has put off the scoring that is now due
    scores: list[Score]


def scoreboard(wording: Wording, table: UtilityTable, fate: Callable[[str], tuple[str, str]]) -> Scoreboard:
    """`fate` gives the state of an action's task, and the reason for it."""
    world, entity = wording.world, wording.entity
    state, ratings = world.get(entity, Utility), world.get(entity, Ratings).of
    running, scored = str(state.action) or None, state.scored_at != NEVER_SCORED
    scores = [
        _score(wording, name, action, rating if scored else None, running, *fate(name))
        for (name, action), rating in zip(table.actions.items(), ratings, strict=False)
    ]
    locks = {UNINTERRUPTIBLE: "a task that cannot be interrupted", **dict(enumerate(table.locks, 1))}
    return Scoreboard(running, state.scored_at if scored else None, locks.get(state.lock), scores)


def _score(
    wording: Wording, name: str, table: ActionTable, rating: Rating | None, running: str | None, state: str, reason: str
) -> Score:
    if rating is None or state == "switched_off":
        return Score(name, state, reason, table.base, None, None, [], None)
    refusal = {COOLING_DOWN: "it is cooling down", **dict(enumerate(table.refuse, 1))}.get(int(rating.refusal))
    if refusal:
        state, reason = (
            "refused",
            f"refused: {refusal if rating.refusal == COOLING_DOWN else wording.with_values(refusal)}",
        )
    elif state == "outranked":
        rival = running or "an action that has since ended"
        state, reason = "outscored", f"outscored by {rival}" if rating.score else "it scores 0"
    factors = [_in_words(factor) for bit, factor in enumerate(table.factors) if int(rating.applied) >> bit & 1]
    return Score(name, state, reason, table.base, float(rating.score), float(rating.weighed), factors, refusal)


def _in_words(factor: FactorTable) -> str:
    parts = (("x", factor.times), ("+", factor.plus), ("when ", factor.when))
    return " ".join(sign + text for sign, text in parts if text)

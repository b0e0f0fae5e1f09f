"""Utility: every action gets a score, and the best that can start is the only one that runs."""

import math

from ...components import Verdict
from ...components.utility import Rating, Ratings, Utility
from ...ecs import Column, Phase, Rows, kernel, mix, system
from ..api.behaviour import INTERRUPT
from ..conditions.machine import evaluate, holds
from ..species_registry import NO_CONDITION
from .goals import FLAG_COUNT, MOVE, denied_flags
from .task_runner import READY, TaskView, assess, entry_of, is_running, run, start, stop, switch_off
from .utility_tables import Scorecard, UtilityAction, UtilityTables

UNINTERRUPTIBLE = COOLING_DOWN = -1  # as a lock, and as a refusal
NO_ACTION = -1


class UtilityView(TaskView):
    utility: Utility
    ratings: Ratings

    utility_tables: UtilityTables


@system(Phase.SELECT, threads=True)
def run_utilities(rows: Rows, mobs: Column[UtilityView]) -> None:
    """Run the core, score the actions if that is due and nothing locks it, then run the one that was chosen."""
    for row in rows:
        mob = mobs[row]
        card, state, denied = mob.utility_tables.cards[mob.kind.species], mob.utility, denied_flags(mob)
        if denied < 0 or not holds(mob, card.when):
            switch_off(mob, card.first_task, card.tasks_end)
            state.action, state.current, state.lock, state.due = 0, 0, 0, True
        else:
            if mob.goals.running and mob.goals.holders[FLAG_COUNT]:
                denied |= MOVE  # A goal has the legs.
            _run_core(mob, card, denied)
            _think(mob, card, denied)
        state.age += 1


@kernel
def _action(mob: UtilityView, card: Scorecard, number: int) -> UtilityAction:
    return mob.utility_tables.actions[card.first_action + number]


@kernel
def _run_core(mob: UtilityView, card: Scorecard, denied: int) -> None:
    verdicts, number = mob.agenda.verdicts, card.first_task
    while number < card.core_end:
        if not is_running(mob, number):
            verdicts[number] = assess(mob, number, denied)
            if verdicts[number] == READY:
                start(mob, number, denied)
        number += entry_of(mob, number).size
    run(mob, card.first_task, card.core_end, denied)


@kernel
def _think(mob: UtilityView, card: Scorecard, denied: int) -> None:
    state = mob.utility
    # Each mob starts at its own point in the period, so that the load is even.
    state.due |= (mob.clock.tick + mix(mob.clock.seed, mob.id)) % card.period == 0
    state.due |= card.rescore_when != NO_CONDITION and holds(mob, card.rescore_when)
    if state.due:
        state.lock = _lock(mob, card) if state.current else 0
        if not state.lock:
            state.due, state.scored_at = False, mob.clock.tick
            for number in range(card.actions):
                _rate(mob, card, number)
            _choose(mob, card, denied)
    if state.current:
        task = _action(mob, card, state.current - 1).task
        run(mob, task, task + entry_of(mob, task).size, denied)
        state.held += 1
        if not is_running(mob, task):
            state.action, state.current, state.lock, state.due = 0, 0, 0, True


@kernel
def _lock(mob: UtilityView, card: Scorecard) -> int:
    task = _action(mob, card, mob.utility.current - 1).task
    for number in range(task, task + entry_of(mob, task).size):
        if is_running(mob, number) and not entry_of(mob, number).interruptible:
            return UNINTERRUPTIBLE
    return _first_true(mob, card.locks)


@kernel
def _first_true(mob: UtilityView, conditions: int) -> int:
    """The place in a list of the first condition that holds, counted from 1, or 0."""
    place = 0
    while mob.registry.lists[conditions + place]:
        place += 1
        if holds(mob, mob.registry.lists[conditions + place - 1]):
            return place
    return 0


@kernel
def _rate(mob: UtilityView, card: Scorecard, number: int) -> None:
    action, rating = _action(mob, card, number), mob.ratings.of[number]
    running = is_running(mob, action.task)
    cooling = not running and mob.clock.tick < mob.agenda.tasks[action.task].ready_at
    rating.refusal, rating.applied = COOLING_DOWN if cooling else _first_true(mob, action.refusals), 0
    rating.score = 0.0 if rating.refusal else _score(mob, action, rating)
    jitter = 1 + card.jitter * (2 * mob.random() - 1)
    rating.weighed = rating.score * jitter * (card.running_bonus if running else 1.0)
    if not running:
        mob.agenda.verdicts[action.task] = Verdict.OUTRANKED.value


@kernel
def _score(mob: UtilityView, action: UtilityAction, rating: Rating) -> float:
    """A factor with a value that is missing does not apply."""
    score = evaluate(mob, action.base)
    for index in range(action.factors):
        factor = mob.utility_tables.factors[action.first_factor + index]
        if holds(mob, factor.when):
            times = evaluate(mob, factor.times) if factor.times else 1.0
            plus = evaluate(mob, factor.plus) if factor.plus else 0.0
            if math.isfinite(times + plus):
                score = score * times + plus
                rating.applied |= 1 << index
    return score if 0 < score < math.inf else 0.0


@kernel
def _choose(mob: UtilityView, card: Scorecard, denied: int) -> None:
    """Go down the ranking until an action is running, or can start."""
    state, verdicts, tried = mob.utility, mob.agenda.verdicts, 0
    while True:
        best = _best(mob, card, tried)
        if best == NO_ACTION:
            _drop_action(mob, card)
            return
        action = _action(mob, card, best)
        if is_running(mob, action.task):
            return
        verdicts[action.task] = assess(mob, action.task, denied)
        if verdicts[action.task] == READY:
            # The loser stops before the winner starts, or its stop hook would undo what the winner began.
            _drop_action(mob, card)
            start(mob, action.task, denied)
            if is_running(mob, action.task):
                state.action, state.current, state.held = action.name, best + 1, 0
                return
        tried |= 1 << best


@kernel
def _best(mob: UtilityView, card: Scorecard, tried: int) -> int:
    """Ties go to the action that is written first."""
    best, highest = NO_ACTION, 0.0
    for number in range(card.actions):
        if not tried >> number & 1 and mob.ratings.of[number].weighed > highest:
            best, highest = number, mob.ratings.of[number].weighed
    return best


@kernel
def _drop_action(mob: UtilityView, card: Scorecard) -> None:
    state = mob.utility
    if state.current:
        stop(mob, _action(mob, card, state.current - 1).task, INTERRUPT)
    state.action, state.current = 0, 0

"""Choosing a block to break. Each is proposed with an intent, and each gets an outcome, even if it is never reached."""

from mobkit import Cell, kernel

from .building import owns
from .components import MAX_CANDIDATES, BreakCandidate, BreakConsidered, Intent, Job, Outcome
from .excavator import Excavator, cell_at
from .mining import blacklist, breakability, is_blacklisted, mine, mined_cell

RETRIES = 4  # how often in a row it breaks a cell that keeps filling up


@kernel
def begin_choice(mob: Excavator) -> None:
    mob.mining.count, mob.mining.chosen_at = 0, mob.clock.tick


@kernel
def propose(mob: Excavator, cell: Cell, intent: int, obstructs: bool) -> None:
    """Add a candidate, unless its cell is one already. The last place is kept for a fallback."""
    mining = mob.mining
    for index in range(mining.count):
        if _cell_of(mining.candidates[index]) == cell:
            return
    if mining.count < MAX_CANDIDATES - 1:
        _add(mob, cell, intent, Outcome.NOT_EVALUATED_AFTER_SELECTION).obstructs = obstructs


@kernel
def choose(mob: Excavator) -> bool:
    """Judge the candidates in order, and start on the first that will do. Says whether there was one."""
    mining, chosen, deferred = mob.mining, -1, -1
    for index in range(mining.count):
        candidate = mining.candidates[index]
        candidate.outcome = _judge(mob, candidate)  # pyright: ignore
        if candidate.outcome == Outcome.SELECTED:
            chosen = index
            break
        if candidate.outcome == Outcome.LAST_RESORT_DEFERRED and deferred < 0:
            deferred = index
        elif candidate.outcome == Outcome.RETRY_BUDGET_EXHAUSTED:
            blacklist(mob, _cell_of(candidate))
    if chosen < 0 and deferred >= 0:
        chosen = mining.count
        _add(mob, _cell_of(mining.candidates[deferred]), Intent.LAST_RESORT, Outcome.SELECTED_FALLBACK)
    _announce(mob)
    if chosen >= 0:
        mine(mob, _cell_of(mining.candidates[chosen]), mining.candidates[chosen].intent)
    return chosen >= 0


@kernel
def choose_unplanned(mob: Excavator) -> None:
    """The same, among blocks that are not on its itinerary."""
    mob.mining.unplanned = choose(mob) and mob.digging.job == Job.MINING


@kernel
def prefer_open_passage(mob: Excavator) -> None:
    """Record that the block in hand is left, since there is a way round it."""
    begin_choice(mob)
    _add(mob, mined_cell(mob), mob.mining.intent, Outcome.OPEN_PASSAGE_INSTEAD)
    _announce(mob)


@kernel
def _judge(mob: Excavator, candidate: BreakCandidate) -> int:
    cell, block = _cell_of(candidate), mob.terrain.block_at(candidate.x, candidate.y, candidate.z)
    if is_blacklisted(mob, cell):
        return Outcome.BLACKLISTED.value
    if cell == mined_cell(mob) and mob.mining.repeats >= RETRIES and candidate.obstructs:
        return Outcome.RETRY_BUDGET_EXHAUSTED.value
    if candidate.intent != Intent.SCAFFOLD and owns(mob, cell, block.name):
        return Outcome.OWN_SCAFFOLD.value
    if block.opens and mob.navigator.doors and not candidate.obstructs:
        return Outcome.OPEN_PASSAGE_INSTEAD.value
    return breakability(mob, cell) if candidate.obstructs else Outcome.NOT_OBSTRUCTING.value


@kernel
def _add(mob: Excavator, cell: Cell, intent: int, outcome: int) -> BreakCandidate:
    candidate = mob.mining.candidates[mob.mining.count]
    candidate.x, candidate.y, candidate.z = cell
    candidate.intent, candidate.outcome, candidate.obstructs = intent, outcome, True  # pyright: ignore
    mob.mining.count += 1
    return candidate


@kernel
def _announce(mob: Excavator) -> None:
    for index in range(mob.mining.count):
        candidate, news = mob.mining.candidates[index], mob.emit(BreakConsidered)
        news.x, news.y, news.z = _cell_of(candidate)
        news.entity, news.intent, news.outcome = mob.id, candidate.intent, candidate.outcome


@kernel
def _cell_of(candidate: BreakCandidate) -> Cell:
    return cell_at(candidate.x, candidate.y, candidate.z)

"""Links a type's utility policy."""

from ...components.brain import Agenda
from ...components.utility import Ratings, Utility
from ...ecs import symbol
from ...systems.selection.utility_tables import Factor, Scoring, UtilityAction
from ...systems.species_registry import Species
from ..definitions.mob_keys import GateKeys, TaskKeys
from ..definitions.utility_keys import ActionTable, ScoreKeys, UtilityTable
from .brains import CORE, TaskLinker, TaskNote
from .part_linker import PartLinker

POLICY = "utility"


class ScoredTaskKeys(ScoreKeys, TaskKeys):
    """What every action takes."""


class ScoredGateKeys(ScoreKeys, GateKeys):
    """An action that runs other tasks."""


def link_utility(table: UtilityTable, species: Species, fitter: PartLinker) -> tuple[Scoring, list[TaskNote]]:
    linker, scoring, notes = fitter.linker, Scoring(), list[TaskNote]()
    card = scoring.card
    fitter.give(Agenda, Utility, Ratings)
    if not table.actions:
        fitter.problems.add("utility.actions", "there is nothing to choose from; add a table [utility.actions.NAME]")

    def next_task() -> int:
        return len(linker.entries) - species.first_entry

    card.first_task = next_task()
    for index, task in enumerate(table.core):
        notes += TaskLinker(fitter, species, POLICY, CORE).link(task, f"utility.core[{index}]")
    card.core_end = next_task()
    actions = {name: UtilityAction(symbol(name)) for name in table.actions}
    for name, action in table.actions.items():
        if name == CORE:
            fitter.problems.add("utility.actions.core", "the core is no action; list its tasks as utility.core")
        actions[name].task = next_task()
        tasks = TaskLinker(fitter, species, POLICY, name, (ScoredTaskKeys, ScoredGateKeys))
        notes += tasks.link(action.task, f"utility.actions.{name}")
    card.tasks_end = next_task()
    # Only now are all the memories declared that the tasks write.
    for name, action in table.actions.items():
        scoring.actions.append(_link_score(action, actions[name], fitter, f"utility.actions.{name}"))
    card.when = fitter.link("utility.when", linker.condition, table.when)
    card.rescore_when = fitter.link("utility.rescore_when", linker.condition, table.rescore_when)
    card.locks = _link_conditions(table.locks, fitter, "utility.locks")
    card.period, card.jitter, card.running_bonus = table.period, table.jitter, table.running_bonus
    return scoring, notes


def _link_score(
    table: ActionTable, action: UtilityAction, fitter: PartLinker, key: str
) -> tuple[UtilityAction, list[Factor]]:
    action.base = fitter.link(f"{key}.base", fitter.linker.condition, table.base.strip() or "1")
    action.refusals = _link_conditions(table.refuse, fitter, f"{key}.refuse")
    factors = []
    for index, factor in enumerate(table.factors):
        place = f"{key}.factors[{index}]"
        if not (factor.times.strip() or factor.plus.strip()):
            fitter.problems.add(place, "a factor needs `times` or `plus`")
        expressions = [fitter.link(f"{place}.{name}", fitter.linker.condition, text) for name, text in factor]
        factors.append(Factor(*expressions))
    return action, factors


def _link_conditions(texts: list[str], fitter: PartLinker, key: str) -> int:
    linker = fitter.linker
    return linker.number_list([fitter.link(f"{key}[{at}]", linker.condition, text) for at, text in enumerate(texts)])

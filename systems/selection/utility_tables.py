"""How each type of mob scores its actions, as tables that kernels read."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from ...ecs import Cache, Column, Int32, Symbol, layout_of, record
from ..species_registry import EMPTY_LIST, NO_CONDITION


@record
class Factor:
    """While its condition holds, the score is multiplied by one expression, and then has another added."""

    when: Int32 = NO_CONDITION
    times: Int32 = NO_CONDITION
    plus: Int32 = NO_CONDITION


@record
class UtilityAction:
    name: Symbol = 0
    task: Int32 = 0  # its number among the tasks of its species
    base: Int32 = NO_CONDITION  # an expression
    refusals: Int32 = EMPTY_LIST  # a list of conditions
    first_factor: Int32 = 0
    factors: Int32 = 0


@record
class Scorecard:
    """One type's policy. The tasks of its core come first, and then those of its actions."""

    first_task: Int32 = 0
    core_end: Int32 = 0
    tasks_end: Int32 = 0
    first_action: Int32 = 0
    actions: Int32 = 0
    when: Int32 = NO_CONDITION
    rescore_when: Int32 = NO_CONDITION
    locks: Int32 = EMPTY_LIST  # a list of conditions
    period: Int32 = 10
    jitter: float = 0.0
    running_bonus: float = 1.0


@dataclass
class Scoring:
    """A type's share of the tables, as it was linked."""

    card: Scorecard = field(default_factory=Scorecard)
    actions: list[tuple[UtilityAction, list[Factor]]] = field(default_factory=list)


class UtilityTables(Cache):
    """It follows from the registry, and has a card for each species there."""

    cards: Column[Scorecard]
    actions: Column[UtilityAction]
    factors: Column[Factor]

    def publish(self, scorings: Sequence[Scoring]) -> None:
        cards: list[Scorecard] = []
        actions: list[UtilityAction] = []
        factors: list[Factor] = []
        for scoring in scorings:
            cards.append(replace(scoring.card, first_action=len(actions), actions=len(scoring.actions)))
            for action, its_factors in scoring.actions:
                actions.append(replace(action, first_factor=len(factors), factors=len(its_factors)))
                factors += its_factors
        self.cards = layout_of(Scorecard).pack_all(cards)
        self.actions = layout_of(UtilityAction).pack_all(actions)
        self.factors = layout_of(Factor).pack_all(factors)

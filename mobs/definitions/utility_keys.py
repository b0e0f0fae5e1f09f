"""The keys of a mob's `[utility]` table."""

from typing import Annotated, Any, TypeAlias

from pydantic import BeforeValidator, ConfigDict, Field

from ...components.brain import MAX_TASKS
from ...components.utility import MAX_ACTIONS, MAX_FACTORS
from ...schema.toml import Listed, Name, Schema

Expression: TypeAlias = Annotated[
    str, BeforeValidator(lambda given: repr(given) if type(given) in (int, float) else given, float | str)
]
Conditions: TypeAlias = Annotated[list[Annotated[str, Field(pattern=r"\S")]], Field(max_length=32), Listed]


class FactorTable(Schema):
    """While `when` holds, the score so far is multiplied by `times`, and then has `plus` added."""

    when: str = ""
    times: Expression = ""
    plus: Expression = ""


class ScoreKeys(Schema):
    """How an action is scored."""

    base: Expression = "1"
    refuse: Conditions = []  # while any holds, the score is 0
    factors: Annotated[list[FactorTable], Field(max_length=MAX_FACTORS)] = []


class ActionTable(ScoreKeys):
    """Its other keys are those of a task, and say what it does."""

    model_config = ConfigDict(extra="allow")

    @property
    def task(self) -> dict[str, Any]:
        return self.model_extra or {}


class UtilityTable(Schema):
    """Scores every action, and runs the best."""

    when: str = ""
    period: Annotated[int, Field(ge=1, le=1_000_000)] = 10  # ticks between scorings
    rescore_when: str = ""  # it also scores on any tick on which this holds
    jitter: Annotated[float, Field(ge=0, le=1)] = 0.05  # the share by which each score may be off, either way
    running_bonus: Annotated[float, Field(ge=1, le=1e6)] = 1.2  # multiplies the score of the running action
    locks: Conditions = []  # while any holds, the running action goes on unchallenged
    core: Annotated[list[dict[str, Any]], Field(max_length=MAX_TASKS)] = []  # tasks that run beside any action
    actions: Annotated[dict[Name, ActionTable], Field(max_length=MAX_ACTIONS)] = {}

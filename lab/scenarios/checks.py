"""A scenario's `[[check]]`, and judging one as the ticks go by. Nothing passes for want of being looked at."""

from typing import Annotated, Self

from pydantic import Field, model_validator

from ...ecs import InputError
from ...schema.toml import Problems
from ..reports.results import Failure
from .expressions import Expression
from .scenario_world import ScenarioScope, ScenarioWorld, Subject

# The sorts of check, each with what is wrong when it fails.
_REASONS = {"eventually": "it never held", "always": "it is false", "never": "it is true"}


class Check(Subject):
    about: str = ""
    eventually: str | None = None
    always: str | None = None
    never: str | None = None
    after: str | None = None  # the window's ticks count from when this first holds of the entity
    start: Annotated[int, Field(ge=0)] = Field(0, alias="from")
    end: Annotated[int, Field(ge=0)] | None = Field(None, alias="to")  # included; by default, the end of the run
    may_vanish: bool = False  # an entity that leaves the world is excused

    @model_validator(mode="after")
    def _is_complete(self) -> Self:
        if sum(getattr(self, sort) is not None for sort in _REASONS) != 1:
            raise InputError("give one of `eventually`, `always` and `never`")
        if self.end is not None and self.end < self.start:
            raise InputError("`to` comes before `from`")
        return self

    @property
    def sort(self) -> str:
        return next(sort for sort in _REASONS if getattr(self, sort) is not None)

    @property
    def condition(self) -> str:
        return getattr(self, self.sort)

    def __str__(self) -> str:
        window = [f"after {self.after}"] * bool(self.after) + [f"from {self.start}"] * bool(self.start)
        window += [f"to {self.end}"] * (self.end is not None)
        return " ".join(f"{self.who}: {', '.join([f'{self.sort} {self.condition}', *window])}".split())

    def check(self, scope: ScenarioScope, ticks: int, problems: Problems, key: str) -> None:
        """Add to `problems` whatever the schema cannot see."""
        self.check_subject(scope, problems, key)
        for name, text in ((self.sort, self.condition), ("after", self.after)):
            with problems.at(f"{key}.{name}"):
                if text is not None:
                    Expression(text, scope)
        for name, tick in (("from", self.start), ("to", self.end or 0)):
            if tick > ticks:
                problems.add(f"{key}.{name}", f"the run ends at tick {ticks}")
        if self.end == 0 and not self.after:
            problems.add(f"{key}.to", "checks first look at tick 1, when one tick has run")


class CheckRunner:
    """One check in one run. Each entity has a window of its own."""

    def __init__(self, check: Check, scope: ScenarioScope, stage: ScenarioWorld) -> None:
        self.check, self.stage = check, stage
        self.condition = Expression(check.condition, scope)
        self.after = Expression(check.after, scope) if check.after else None
        self.seen: set[int] = set()
        # Those not yet settled, each with the tick that its window counts from, once that is known.
        self.pending: dict[int, int | None] = {}
        self.judged = False

    def admit(self) -> None:
        """Take on the entities that have appeared, unless the window has closed."""
        if self.after or self.check.end is None or self.stage.sim.tick <= self.check.end:
            new = [entity for entity in self.check.entities(self.stage) if entity not in self.seen]
            self.seen.update(new)
            self.pending.update(dict.fromkeys(new, None if self.after else 0))

    def look(self) -> Failure | None:
        """Judge the tick that has just run."""
        check, tick = self.check, self.stage.sim.tick
        gone = [entity for entity in self.pending if entity not in self.stage.world]
        if gone and not check.may_vanish:
            return self._failure("the entity no longer exists", gone)
        self._settle(gone)
        if self.after:
            waiting = [entity for entity, origin in self.pending.items() if origin is None]
            self.pending.update(dict.fromkeys(self._split(self.after, waiting)[0], tick))
        ages = {entity: tick - origin for entity, origin in self.pending.items() if origin is not None}
        due = [entity for entity, age in ages.items() if age >= check.start]
        true, false = self._split(self.condition, due)
        closing = {entity for entity in due if ages[entity] == check.end}
        good, bad = (false, true) if check.sort == "never" else (true, false)
        self.judged |= bool(good)
        if check.sort == "eventually":
            self._settle(good)
            bad = sorted(closing.intersection(bad))
        else:
            self._settle(closing)
        return self._failure(_REASONS[check.sort], bad) if bad else None

    @property
    def is_satisfied(self) -> bool:
        """Whether the check would pass if the run ended now."""
        return not (self.check.sort == "eventually" and self.pending) and self.conclude() is None

    def conclude(self) -> Failure | None:
        """Judge what is left when the run ends."""
        check, tick = self.check, self.stage.sim.tick
        if waiting := [entity for entity, origin in self.pending.items() if origin is None]:
            return self._failure("its `after` never held", waiting)
        if check.sort == "eventually" and self.pending:
            return self._failure(_REASONS[check.sort], list(self.pending))
        length = check.start if check.end is None else check.end
        if short := [entity for entity, origin in self.pending.items() if (origin or 0) + length > tick]:
            return self._failure("the run ended before its window did", short)
        return None if self.judged else self._failure("there was no entity to show it", sorted(self.seen))

    def _split(self, condition: Expression, entities: list[int]) -> tuple[list[int], list[int]]:
        """Those of whom a condition holds, and the rest."""
        answers = list(zip(entities, condition.holds(self.stage, entities), strict=True))
        return [entity for entity, holds in answers if holds], [entity for entity, holds in answers if not holds]

    def _settle(self, entities: list[int] | set[int]) -> None:
        for entity in entities:
            del self.pending[entity]

    def _failure(self, reason: str, entities: list[int]) -> Failure:
        return Failure(str(self.check), self.check.about, self.stage.sim.tick, reason, entities)

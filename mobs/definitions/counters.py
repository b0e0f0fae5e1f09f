"""The keys of a mob's `[counters.NAME]`, and the components that they make."""

from typing import Annotated, Any, Self, TypeAlias

from pydantic import Field, model_validator

from ...components import FOREVER, Memory
from ...components.counters import Counter, Counters
from ...components.mind import Slot
from ...ecs import InputError, layout_of, symbol
from ...schema.toml import Schema
from ...systems.api.parameters import both_ends

LARGEST = 1e12
Number: TypeAlias = Annotated[float, Field(ge=-LARGEST, le=LARGEST)]


class CounterTable(Schema):
    """A number that conditions can read by its name."""

    start: Annotated[list[Number], both_ends(float), Field(min_length=2, max_length=2)] = [0, 0]  # or a range
    min: Number = 0
    max: Number = LARGEST
    per_second: Number = 0  # this and the next four are added to it
    on_eat: Number = 0  # when it grazes, eats or is fed
    on_kill: Number = 0
    on_breed: Number = 0
    on_hurt: Number = 0
    starves: Annotated[float, Field(ge=0, le=1e9)] = 0  # damage a second, while it is at `min`

    @model_validator(mode="after")
    def _starts_within_limits(self) -> Self:
        if not self.min <= min(self.start) <= max(self.start) <= self.max:
            raise InputError(f"`start` must lie between `min` and `max`, which are {self.min:g} and {self.max:g}")
        return self


def counter_fields(counters: dict[str, CounterTable]) -> dict[type, dict[str, Any]]:
    """The rules, and as memories those starting values that are not left to chance."""
    rules = [
        Counter(symbol(name), min(table.start), max(table.start), **table.model_dump(exclude={"start"}))
        for name, table in counters.items()
    ]
    slots = [Slot(rule.name, FOREVER, rule.least_start) for rule in rules if rule.least_start == rule.most_start]
    return {
        Counters: {"count": len(rules), "rules": layout_of(Counter).pack_all(rules)},
        Memory: {"count": len(slots), "slots": layout_of(Slot).pack_all(slots)},
    }

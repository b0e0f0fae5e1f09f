"""Attributes that are drawn for each mob as it spawns, such as a horse's health and speed."""

from typing import Annotated, Any, TypeAlias

import numpy as np
from pydantic import BeforeValidator, Field

from ...components import Attributes, Health
from ...ecs import InputError, layout_of, unknown
from ...schema.toml import Name

_Range: TypeAlias = Annotated[list[Annotated[float, Field(ge=-1e9, le=1e9)]], Field(min_length=2, max_length=2)]
_Ranges: TypeAlias = Annotated[
    list[_Range],
    BeforeValidator(
        lambda given: [given] if isinstance(given, list) and given and not isinstance(given[0], list) else given,
        list[float] | list[list[float]],
    ),
    Field(min_length=1, max_length=16),
]
# For each attribute, the ranges whose draws are added up. Health is drawn in whole points.
RandomAttributes: TypeAlias = dict[Name, _Ranges]


def check_ranges(name: str, ranges: list[list[float]]) -> None:
    """Refuse an attribute that does not exist, or a sum of draws that it could not hold."""
    fields = {**layout_of(Attributes).fields, "health": layout_of(Health).fields["maximum"]}
    if name not in fields:
        raise unknown("attribute", name, fields)
    least, most = np.sort(ranges).sum(axis=0).tolist()
    if name == "health" and (least < 1 or (np.mod(ranges, 1) != 0).any()):
        raise InputError("health is drawn in whole points, and must come to 1 or more")
    for end in (least, most):
        fields[name].encode(end)


def draw_attributes(table: RandomAttributes, count: int, random: np.random.Generator) -> dict[type, dict[str, Any]]:
    """The fields of `count` new mobs, by component."""
    fields: dict[type, dict[str, Any]] = {Attributes: {}}
    for name, ranges in sorted(table.items()):
        low, high = np.sort(ranges).T
        if name == "health":
            points = random.integers(low, high, (count, len(ranges)), endpoint=True).sum(axis=1)
            fields[Health] = {"points": points, "maximum": points}
        else:
            fields[Attributes][name] = random.uniform(low, high, (count, len(ranges))).sum(axis=1)
    return fields

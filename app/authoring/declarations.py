"""What the declarations say of their keys, for `mobkit list`, the reference and the JSON Schema alike."""

import dataclasses
import functools
import json
import linecache
import math
import re
import sys
from enum import IntEnum
from typing import Any, NamedTuple, get_args

from ...ecs import layout_of
from ...ecs.declarations.fields import Field, Named
from ...systems.api.parameters import link_of, schema_of

_NOTED = re.compile(r"^    (\w+): .*?  # (?!pyright|noqa)(.+?)(?:  # .*)?$", re.MULTILINE)
_WRITTEN_AS = {
    "kinds": "mobs or tags",
    "entity_type": "mob",
    "block_state": "block",
    "block_states": "properties",
    "cause": "cause of damage",
    "condition_on_other": "condition on the other",
    "memory_list": "memories",
    "site_kind": "site",
    "span": "number or range",
}


class Key(NamedTuple):
    """One parameter of a behaviour or a sensor, or one field of a component."""

    name: str
    type: str
    default: str  # as it would be written, or "(required)"
    about: str
    choices: list[str]


@functools.cache
def notes_of(cls: type) -> dict[str, str]:
    """The comments that stand beside a class's fields, and beside those that it inherits."""
    bodies = (_class_bodies(base.__module__).get(base.__name__, "") for base in reversed(cls.__mro__))
    return {name: note for body in bodies for name, note in _NOTED.findall(body)}


@functools.cache
def _class_bodies(module: str) -> dict[str, str]:
    source = "".join(linecache.getlines(getattr(sys.modules.get(module), "__file__", None) or ""))
    return dict(re.findall(r"^class (\w+).*\n((?:(?: .*)?\n)+)", source, re.MULTILINE))


def summary(doc: str | None) -> str:
    """The first paragraph of a docstring, on one line."""
    return " ".join((doc or "").strip().partition("\n\n")[0].split())


def keys_of(cls: type) -> list[Key]:
    """The fields of a record class that a file can set."""
    written, keys = schema_of(cls).model_fields, []
    for declared in (declared for declared in dataclasses.fields(cls) if declared.name in written):
        name, field = declared.name, layout_of(cls).fields[declared.name]
        default = "(required)" if written[name].is_required() else json.dumps(written[name].default)
        keys.append(Key(name, _type_of(field), default, notes_of(cls).get(name, ""), choices_of(field.base)))
    return keys


def choices_of(hint: Any) -> list[str]:
    return [name.lower() for name in hint.__members__] if isinstance(hint, type) and issubclass(hint, IntEnum) else []


def plain_type(hint: Any) -> str:
    if Named in get_args(hint) or choices_of(hint):
        return "name"
    return {bool: "true or false", int: "whole number"}.get(next(iter(get_args(hint)), hint), "number")


def _type_of(field: Field) -> str:
    if link := link_of(field):
        if link.method in ("memory", "new_memory"):
            holds = " or ".join(holds.value for holds in link.arguments)
            return f"memory{' to write' * (link.method == 'new_memory')}{f' ({holds})' * bool(holds)}"
        return _WRITTEN_AS.get(link.method, link.method)
    low, high = (float(end) for end in (field.low, field.high))  # pyright: ignore[reportArgumentType]
    bounded = math.isfinite(low) and high < 1e6 and low != -high
    return plain_type(field.hint) + (f", {low:g} to {high:g}" if bounded else "")

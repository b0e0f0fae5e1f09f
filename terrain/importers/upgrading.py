"""Puts the block states of other versions of the game in today's terms. `data/blocks/renamed.toml` has the names."""

import functools
import re
from collections.abc import Callable, Sequence
from fnmatch import translate
from typing import Any

from ..blocks.catalogue import BUILT_IN, JOINTS, block_file, split_state
from ..blocks.shapes import Properties, holds

# The game's DataVersions.
FLATTENING = 1451  # in the making of 1.13, when most blocks got their names
LAST_WITH_EVERY_PROPERTY = 4790  # 26.1. By 26.3, a bare name stands for the default state


def is_before_flattening(states: Sequence[str], version: int | None) -> bool:
    """Whether a palette has the names of 1.12. Some tools write its version over today's names, so they vote."""
    if version is not None and version >= FLATTENING:
        return False
    votes = sum(_age(*split_state(state)) for state in states)
    return votes > 0 or (votes == 0 and version is not None)


def upgraded(text: str, version: int | None) -> str:
    """Today's string for a state of a DataVersion. With None, only what could not be from today is changed."""
    name, properties = split_state(text)
    table, age = block_file("renamed"), _age(name, properties)
    if age > 0 or (age == 0 and version is not None and version < FLATTENING):
        name, properties = _rewritten(name, properties, table["flattened"])
        if name in BUILT_IN and BUILT_IN.parse_state(name).joins_up and "rail" not in name:
            # The game worked these out as it drew, and stored every fence as a post and every stair as straight.
            properties = {key: value for key, value in properties.items() if key not in JOINTS}
    elif name in table["reused"] and FLATTENING <= (version or 0) < table["reused"][name]["version"]:
        name = table["reused"][name]["was"]
    name, properties = _rewritten(name, properties, table["later"])
    if version is not None and version > LAST_WITH_EVERY_PROPERTY and name in BUILT_IN:
        properties = _defaults(name) | properties
    return state_string(name, properties)


def state_string(name: str, properties: Properties) -> str:
    return f"{name}[{','.join(map('='.join, properties.items()))}]" if properties else name


def _defaults(name: str) -> Properties:
    """Spelt out, since here a bare fence would join up. Signs and banners have been turned round since 1.21.1."""
    properties = BUILT_IN.parse_state(name).properties
    return properties | {"rotation": "8"} if "rotation" in properties else properties


def _age(name: str, properties: Properties) -> int:
    """1 for a state that can only be from before the flattening, -1 for one from after, and 0 if it could be either."""
    table = block_file("renamed")
    was_there = name in table["flattened"] or name in ("grass_path", "wall_sign") or _clue("unchanged")(name)
    if not was_there:
        return -1 if name in BUILT_IN else 0
    if any(_clue("after")(f"{name}.{key}") for key in properties):
        return -1
    is_gone = name not in BUILT_IN and name not in table["later"]
    return int(is_gone or any(_clue("before")(f"{name}.{key}") for key in properties))


@functools.cache
def _clue(key: str) -> Callable[[str], Any]:
    words = block_file("renamed")["clues"][key].split()
    plain, pattern = set(words), re.compile("|".join(translate(word) for word in words if "*" in word))
    return lambda text: text in plain or pattern.match(text)


def _rewritten(name: str, properties: Properties, rules: dict[str, Any]) -> tuple[str, Properties]:
    rule = rules.get(name, {})
    choices = {"": rule} if isinstance(rule, str) else rule
    template = next((new for condition, new in choices.items() if holds(condition, properties)), None)
    if template is None:
        return name, properties

    def word(match: re.Match[str]) -> str:
        value = properties.get(match[1], match[2])
        return block_file("renamed")["words"].get(value, value)

    name, changes = split_state(re.sub(r"\{(\w+):(\w*)\}", word, template))
    return name, properties | changes

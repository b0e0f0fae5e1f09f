"""What an experiment varies: seeds, and the values of a scene's keys."""

import copy
import json
import re
from collections.abc import Iterable, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

from ...app.scene import Scene, make_scene
from ...app.scene.loading import mob_folders
from ...ecs import InputError, unknown
from ...schema.toml import merged, normal_name, parse_toml, read_toml

MAX_RUNS = 100_000
MAX_TEXT = 10_000  # characters of one setting
_LABELS = ("name", "mob", "do", "use")  # the keys by which an entry of a list can be picked


def parse_seeds(text: str) -> list[int]:
    """Seeds from `1..200`, `7,42` or a mix of the two. Ends are included."""
    seeds: list[int] = []
    for part in text.split(","):
        if not (match := re.fullmatch(r"\s*(-?\d{1,19})\s*(?:(?:\.\.|-)\s*(-?\d{1,19})\s*)?", part)):
            raise InputError(f"--seeds: cannot read {part[:40]!r}; write 1..200, or 1,7,42")
        first, last = int(match[1]), int(match[2] or match[1])
        if not -(2**63) <= first <= last < 2**63:
            raise InputError(f"--seeds: {part.strip()} must count upward, and fit in 64 bits")
        if len(seeds) + last - first >= MAX_RUNS:
            raise InputError(f"--seeds: an experiment can have {MAX_RUNS:,} runs")
        seeds += range(first, last + 1)
    return seeds


def parse_settings(texts: Iterable[str]) -> dict[str, list[Any]]:
    """The values for each key, from texts such as `time=noon,midnight` and `terrain.size=[32,16,32],[64,16,64]`."""
    settings: dict[str, list[Any]] = {}
    for text in texts:
        key, _, values = map(str.strip, text.partition("="))
        if not (key and values) or len(text) > MAX_TEXT:
            raise InputError(f"--set {text[:60]}: write KEY=VALUE or KEY=A,B, in at most {MAX_TEXT:,} characters")
        if key in settings:
            raise InputError(f"--set {key} is given twice; list its values once, as {key}=A,B")
        settings[key] = [_value(part.strip(), key) for part in _split(values)]
    return settings


def _split(text: str) -> list[str]:
    """At the commas that are not inside brackets or quotes."""
    parts, depth = [""], 0
    for token in re.findall(r""""(?:[^"\\]|\\.)*"|'[^']*'|.""", text, re.DOTALL):
        depth += (token in ("[", "{", "(")) - (token in ("]", "}", ")"))
        if token == "," and depth <= 0:
            parts.append("")
        else:
            parts[-1] += token
    return parts


def _value(text: str, key: str) -> Any:
    """As TOML reads it, or else as a word that needs no quotes."""
    if not text:
        raise InputError(f'--set {key}: one of its values is missing; write "" for an empty text')
    spelt = text.lower() if text.lower() in ("true", "false") else re.sub(r"^(-?)\.(?=\d+$)", r"\g<1>0.", text)
    with suppress(InputError, TypeError, ValueError):
        [value] = parse_toml(f"value = {spelt}", key).values()
        json.dumps(value)  # A scene has no use for a date.
        return value
    return text


def vary(scene: Scene, choices: Mapping[str, Any], mobs: str | Path | None = None) -> Scene:
    """A scene that was read from a file, with other values for some of its keys."""
    if not choices:
        return scene
    path = Path(scene.source)
    tables = read_toml(path)
    try:
        for key, value in choices.items():
            _assign(tables, re.findall(r"[^.\[\]]+", key) or [key], value, scene)
        return make_scene(tables, scene.name, scene.source, mob_folders([path], mobs))
    except InputError as error:
        given = " ".join(f"--set {key}={as_text(value)}" for key, value in choices.items())
        raise InputError(f"with {given}:\n{error}") from None


def as_text(value: Any) -> str:
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)


def _assign(tables: dict[str, Any], parts: list[str], value: Any, scene: Scene) -> None:
    place: Any = tables
    inherited: Any = {}
    if parts[0] == "mobs" and len(parts) > 2 and isinstance(mobs := tables.setdefault("mobs", {}), dict):
        # Any mob can be changed, though the scene does not define it. A list replaces its parent's, so it is copied.
        definition = scene.library.definition(parts[1])
        name = next((name for name in mobs if normal_name(name) == definition.name), definition.name)
        place, parts = mobs.setdefault(name, {"extends": name}), parts[2:]
        for source in reversed(definition.lineage):
            inherited = merged(inherited, source.table)
    for index, part in enumerate(parts):
        if not isinstance(place, dict | list):
            raise InputError(f"{parts[index - 1]} holds a single value, so it has no {part!r}")
        slot = _entry(place, part, parts[index - 1]) if isinstance(place, list) else part
        inherited = inherited.get(part) if isinstance(inherited, dict) else None
        if index == len(parts) - 1:
            place[slot] = copy.deepcopy(value)  # pyright: ignore
        elif isinstance(place, dict):
            place = place.setdefault(slot, copy.deepcopy(inherited) if isinstance(inherited, list) else {})
        else:
            place = place[slot]  # pyright: ignore


def _entry(entries: list[Any], part: str, key: str) -> int:
    """By its number, from 0, or by what it is called, spawns or does."""
    if re.fullmatch(r"[0-9]{1,9}", part):
        if int(part) >= len(entries):
            raise InputError(f"{key} has {len(entries)} entries, which count from 0")
        return int(part)
    labels = [{normal_name(str(e[k])) for k in _LABELS if k in e} if isinstance(e, dict) else set() for e in entries]
    match [index for index, names in enumerate(labels) if normal_name(part) in names]:
        case [index]:
            return index
        case []:
            raise unknown(f"entry of {key}", part, set().union(*labels))
        case several:
            raise InputError(f"{len(several)} entries of {key} are {part!r}; pick one, as in {key}[{several[0]}]")

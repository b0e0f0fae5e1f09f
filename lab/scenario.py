"""The keys of a scenario's TOML, and checking one all the way through."""

from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any

from pydantic import Field

from ..app.scene import Scene, SceneTable, make_scene
from ..ecs.documents import Problems, Schema, merged, read_toml, validated
from ..mobs.schema import Table
from .checks import Check
from .events import Event, Spawn, read_event
from .stage import Cast

MAX_TICKS = 1_000_000
MAX_SEEDS = 1_000
MAX_EVENTS = 10_000
MAX_CHECKS = 256
MAX_VARIANTS = 256

_ADDED_TO = ("fill", "spawn", "event", "check")


class ScenarioTable(SceneTable):
    ticks: Annotated[int, Field(ge=1, le=MAX_TICKS)]
    seeds: Annotated[int, Field(ge=1, le=MAX_SEEDS)] = 1  # how many, counting up from `seed`
    event: Annotated[list[Table], Field(max_length=MAX_EVENTS)] = []
    check: Annotated[list[Check], Field(max_length=MAX_CHECKS)] = []
    variants: Annotated[Table, Field(max_length=0)] = {}  # taken out by now; a variant has none of its own


class _Variants(Schema):
    variants: Annotated[dict[str, Table], Field(max_length=MAX_VARIANTS)] = {}


# A file with any of these is a scenario, and not a scene or a mob.
OWN_KEYS = ScenarioTable.model_fields.keys() - SceneTable.model_fields.keys()


@dataclass(frozen=True)
class Scenario:
    """A scenario that has been checked: a whole file, or one variant of it."""

    name: str  # FOLDER/FILE, or FOLDER/FILE/VARIANT
    path: Path
    variant: str
    scene: Scene
    cast: Cast
    ticks: int
    seeds: range
    events: list[Event]
    checks: list[Check]


def load_scenarios(path: str | Path, mobs: str | Path | None = None) -> list[Scenario]:
    """One scenario for each variant of a file. It also sees the mobs in a `mobs` folder beside it."""
    path = Path(path)
    tables = read_toml(path)
    variants = validated(_Variants, {"variants": tables.pop("variants", {})}, str(path)).variants
    beside = path.parent / "mobs"
    folders = [beside] * beside.is_dir() + ([Path(mobs)] if mobs else [])
    return [
        _make_scenario(_varied(tables, changes), path, variant, folders)
        for variant, changes in (variants or {"": {}}).items()
    ]


def _varied(base: Table, changes: Table) -> Table:
    lists = [key for key in _ADDED_TO if isinstance(base.get(key), list) and isinstance(changes.get(key), list)]
    return merged(base, changes) | {key: base[key] + changes[key] for key in lists}


def _make_scenario(tables: dict[str, Any], path: Path, variant: str, folders: list[Path]) -> Scenario:
    name = "/".join(filter(None, (path.resolve().parent.name, path.stem, variant)))
    source = f"{path} (variant {variant})" if variant else str(path)
    table = validated(ScenarioTable, tables, source)
    scene = make_scene({key: tables[key] for key in tables if key not in OWN_KEYS}, path.stem, source, folders)
    cast, problems = Cast(scene), Problems(source)
    if not table.check:
        problems.add("check", "a scenario needs at least one [[check]]")
    read = [read_event(entry, problems, f"event[{index}]") for index, entry in enumerate(table.event)]
    events = {f"event[{index}]": event for index, event in enumerate(read) if event}
    for event in events.values():
        if isinstance(event, Spawn):
            cast.add(event)
    for key, event in events.items():
        event.check(cast, problems, key)
        if event.tick >= table.ticks:
            problems.add(f"{key}.tick", f"it must come before the run ends, at tick {table.ticks}")
    problems.raise_any()  # Checks may name what events spawn.
    for index, check in enumerate(table.check):
        check.check(cast, table.ticks, problems, f"check[{index}]")
    problems.raise_any()
    seeds = range(table.seed, table.seed + table.seeds)
    return Scenario(name, path, variant, scene, cast, table.ticks, seeds, list(events.values()), table.check)

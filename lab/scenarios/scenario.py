"""The keys of a scenario's TOML, and checking one all the way through."""

import os
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any

from pydantic import BeforeValidator, Field, ValidationInfo

from ...app.scene import Scene, SceneTable, make_scene
from ...app.scene.loading import mob_folders
from ...app.scene.plugin_keys import with_plugin_keys
from ...ecs import InputError, unknown
from ...mobs.definitions.mob_keys import Table
from ...schema.toml import Problems, Schema, merged, read_toml, validated
from .checks import Check
from .events import Event, SpawnEvent
from .jitter import MAX_JITTER
from .scenario_world import ScenarioScope
from .script import check_timing, read_event

MAX_TICKS = 1_000_000
MAX_SEEDS = 1_000
MAX_EVENTS = 10_000
MAX_CHECKS = 256
MAX_VARIANTS = 256
MAX_BASES = 16

_ADDED_TO = ("fill", "spawn", "event", "check")


Seed = Annotated[int, Field(ge=-(2**63), lt=2**63)]


def _counted(seeds: Any, info: ValidationInfo) -> Any:
    """A list of seeds, from one or from how many there are, counting up from `seed`."""
    if isinstance(seeds, list):
        return seeds
    if isinstance(seeds, bool) or not isinstance(seeds, int | float) or seeds not in range(1, MAX_SEEDS + 1):
        raise InputError(f"give a number from 1 to {MAX_SEEDS}, or a list of seeds")
    return [info.data.get("seed", 0) + number for number in range(int(seeds))]


class ScenarioTable(SceneTable):
    ticks: Annotated[int, Field(ge=1, le=MAX_TICKS)]
    seeds: Annotated[list[Seed], Field(min_length=1, max_length=MAX_SEEDS), BeforeValidator(_counted)] = []
    ends_early: bool = False  # as soon as every event has happened and every check is satisfied
    jitter: Annotated[float, Field(ge=0, le=MAX_JITTER)] = 0.0  # how far the seed may move each start, in blocks
    event: Annotated[list[Table], Field(max_length=MAX_EVENTS)] = []
    check: Annotated[list[Check], Field(max_length=MAX_CHECKS)] = []
    variants: Annotated[Table, Field(max_length=0)] = {}  # taken out by now; a variant has none of its own


class _Variants(Schema):
    extends: Annotated[str, Field(max_length=1024)] = ""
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
    scope: ScenarioScope
    ticks: int
    seeds: Sequence[int]
    events: list[Event]
    checks: list[Check]
    ends_early: bool
    files: list[Path]  # its own, and those that it extends
    jitter: float = 0.0


def load_scenarios(path: str | Path, mobs: str | Path | None = None) -> list[Scenario]:
    """Read and check a scenario's file, and return one scenario for each of its variants.

    Args:
        path: The file. It also sees the mobs in a `mobs` folder beside it.
        mobs: A further folder of mob definitions.

    Raises:
        InputError: It has mistakes. The message lists each with its key.
    """
    path = Path(path)
    tables, files = _read_with_bases(path)
    variants = validated(_Variants, {"variants": tables.pop("variants", {})}, str(path)).variants
    folders = mob_folders(reversed(files), mobs)
    return [
        _make_scenario(_varied(tables, changes), files, variant, folders)
        for variant, changes in (variants or {"": {}}).items()
    ]


def _read_with_bases(path: Path) -> tuple[Table, list[Path]]:
    """A file's keys, laid over those of the files that it extends, and all of those files."""
    tables, files = read_toml(path), [path]
    while name := validated(_Variants, {"extends": tables.pop("extends", "")}, str(files[-1])).extends:
        base = Path(os.path.normpath(files[-1].parent / f"{name.removesuffix('.toml')}.toml"))
        problems = Problems(str(files[-1]))
        if not base.is_file():
            problems.add("extends", unknown("file", name, [file.stem for file in base.parent.glob("*.toml")]))
        elif len(files) > MAX_BASES or any(base.samefile(file) for file in files):
            problems.add("extends", f"files extend each other in a ring, or more than {MAX_BASES} deep")
        problems.raise_any()
        tables, files = _varied(read_toml(base), tables), [*files, base]
    return tables, files


def _varied(base: Table, changes: Table) -> Table:
    lists = [key for key in _ADDED_TO if isinstance(base.get(key), list) and isinstance(changes.get(key), list)]
    return merged(base, changes) | {key: base[key] + changes[key] for key in lists}


def _make_scenario(tables: dict[str, Any], files: list[Path], variant: str, folders: list[Path]) -> Scenario:
    path = files[0]
    name = "/".join(filter(None, (path.resolve().parent.name, path.stem, variant)))
    source = f"{path} (variant {variant})" if variant else str(path)
    table = validated(with_plugin_keys(ScenarioTable), tables, source)
    scene = make_scene({key: tables[key] for key in tables if key not in OWN_KEYS}, path.stem, source, folders)
    scope, problems = ScenarioScope(scene), Problems(source)
    if not table.check:
        problems.add("check", "a scenario needs at least one [[check]]")
    if table.ends_early and not any(check.eventually for check in table.check):
        problems.add("ends_early", "it needs a check with `eventually`, or it would end at once")
    read = [read_event(entry, problems, f"event[{index}]") for index, entry in enumerate(table.event)]
    events = {f"event[{index}]": event for index, event in enumerate(read) if event}
    for event in events.values():
        if isinstance(event, SpawnEvent):
            scope.add(event)
    for key, event in events.items():
        event.check(scope, problems, key)
        check_timing(event, scope, problems, key)
        if event.tick + event.delay >= table.ticks:
            problems.add(f"{key}.tick", f"it must come before the run ends, at tick {table.ticks}")
    problems.raise_any()  # Checks may name what events spawn.
    for index, check in enumerate(table.check):
        check.check(scope, table.ticks, problems, f"check[{index}]")
    problems.raise_any()
    seeds, listed = list(dict.fromkeys(table.seeds)) or [table.seed], list(events.values())
    return Scenario(
        name,
        path,
        variant,
        scene,
        scope,
        table.ticks,
        seeds,
        listed,
        table.check,
        table.ends_early,
        files,
        table.jitter,
    )

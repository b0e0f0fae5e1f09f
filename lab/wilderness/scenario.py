"""The keys of a scenario in the wilderness."""

from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import Field

from ...app.scene import Scene, make_scene
from ...app.scene.loading import mob_folders
from ...ecs import unknown
from ...mobs import check_type
from ...mobs.definitions.mob_keys import Table
from ...schema.toml import Name, Normalised, Problems, Schema, merged, read_toml, validated
from ..scenarios.scenario import MAX_SEEDS, Seed
from .land import ORIGIN, SIZE
from .sites import SITES

KEY = "wilderness"
MINUTE = 1200  # ticks
MAX_MINUTES = 600
TARGET_HEALTH = 100

# A villager that is told where to go has no mind of its own, and leans into blows. Under full knockback a hunter that
# stands in its way beats it backward, once a second and for ever, and no route with a dead end could be walked.
_TARGETS: dict[str, Table] = {
    "guided": {
        "extends": "villager",
        "brain": {"when": "false", "core": []},
        "goals": [{"do": "float"}],
        "attributes": {"knockback_resistance": 0.6},
    },
    "roaming": {"extends": "villager"},
    "player": {"extends": "player"},
}


class Course(Schema):
    minutes: Annotated[int, Field(ge=1, le=MAX_MINUTES)]
    hunter: Name = "architect"
    target: Annotated[Literal["guided", "roaming", "player"], Normalised] = "guided"  # only the first is graded
    circuit: bool = True  # if false, the target keeps to the stretch that has its visits
    visits: list[Name] = []  # sites off the circuit
    shuts: list[Name] = []  # those of them that are shut behind the target
    changes: list[Name] = []  # sites on the circuit that change between target and hunter
    snowfall: bool = False
    may_break: Annotated[int, Field(ge=0)] | None = None  # by default 32, and 24 more for each minute


class OutingTable(Schema):
    about: str = ""
    seeds: Annotated[list[Seed], Field(min_length=1, max_length=MAX_SEEDS)]
    wilderness: Course
    mobs: dict[str, Table] = {}


@dataclass(frozen=True)
class Outing:
    """A scenario in the wilderness that has been checked. The seed makes its land, so it is not turned."""

    name: str
    path: Path
    scene: Scene
    seeds: list[int]
    course: Course
    variant: str = ""

    @property
    def files(self) -> list[Path]:
        return [self.path]

    @property
    def ticks(self) -> int:
        return self.course.minutes * MINUTE


def is_outing(tables: Table) -> bool:
    return KEY in tables


def load_outing(path: str | Path, mobs: str | Path | None = None) -> Outing:
    """As `load_scenarios`, for a file with a `[wilderness]` table. `Pursuit` runs the result."""
    path = Path(path)
    table, problems = validated(OutingTable, read_toml(path), str(path)), Problems(str(path), KEY)
    course = table.wilderness
    choices = {
        "visits": [name for name, site in SITES.items() if not site.change],
        "shuts": [name for name in course.visits if name in SITES and SITES[name].station],
        "changes": [name for name, site in SITES.items() if site.change],
    }
    for key, known in choices.items():
        for name in set(getattr(course, key)).difference(known):
            problems.add(key, unknown("site", name, known))
    if not course.circuit and (course.changes or not course.visits):
        problems.add("circuit", "without the circuit there must be `visits`, and there can be no `changes`")
    quarry = merged(_TARGETS[course.target], {"attributes": {"health": TARGET_HEALTH}})
    tables: dict[str, Any] = {
        "about": table.about,
        "time_rate": 0,
        "weather": "snow" if course.snowfall else "clear",
        "snow_depth": 3,
        "terrain": {"kind": "void", "origin": list(ORIGIN), "size": list(SIZE)},
        "mobs": merged({"quarry": quarry}, table.mobs),
    }
    scene = make_scene(tables, path.stem, str(path), mob_folders([path], mobs))
    with problems.at("hunter"):
        if not check_type(scene.library, course.hunter).definition.is_mob:
            problems.add("hunter", f"{course.hunter} is a thing, and cannot hunt")
    problems.raise_any()
    return Outing(f"{path.resolve().parent.name}/{path.stem}", path, scene, list(dict.fromkeys(table.seeds)), course)

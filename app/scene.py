"""The keys of a scene's TOML, and finding and checking one."""

from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any, Literal, TypeAlias

from pydantic import BeforeValidator, Field

from ..components import TIMES
from ..components.body import MAX_SPEED
from ..ecs import InputError, unknown
from ..ecs.documents import DATA, Name, Normalised, Problems, Schema, normal_name, read_toml, validated
from ..mobs import Library, check_type
from ..mobs.schema import Table
from ..mobs.spawner import MAX_ENTITIES
from ..terrain import MAX_COORDINATE, Terrain, TerrainPlan, parse_state
from ..terrain.editing import checked_cell
from ..terrain.generation import Triple
from .spawning import check_place, spawn_fields


def _vector(limit: float) -> Any:
    return Annotated[list[Annotated[float, Field(ge=-limit, le=limit)]], Field(min_length=3, max_length=3)]


def time_of_day(time: Any) -> Any:
    """A tick of the day, from one or from a name such as "dusk"."""
    if isinstance(time, str) and normal_name(time) not in TIMES:
        raise unknown("time", time, TIMES)
    return TIMES[normal_name(time)] if isinstance(time, str) else time


Point: TypeAlias = _vector(MAX_COORDINATE)  # pyright: ignore[reportInvalidTypeForm]
Motion: TypeAlias = _vector(MAX_SPEED)  # pyright: ignore[reportInvalidTypeForm]


class Fill(Schema):
    start: Triple = Field(alias="from")
    end: Triple | None = Field(None, alias="to")  # included; by default, the same cell
    block: str


class Placement(Schema):
    """One `[[spawn]]`."""

    mob: Name
    name: Annotated[str, Field(max_length=256)] = ""
    at: Point | None = None  # without it, they are scattered over the surface,
    start: Triple | None = Field(None, alias="from")  # or over the floor of this box
    end: Triple | None = Field(None, alias="to")
    count: Annotated[int, Field(ge=0, le=MAX_ENTITIES)] = 1
    velocity: Motion | None = None
    yaw: Annotated[float, Field(ge=-1e6, le=1e6)] | None = None
    on_ground: bool | None = None
    baby: bool = False
    owner: str = ""  # the name of an entity that was spawned earlier
    team: Name = ""
    effects: dict[Name, Annotated[int, Field(ge=1, le=255)]] = {}
    equipment: dict[str, Name] = {}
    item: Name = ""  # of an item or an item frame
    block: str = ""  # of a falling block
    components: dict[str, Table] = {}
    passengers: list[Annotated["Placement", BeforeValidator(lambda p: {"mob": p} if isinstance(p, str) else p)]] = []


class Camera(Schema):
    at: Point
    look_at: Point


class SceneTable(Schema):
    about: str = ""
    seed: Annotated[int, Field(ge=-(2**63), lt=2**63)] = 0
    time: Annotated[float, BeforeValidator(time_of_day), Field(ge=-1e12, le=1e12)] = TIMES["noon"]
    time_rate: Annotated[float, Field(ge=0, le=24_000)] = 1.0  # 0 stops the sun
    weather: Annotated[Literal["clear", "rain", "thunder", "snow"], Normalised] = "clear"
    difficulty: Annotated[Literal["peaceful", "easy", "normal", "hard"], Normalised] = "normal"
    max_cramming: Annotated[int, Field(ge=0, le=1000)] = 24
    grass_regrowth: Annotated[int, Field(ge=0, le=10**9)] = 0  # the mean ticks for which dirt stays bare; 0 for ever
    snow_depth: Annotated[int, Field(ge=1, le=8)] = 1  # the most layers that snowfall leaves
    nightmares: list[Name] = []  # monsters that come for a sleeper whose bed they can reach, as in Beta 1.7.3
    camera: Camera | None = None
    terrain: TerrainPlan = TerrainPlan()
    fill: list[Fill] = []
    mobs: dict[str, Table] = {}
    spawn: list[Placement] = []


@dataclass(frozen=True)
class Scene:
    """A scene that has been checked, with every type of entity that it can see."""

    name: str
    source: str
    table: SceneTable
    library: Library


def built_in_scenes() -> dict[str, Path]:
    return {path.stem: path for path in sorted((DATA / "scenes").glob("*.toml"))}


def load_scene(scene: str | Path, mobs: str | Path | None = None) -> Scene:
    """A built-in scene by name, or a file. A file also sees the mobs in a `mobs` folder beside it."""
    path, built_in = Path(scene), built_in_scenes()
    if isinstance(scene, str) and normal_name(scene) in built_in and not path.is_file():
        path = built_in[normal_name(scene)]
    elif not path.suffix and not path.is_file():
        raise unknown("scene", str(scene), [*built_in, *(file.name for file in path.parent.glob("*.toml"))])
    beside = path.parent / "mobs"
    folders = [beside] * beside.is_dir() + ([Path(mobs)] if mobs else [])
    return make_scene(read_toml(path), path.stem, str(path), folders)


def make_scene(tables: dict[str, Any], name: str, source: str, folders: list[Path]) -> Scene:
    """Check a scene's tables all the way through, and report everything that is wrong with them."""
    table, library = validated(SceneTable, tables, source), Library()
    for folder in folders:
        library.add_folder(folder)
    for mob, definition in table.mobs.items():
        library.add(mob, definition, source, f"mobs.{mob}")
    problems, terrain = Problems(source), Terrain(table.terrain.corner, table.terrain.size)
    for mob in table.mobs:
        with problems.at(f"mobs.{mob}"):
            check_type(library, mob)
    for mob in table.nightmares:
        with problems.at("nightmares"):
            if not check_type(library, mob).definition.is_mob:
                raise InputError(f"{mob} is a thing, and cannot walk to a bed")
    for index, fill in enumerate(table.fill):
        with problems.at(f"fill[{index}].block"):
            parse_state(fill.block)
        check_corners(fill, terrain, problems, f"fill[{index}]")
    names: set[str] = set()
    for index, placement in enumerate(table.spawn):
        check_placement(placement, library, terrain, names, problems, f"spawn[{index}]")
    if sum(placement.count for placement in table.spawn) > MAX_ENTITIES:
        problems.add("spawn", f"a world can hold {MAX_ENTITIES:,} entities")
    problems.raise_any()
    return Scene(name, source, table, library)


def check_corners(box: Fill | Placement, terrain: Terrain, problems: Problems, key: str) -> None:
    for name, corner in (("from", box.start), ("to", box.end)):
        with problems.at(f"{key}.{name}"):
            checked_cell(terrain, corner or terrain.origin)


def check_placement(
    placement: Placement, library: Library, terrain: Terrain, names: set[str], problems: Problems, key: str
) -> None:
    with problems.at(f"{key}.mob"):
        spawn_fields(placement, check_type(library, placement.mob), terrain, problems, key)
    with problems.at(f"{key}.at"):
        check_place(terrain, placement.at or terrain.origin)
    check_corners(placement, terrain, problems, key)
    if (placement.start is None) != (placement.end is None) or (placement.at and placement.start):
        problems.add(key, "give either `at`, or both `from` and `to`, or none of them")
    if placement.name and (placement.name in names or placement.count != 1):
        problems.add(f"{key}.name", f"only one entity can be called {placement.name!r}")
    names.add(placement.name)
    for index, passenger in enumerate(placement.passengers):
        if placement.count > 1 and (passenger.name or passenger.count != 1):
            problems.add(f"{key}.passengers[{index}]", "passengers of many vehicles can have no `name` or `count`")
        check_placement(passenger, library, terrain, names, problems, f"{key}.passengers[{index}]")

"""The keys of a scene's TOML, and finding and checking one."""

import functools
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any, Literal, TypeAlias

from pydantic import BeforeValidator, Field, model_validator

from ..components import TIMES
from ..components.body import MAX_SPEED
from ..ecs import InputError, unknown
from ..ecs.documents import DATA, Name, Normalised, Problems, Schema, normal_name, read_toml
from ..mobs import Library, check_type
from ..mobs.schema import Table
from ..mobs.spawner import MAX_ENTITIES
from ..systems.linker import Linker
from ..terrain import MAX_COORDINATE, Terrain, TerrainPlan
from ..terrain.editing import checked_cell
from ..terrain.importers import SUFFIXES, is_build
from ..terrain.plan import Triple
from .builds import framing, read_terrain
from .paddock import is_mob_file, library_around, paddock_tables
from .plugins import installed_plugins
from .spawning import check_place, spawn_fields

MAX_REGIONS = 63  # a bit each
MAX_SPAWNERS = 1024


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
    end: Triple | None = Field(default=None, alias="to")  # included; by default, the same cell
    block: str


class Placement(Schema):
    """One `[[spawn]]`."""

    mob: Name
    name: Annotated[str, Field(max_length=256)] = ""
    at: Point | None = None  # without it, they are scattered over the surface,
    start: Triple | None = Field(default=None, alias="from")  # or over the floor of this box
    end: Triple | None = Field(default=None, alias="to")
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


class Region(Schema):
    """One `[[region]]`: a box that counts the mobs that enter it."""

    name: Annotated[str, Field(min_length=1, max_length=256)]
    start: Triple = Field(alias="from")
    end: Triple = Field(alias="to")  # included
    of: list[Name] = ["mob"]  # the types and tags that count


class SpawnerTable(Schema):
    """One `[[spawner]]`."""

    mob: Name
    region: str = ""  # the name of one; without it, `from` and `to`, or else the whole terrain
    start: Triple | None = Field(default=None, alias="from")
    end: Triple | None = Field(default=None, alias="to")
    rate: Annotated[float, Field(ge=0, le=10_000)] = 1.0  # mobs a second, at most
    cap: Annotated[int, Field(ge=0, le=MAX_ENTITIES)] = 20  # of its own mobs at once
    when: str = ""  # a condition, asked of the mob as if it stood in the place
    keep_away: Annotated[float, Field(ge=0)] = 0  # from every player, in blocks
    despawn: Annotated[float, Field(gt=0)] | None = None  # its mobs go when they are this far from every player
    baby: bool = False
    team: Name = ""
    equipment: dict[str, Name] = {}
    components: dict[str, Table] = {}

    @model_validator(mode="before")
    @classmethod
    def _box_in_place(cls, table: Any) -> Any:
        """`region = { from = ..., to = ... }` means the same as those two keys."""
        boxed = isinstance(table, dict) and isinstance(table.get("region"), dict)
        return table | {"region": ""} | table["region"] if boxed else table

    @functools.cached_property
    def placement(self) -> Placement:
        return Placement(**self.model_dump(include={"mob", "baby", "team", "equipment", "components"}))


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
    blocks: dict[str, Table] = {}  # new kinds; and likewise the next three
    items: dict[str, Table] = {}
    sensors: dict[str, Table] = {}
    models: dict[str, Table] = {}
    spawn: list[Placement] = []
    spawner: Annotated[list[SpawnerTable], Field(max_length=MAX_SPAWNERS)] = []
    region: Annotated[list[Region], Field(max_length=MAX_REGIONS)] = []


@dataclass(frozen=True)
class Scene:
    """A scene that has been checked, with every type of entity that it can see."""

    name: str
    source: str
    table: SceneTable
    library: Library


def built_in_scenes() -> dict[str, Path]:
    return {path.stem: path for path in sorted((DATA / "scenes").glob("*.toml"))}


def load_scene(scene: str | Path, mobs: str | Path | None = None, build: dict[str, Any] | None = None) -> Scene:
    """A built-in scene by name, a scene's file, or a build. A file also sees the mobs in a `mobs` folder beside it.

    A mob's own file gives a paddock. `build` has keys of `[terrain]`, such as `pad`, for a build.
    """
    path, built_in = Path(scene), built_in_scenes()
    if isinstance(scene, str) and normal_name(scene) in built_in and not path.is_file():
        path = built_in[normal_name(scene)]
    elif not path.suffix and not path.is_file() and not is_build(path):
        raise unknown("scene", str(scene), [*built_in, *(file.name for file in path.parent.glob("*.toml"))])
    beside = path.parent / "mobs"
    folders = [beside] * beside.is_dir() + ([Path(mobs)] if mobs else [])
    if is_build(path):
        return make_scene({"terrain": {"file": str(path.absolute()), **(build or {})}}, path.stem, str(path), folders)
    if build:
        raise InputError(f"{path}: a pad or a box goes with a build ({', '.join(SUFFIXES)}); in a scene, use [terrain]")
    if is_mob_file(tables := read_toml(path)):
        installed_plugins()
        library = library_around(path, mobs)
        return make_scene(paddock_tables(library, path.stem), path.stem, str(path), [], library)
    return make_scene(tables, path.stem, str(path), folders)


def make_scene(
    tables: dict[str, Any], name: str, source: str, folders: list[Path], library: Library | None = None
) -> Scene:
    """Check a scene's tables all the way through, and report everything that is wrong with them."""
    installed_plugins()  # It may name what they declare.
    problems = Problems(source)
    if not (table := problems.salvage(SceneTable, tables)) or problems.concern("terrain"):
        raise problems.error()
    if library is None:
        library = Library()
        for folder in folders:
            library.add_folder(folder)
        library.add_tables(tables, source)
    problems.including(library.faults)
    plan = None
    with problems.at(""):
        plan = table.terrain = read_terrain(table.terrain, source, library.blocks)
    if plan is None:
        raise problems.error()
    if not table.camera and (camera := framing(plan, library.blocks)):
        table.camera = Camera(**camera)
    terrain = Terrain(plan.corner, plan.size, plan.catalogue(library.blocks))
    for mob in table.mobs:
        with problems.at(f"mobs.{mob}"):
            check_type(library, mob)
    for mob in table.nightmares:
        with problems.at("nightmares"):
            if not check_type(library, mob).definition.is_mob:
                raise InputError(f"{mob} is a thing, and cannot walk to a bed")
    for index, fill in enumerate(table.fill):
        with problems.at(f"fill[{index}].block"):
            terrain.palette.catalogue.parse_state(fill.block)
        check_corners(fill, terrain, problems, f"fill[{index}]")
    names: set[str] = set()
    for index, placement in enumerate(table.spawn):
        check_placement(placement, library, terrain, names, problems, f"spawn[{index}]")
    _check_regions(table, library, terrain, problems)
    if sum(placement.count for placement in table.spawn) > MAX_ENTITIES:
        problems.add("spawn", f"a world can hold {MAX_ENTITIES:,} entities")
    problems.raise_any()
    return Scene(name, source, table, library)


def _check_regions(table: SceneTable, library: Library, terrain: Terrain, problems: Problems) -> None:
    linker, names = Linker(terrain.palette, library), [region.name for region in table.region]
    for index, region in enumerate(table.region):
        check_corners(region, terrain, problems, f"region[{index}]")
        with problems.at(f"region[{index}].of"):
            linker.kinds(region.of)
        if region.name in names[:index]:
            problems.add(f"region[{index}].name", f"only one region can be called {region.name!r}")
    for index, entry in enumerate(table.spawner):
        key = f"spawner[{index}]"
        check_placement(entry.placement, library, terrain, set(), problems, key)
        check_corners(entry, terrain, problems, key)
        with problems.at(f"{key}.when"):
            linker.condition(entry.when)
        if entry.region and entry.region not in names:
            problems.add(f"{key}.region", unknown("region", entry.region, names))
        if (entry.start is None) != (entry.end is None) or (entry.region and entry.start):
            problems.add(key, "give either `region`, or both `from` and `to`, or none of them")


def check_corners(
    box: Fill | Placement | Region | SpawnerTable, terrain: Terrain, problems: Problems, key: str
) -> None:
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

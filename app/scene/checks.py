"""What is wrong with a scene that its keys alone do not show: unknown names, and places outside its terrain."""

from ...ecs import unknown
from ...mobs import Library, check_type
from ...mobs.spawner import MAX_ENTITIES
from ...mobs.spawning.fields import spawn_fields
from ...mobs.spawning.keys import Placement, SpawnerTable
from ...schema.toml import Problems
from ...systems.linker import Linker
from ...systems.regions import Region
from ...terrain import Terrain
from ...terrain.editing import checked_cell
from ...terrain.positions import check_place
from .keys import Fill, SceneTable
from .plugin_keys import check_plugin_keys


def check_contents(table: SceneTable, library: Library, problems: Problems) -> None:
    plan = table.terrain
    terrain = Terrain(plan.corner, plan.size, plan.catalogue(library.blocks))
    for mob in table.mobs:
        with problems.at(f"mobs.{mob}"):
            check_type(library, mob)
    check_plugin_keys(table, library, problems)
    for index, fill in enumerate(table.fill):
        check_fill(fill, terrain, problems, f"fill[{index}]")
    names: set[str] = set()
    for index, placement in enumerate(table.spawn):
        check_placement(placement, library, terrain, names, problems, f"spawn[{index}]")
    _check_regions(table, library, terrain, problems)
    if sum(placement.count for placement in table.spawn) > MAX_ENTITIES:
        problems.add("spawn", f"a world can hold {MAX_ENTITIES:,} entities")


def _check_regions(table: SceneTable, library: Library, terrain: Terrain, problems: Problems) -> None:
    linker, names = Linker(terrain.palette, library), [region.name for region in table.region]
    for index, region in enumerate(table.region):
        _check_corners(region, terrain, problems, f"region[{index}]")
        with problems.at(f"region[{index}].of"):
            linker.kinds(region.of)
        if region.name in names[:index]:
            problems.add(f"region[{index}].name", f"only one region can be called {region.name!r}")
    for index, entry in enumerate(table.spawner):
        key = f"spawner[{index}]"
        check_placement(entry.placement, library, terrain, set(), problems, key)
        _check_corners(entry, terrain, problems, key)
        with problems.at(f"{key}.when"):
            linker.condition(entry.when)
        if entry.region and entry.region not in names:
            problems.add(f"{key}.region", unknown("region", entry.region, names))
        if (entry.start is None) != (entry.end is None) or (entry.region and entry.start):
            problems.add(key, "give either `region`, or both `from` and `to`, or none of them")


def check_fill(fill: Fill, terrain: Terrain, problems: Problems, key: str) -> None:
    with problems.at(f"{key}.block"):
        terrain.palette.catalogue.parse_state(fill.block)
    _check_corners(fill, terrain, problems, key)


def _check_corners(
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
    _check_corners(placement, terrain, problems, key)
    if (placement.start is None) != (placement.end is None) or (placement.at and placement.start):
        problems.add(key, "give either `at`, or both `from` and `to`, or none of them")
    if placement.name and (placement.name in names or placement.count != 1):
        problems.add(f"{key}.name", f"only one entity can be called {placement.name!r}")
    names.add(placement.name)
    for index, passenger in enumerate(placement.passengers):
        if placement.count > 1 and (passenger.name or passenger.count != 1):
            problems.add(f"{key}.passengers[{index}]", "passengers of many vehicles can have no `name` or `count`")
        check_placement(passenger, library, terrain, names, problems, f"{key}.passengers[{index}]")

"""A mob's own file as a scene: it stands in a fenced field, with a player."""

from collections.abc import Collection
from pathlib import Path
from typing import Any

from .. import components as c
from ..ecs import InputError
from ..ecs.documents import read_toml
from ..mobs import Library, check_type
from ..mobs.schema import MobTable, Table
from ..mobs.sources import SORTS

FENCE = 10  # how far it stands from the middle
_SCENE_KEYS = {
    "seed",
    "time",
    "weather",
    "difficulty",
    "camera",
    "terrain",
    "fill",
    "mobs",
    "spawn",
    "ticks",
    "check",
    "models",
    "spawner",
    "event",
    "wilderness",
    "region",
}
_MOB_KEYS = MobTable.model_fields.keys() - {"about", "blocks", "items", "sensors"}


def _leaning(tables: Table) -> int:
    """How many more of a mob's keys a file has than of a scene's."""
    return len(tables.keys() & _MOB_KEYS) + isinstance(tables.get("sensors"), list) - len(tables.keys() & _SCENE_KEYS)


def is_mob_file(tables: Table) -> bool:
    return _leaning(tables) > 0


def is_scene_file(tables: Table) -> bool:
    return _leaning(tables) < 0


def library_around(path: Path, mobs: str | Path | None = None) -> Library:
    """A mob may extend, hunt or summon those beside it."""
    library = Library()
    if mobs:
        library.add_folder(Path(mobs))
    for folder in filter(Path.is_dir, (path.parent / "mobs", path.parent)):
        add_neighbours(library, folder, path)
    library.add_file(path)
    return library


def add_neighbours(library: Library, folder: Path, path: Path, sorts: Collection[str] = SORTS) -> None:
    """Add what else is in a folder, which may hold anything. A file that cannot be read has its own turn."""
    for other, sort in library.files_in(folder):
        try:
            if sort in sorts and other.resolve() != path.resolve() and not is_scene_file(read_toml(other)):
                library.add_file(other, sort)
        except InputError:
            continue


def paddock_tables(library: Library, name: str) -> Table:
    """The mob is named after its type. A swimmer gets a pond, and one that the sun would burn gets the night."""
    library.check_additions()
    kind = check_type(library, name)
    name, prefab = kind.definition.name, kind.prefab
    mode = prefab[c.Navigator]["mode"][0] if c.Navigator in prefab else c.Mode.WALK
    edge, size = FENCE, float(max(prefab[c.BoundingBox]["width"][0], prefab[c.BoundingBox]["height"][0]))
    corners = [(-edge, -edge), (edge, -edge), (edge, edge), (-edge, edge)]
    fills = [
        _fill((x0, 0, z0), (x1, 0, z1), "oak_fence")
        for (x0, z0), (x1, z1) in zip(corners, corners[1:] + corners[:1], strict=True)
    ]
    if in_pond := mode in (c.Mode.SWIM, c.Mode.AMPHIBIOUS):
        fills.append(_fill((-8, -4, -8), (1, -1, 1), "water"))
    if at_night := c.Sunburn in prefab:
        lamps = range(-edge, edge + 1, 5)
        fills += [
            _fill((x, -1, z), (x, -1, z), "glowstone") for x in lamps for z in lamps if not in_pond or max(x, z) > 1
        ]
    player = {
        "mob": "player",
        "name": "visitor" if name == "player" else "player",
        "at": [4.5, 0, -0.5],
        "yaw": 90,
        "equipment": {"main_hand": next(iter(kind.definition.table.food), "")},
        "components": {"Health": {"points": 200, "maximum": 200}, "Recovery": {"points": 0.5}},
    }
    mob = {"mob": name, "name": name, "at": [-2.5, -2 if in_pond else 0, -0.5], "yaw": -45}
    return {
        "about": f"{name} in a paddock, with a player.",
        "time": "midnight" if at_night else "day",
        "time_rate": 0,
        "camera": {"at": [1, 4 + size, 8 + size], "look_at": [1, 0.5, -1]},
        "terrain": {"kind": "flat", "origin": [-24, -8, -24], "size": [48, 40, 48]},
        "fill": fills,
        "spawn": [mob, player],
    }


def _fill(start: tuple[int, ...], end: tuple[int, ...], block: str) -> dict[str, Any]:
    return {"from": list(start), "to": list(end), "block": block}

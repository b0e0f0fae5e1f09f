"""A mob's own file as a scene: it stands in a fenced field, with a player."""

from typing import Any

from ... import components as c
from ...mobs import Library, check_type
from ...mobs.definitions.mob_keys import Table

FENCE = 10  # how far it stands from the middle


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

"""What the keys of a `[[spawn]]` mean: the fields that they set, and where the entities go."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ... import components as c
from ...ecs import InputError, symbol, unknown
from ...schema.toml import Problems
from ...systems.combat.effects import effect_symbol
from ...systems.rules import SLOTS
from ...systems.spawning.floors import settle
from ...terrain import Terrain
from ..linking.prefab import component_fields, component_named
from ..spawner import LinkedType
from .keys import Placement

RESTING_FALL = -0.08 * float(np.float32(0.98))
_ROUNDS = 40


def spawn_fields(
    placement: Placement, kind: LinkedType, terrain: Terrain, problems: Problems, key: str
) -> dict[type, dict[str, Any]]:
    """The fields in which these entities differ from their type. Whatever is wrong is added to `problems`."""
    fields: dict[type, dict[str, Any]] = {}

    def table(cls: type) -> dict[str, Any]:
        if cls not in kind.prefab:
            raise InputError(f"{kind.definition.name} has no {cls.__name__}")
        return fields.setdefault(cls, {})

    if placement.on_ground or (placement.on_ground is None and not placement.at and kind.definition.is_mob):
        table(c.Contact)["on_ground"] = True
        table(c.Velocity)["y"] = RESTING_FALL * kind.definition.is_mob
    if placement.velocity:
        table(c.Velocity).update(zip("xyz", placement.velocity, strict=True))
    if placement.yaw is not None:
        table(c.Rotation).update(yaw=placement.yaw, head_yaw=placement.yaw)
    for given in ("baby", "owner", "team"):
        if getattr(placement, given) and not kind.definition.is_mob:
            problems.add(f"{key}.{given}", f"this is for mobs, and {kind.definition.name} is a thing")
    if placement.baby:
        fields[c.Age] = {"ticks_to_adult": kind.childhood}
    if placement.team:
        fields[c.Allegiance] = {"team": symbol(placement.team)}
    for slot, item in placement.equipment.items():
        with problems.at(f"{key}.equipment.{slot}"):
            if slot not in SLOTS:
                raise unknown("key", slot, SLOTS)
            table(c.Equipment)[slot] = kind.definition.library.items.symbol(item)
    for effect in placement.effects:
        with problems.at(f"{key}.effects.{effect}"):
            effect_symbol(effect)
            table(c.Attributes)
    if placement.item:
        with problems.at(f"{key}.item"):
            table(c.ItemStack)["item"] = kind.definition.library.items.symbol(placement.item)
    if placement.block or c.FallingBlock in kind.prefab:
        with problems.at(f"{key}.block"):
            table(c.FallingBlock)["state"] = terrain.palette.number(placement.block or "sand")
    seats = kind.prefab[c.Vehicle]["seats"][0] if c.Vehicle in kind.prefab else 1
    if sum(passenger.count for passenger in placement.passengers) > seats and "Vehicle" not in placement.components:
        problems.add(f"{key}.passengers", f"{kind.definition.name} has room for {seats}")
    for name, given in placement.components.items():
        with problems.at(f"{key}.components.{name}"):
            cls = component_named(name)
            fields.setdefault(cls, {}).update(component_fields(cls, given, f"{key}.components.{name}", problems))
    return {cls: values for cls, values in fields.items() if values or cls not in kind.prefab}


def spawning_box(terrain: Terrain, start: Sequence[int] | None, end: Sequence[int] | None) -> tuple[Any, Any]:
    """The lowest cell of a box, and the one past its highest. By default it is the terrain and the layer on top."""
    corners = [start or terrain.origin, end or (terrain.x1 - 1, terrain.y1, terrain.z1 - 1)]
    return np.min(corners, axis=0), np.max(corners, axis=0) + 1


def is_swimmer(kind: LinkedType) -> bool:
    return c.Navigator in kind.prefab and kind.prefab[c.Navigator]["mode"][0] == c.Mode.SWIM


def scatter(terrain: Terrain, kind: LinkedType, placement: Placement, random: np.random.Generator) -> NDArray[Any]:
    """Random places where a body fits, on the ground or, for a swimmer, in water. Near ones come together."""
    low, high = spawning_box(terrain, placement.start, placement.end)
    box, swims = kind.prefab[c.BoundingBox][0], is_swimmer(kind)
    places = np.zeros((0, 3))
    for _ in range(_ROUNDS):
        tries = random.uniform(low, high, (max(placement.count, 64), 3))
        settle(terrain, tries, box["width"], box["height"], low[1], high[1], swims)
        places = np.concatenate([places, tries[~np.isnan(tries[:, 1])]])[: placement.count]
        if len(places) == placement.count:
            # Neighbours in the world are then neighbours in memory.
            return places[np.lexsort((places[:, 0], places[:, 2] // 4, places[:, 0] // 16))]
    raise InputError(f"found too little {'water' if swims else 'dry ground'} to scatter {placement.mob} on; give `at`")

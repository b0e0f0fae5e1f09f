"""Making entities, hurting them, and editing their components."""

import math
from typing import Any

from ... import components as c
from ...components.body import MAX_SPEED
from ...ecs import Identity, InputError, World, layout_of, unknown
from ...mobs.linking.prefab import component_named
from ...mobs.spawning.keys import Placement
from ...mobs.spawning.placing import dose, place
from ...schema.toml import Problems, normal_name, validated
from ...systems.api.body import Body
from ...systems.api.mob import Mob
from ...systems.combat.damage import deal_damage
from ...systems.combat.melee import hurt_by, strike
from ...systems.rules import cause_symbol
from ...terrain import MAX_COORDINATE
from ...terrain.positions import point
from ..engine import Engine, require


def spawn(engine: Engine, mob: str, count: int, /, external: bool = False, **keys: Any) -> list[int]:
    if external:
        keys["components"] = {**keys.get("components", {}), "External": {}}
    for key, what, limit in (("at", "a position", MAX_COORDINATE), ("velocity", "a velocity", MAX_SPEED)):
        if keys.get(key) is not None:
            keys[key] = list(point(keys[key], what, limit))
    if "count" in keys:
        raise InputError("spawn makes one entity; for several, use spawn_many(mob, count)")
    placement = validated(Placement, {"mob": mob, "count": count, **keys}, "")
    return place(engine.spawner, engine.schedule, placement, Problems(""))


def hurt(engine: Engine, entity: int, amount: float, by: int | None, cause: str) -> None:
    if not 0 <= amount < math.inf:
        raise InputError(f"damage must be a finite number, 0 or more, not {amount!r}")
    attacker = 0 if by is None else engine.world.get(by, Identity).id
    hurt_by(engine.view(Body, entity), amount, cause_symbol(cause), attacker)
    engine.schedule.run(deal_damage)


def attack(engine: Engine, attacker: int, target: int) -> None:
    strike(engine.view(Mob, attacker), engine.view(Body, target))
    engine.schedule.run(deal_damage)


def give_effect(engine: Engine, entity: int, effect: str, level: int, ticks: int) -> None:
    if not 0 <= level <= 255:
        raise InputError(f"a level is from 0 to 255, not {level}")
    require(engine.world, Mob, entity)
    dose(engine.schedule, [entity], effect, level, ticks)
    engine.schedule.run(deal_damage)


def set_fields(world: World, entity: int, component: str | type, /, **fields: Any) -> None:
    cls = component_named(component)
    layout, row = layout_of(cls), world.row(entity)
    for name in fields:
        if name not in layout.fields or not layout.fields[name].is_scalar:
            raise unknown(f"field of {cls.__name__}", name, [n for n, f in layout.fields.items() if f.is_scalar])
    stored = {name: layout.fields[name].encode(value) for name, value in fields.items()}
    if not world.has(entity, cls):
        world.storage.write(layout, [row], layout.blank)
    for name, value in stored.items():
        world.storage.column(cls)[row][name] = value


def equip(engine: Engine, entity: int, slot: str, item: str) -> None:
    require(engine.world, Mob, entity)
    set_fields(engine.world, entity, "Equipment", **{normal_name(slot): engine.library.items.symbol(normal_name(item))})


def set_game_mode(world: World, player: int, mode: str) -> None:
    world.row(player)
    if not world.has(player, c.Player):
        raise InputError(f"entity {player} is not a player")
    set_fields(world, player, "Player", game_mode=mode)

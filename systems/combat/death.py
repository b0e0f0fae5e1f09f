"""Recovering from a hit, and not recovering."""

from ...components import Attributes, Died, External, Health, LastHurt
from ...ecs import NOBODY, Column, Phase, Rows, kernel, request, symbol, system, unit
from ...terrain import Vec
from ..api.base_body import BaseBody
from .damage import deal_damage

CORPSE_TICKS = 20
ITEM = symbol("item")


@request
class Remains:
    """Drop the loot of an entity that has just died."""

    entity: int = NOBODY


@system(Phase.LIFE, after=deal_damage, threads=True)
def die(rows: Rows, bodies: Column[BaseBody], health: Column[Health]) -> None:
    """Run down hurt cooldowns. What has no health left drops its things; a mob then lies for a second."""
    for row in rows:
        state = health[row]
        if state.hurt_ticks > 0:
            state.hurt_ticks -= 1
        if state.points > 0:
            state.dead_ticks = 0
            continue
        body = bodies[row]
        if state.dead_ticks == 0:
            news, last = body.emit(Died), body.get(LastHurt)
            news.entity, news.kind, news.by, news.cause = body.id, body.kind.name, last.by, last.cause
        if body.has(External):
            state.dead_ticks = min(state.dead_ticks + 1, CORPSE_TICKS)  # Its game removes it, or brings it back.
            continue
        if state.dead_ticks == 0:
            body.emit(Remains).entity = body.id
        state.dead_ticks += 1
        if state.dead_ticks >= CORPSE_TICKS or not body.has(Attributes):
            body.remove()


@kernel
def drop_item(world: BaseBody, at: Vec, item: int, count: int, luck: int) -> None:
    """Toss items into the world, in a direction that `luck` decides."""
    if item and count > 0:
        spawn = world.spawn(ITEM, at)
        spawn.item, spawn.count, spawn.velocity_y = item, count, 0.2
        spawn.velocity_x, spawn.velocity_z = unit(luck, 2) * 0.2 - 0.1, unit(luck, 3) * 0.2 - 0.1

"""Recovering from a hit, and not recovering."""

from ...components import Attributes, Died, Equipment, Health, LastHurt
from ...ecs import Column, Phase, Rows, kernel, symbol, system
from ...terrain import Vec
from ..body import Body
from .damage import deal_damage

CORPSE_TICKS = 20
ITEM = symbol("item")


@system(Phase.LIFE, after=deal_damage, threads=True)
def die(rows: Rows, bodies: Column[Body], health: Column[Health]) -> None:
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
            _drop_belongings(body)
        state.dead_ticks += 1
        if state.dead_ticks >= CORPSE_TICKS or not body.has(Attributes):
            body.remove()


@kernel
def _drop_belongings(body: Body) -> None:
    for index in range(body.species.first_drop, body.species.first_drop + body.species.drops):
        drop = body.bestiary.drops[index]
        if body.chance(drop.chance):
            drop_item(body, body.feet, drop.item, body.between(drop.least, drop.most))
    if body.has(Equipment):
        held = body.get(Equipment)
        for item in (held.main_hand, held.off_hand, held.head, held.chest, held.legs, held.feet):
            drop_item(body, body.feet, item, 1)


@kernel
def drop_item(body: Body, at: Vec, item: int, count: int) -> None:
    """Toss items into the world. The body only lends its random numbers."""
    if item and count > 0:
        spawn = body.spawn(ITEM, at)
        spawn.item, spawn.count = item, count
        spawn.velocity_x, spawn.velocity_y, spawn.velocity_z = body.random() * 0.2 - 0.1, 0.2, body.random() * 0.2 - 0.1

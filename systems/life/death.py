"""Recovering from a hit, and not recovering."""

from ...components import Attributes, Died, Equipment, Health, Inventory, ItemStack, LastHurt, Motion, Vehicle
from ...components.external import External
from ...ecs import Column, Phase, Rows, kernel, symbol, system, unit
from ...terrain import Vec
from ..body import Body
from .damage import deal_damage

CORPSE_TICKS = 20
ITEM, EXPERIENCE_ORB, SADDLE = map(symbol, ("item", "experience_orb", "saddle"))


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
        if body.has(External):
            state.dead_ticks = min(state.dead_ticks + 1, CORPSE_TICKS)  # Its game removes it, or brings it back.
            continue
        if state.dead_ticks == 0:
            _drop_belongings(body)
            _split(body)
        state.dead_ticks += 1
        if state.dead_ticks >= CORPSE_TICKS or not body.has(Attributes):
            body.remove()


@kernel
def _split(body: Body) -> None:
    (x, y, z), gap = body.feet, body.box.width / 2
    for piece in range(body.between(2, 4) if body.kin.splits_into else 0):
        body.spawn(body.kin.splits_into, Vec(x + gap * (piece % 2 - 0.5), y, z + gap * (piece // 2 - 0.5)))


@kernel
def _drop_belongings(body: Body) -> None:
    for index in range(body.species.first_drop, body.species.first_drop + body.species.drops):
        drop = body.bestiary.drops[index]
        if body.chance(drop.chance):
            drop_item(body, body.feet, drop.item, body.between(drop.least, drop.most), body.luck())
    if body.has(Equipment):
        held = body.get(Equipment)
        for item in (held.main_hand, held.off_hand, held.head, held.chest, held.legs, held.feet):
            drop_item(body, body.feet, item, 1, body.luck())
    if body.has(ItemStack) and not body.has(Motion):
        drop_item(body, body.feet, body.get(ItemStack).item, body.get(ItemStack).count, body.luck())
    if body.has(Inventory):
        for index in range(len(body.get(Inventory).slots)):
            slot = body.get(Inventory).slots[index]
            drop_item(body, body.feet, slot.item, slot.count, body.luck())
    if body.has(Vehicle) and body.get(Vehicle).saddled:
        drop_item(body, body.feet, SADDLE, 1, body.luck())
    if body.species.experience and body.find(body.get(LastHurt).by).exists:
        if body.find(body.get(LastHurt).by).species.is_player:
            body.spawn(EXPERIENCE_ORB, body.feet).count = body.species.experience


@kernel
def drop_item(world: Body, at: Vec, item: int, count: int, luck: int) -> None:
    """Toss items into the world, in a direction that `luck` decides."""
    if item and count > 0:
        spawn = world.spawn(ITEM, at)
        spawn.item, spawn.count, spawn.velocity_y = item, count, 0.2
        spawn.velocity_x, spawn.velocity_z = unit(luck, 2) * 0.2 - 0.1, unit(luck, 3) * 0.2 - 0.1

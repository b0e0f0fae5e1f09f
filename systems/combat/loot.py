"""What the dead leave: drops, gear, whatever they carried, experience, and the pieces that they split into."""

from ...components import Age, Equipment, Inventory, ItemStack, Motion, StartingGear, Vehicle
from ...ecs import Column, Phase, Requests, kernel, symbol, system
from ...terrain import Vec
from ..api.mob import Mob
from ..relations import NO_KINDS, Loot, LootEntry
from .death import Remains, die, drop_item

PLAYER_KILL_TICKS = 100
EXPERIENCE_ORB, SADDLE = symbol("experience_orb"), symbol("saddle")


@system(Phase.LIFE, after=die, precompile=False)
def drop_loot(deaths: Requests[Remains], entities: Column[Mob]) -> None:
    for death in deaths:
        dead = entities[0].find(death.entity)
        if dead.exists:
            _leave(dead, dead.relations.loot[dead.kind.species])
            _drop_cargo(dead)
            _split(dead)


@kernel
def _leave(dead: Mob, loot: Loot) -> None:
    baby = dead.has(Age) and dead.get(Age).ticks_to_adult > 0
    player_kill = dead.clock.tick - dead.last_hurt.player_tick < PLAYER_KILL_TICKS
    if loot.baby_drops or not baby:
        for index in range(loot.first_drop, loot.first_drop + loot.drops):
            _roll(dead, dead.relations.drops[index], player_kill)
    pieces = _drop_gear(dead, loot.gear_drop_chance if player_kill or loot.gear_drop_chance == 1 else 0.0)
    points = dead.draw(loot.baby_experience if baby else loot.experience)
    if player_kill and points:
        for _ in range(pieces):
            points += dead.draw(loot.gear_experience)
        dead.spawn(EXPERIENCE_ORB, dead.feet).count = points


@kernel
def _roll(dead: Mob, drop: LootEntry, player_kill: bool) -> None:
    killer = dead.find(dead.last_hurt.by)
    if drop.killed_by != NO_KINDS and not (killer.exists and killer.is_one_of(drop.killed_by)):
        return
    if (drop.player_kill and not player_kill) or (killer.exists and killer.is_one_of(drop.not_killed_by)):
        return
    if drop.choices and dead.chance(drop.chance):
        place = (drop.cooked if dead.burning.ticks_left > 0 else drop.items) + dead.between(0, drop.choices - 1)
        drop_item(dead, dead.feet, dead.registry.lists[place], dead.draw(drop.count), dead.luck())


@kernel
def _drop_gear(dead: Mob, chance: float) -> int:
    """Gear that it spawned with drops by chance, and the rest always. Returns how many pieces it spawned with."""
    if not dead.has(Equipment):
        return 0
    worn, pieces, dropped = dead.equipment, 0, 0
    items = (worn.main_hand, worn.off_hand, worn.head, worn.chest, worn.legs, worn.feet)
    for slot in range(len(items)):
        its_own = items[slot] != 0 and items[slot] == _starting_item(dead, slot)
        pieces += its_own
        if not its_own or dead.chance(chance):
            drop_item(dead, dead.feet, items[slot], 1, dead.luck())
            dropped |= 1 << slot
    worn.main_hand, worn.off_hand = items[0] * (~dropped & 1), items[1] * (~dropped >> 1 & 1)
    worn.head, worn.chest = items[2] * (~dropped >> 2 & 1), items[3] * (~dropped >> 3 & 1)
    worn.legs, worn.feet = items[4] * (~dropped >> 4 & 1), items[5] * (~dropped >> 5 & 1)
    return pieces


@kernel
def _starting_item(mob: Mob, slot: int) -> int:
    if not mob.has(StartingGear):
        return 0
    gear = mob.get(StartingGear)
    return (gear.main_hand, gear.off_hand, gear.head, gear.chest, gear.legs, gear.feet)[slot]


@kernel
def _drop_cargo(dead: Mob) -> None:
    if dead.has(ItemStack) and not dead.has(Motion):
        drop_item(dead, dead.feet, dead.get(ItemStack).item, dead.get(ItemStack).count, dead.luck())
    if dead.has(Inventory):
        for index in range(len(dead.get(Inventory).slots)):
            slot = dead.get(Inventory).slots[index]
            drop_item(dead, dead.feet, slot.item, slot.count, dead.luck())
            slot.item = slot.count = 0
    if dead.has(Vehicle) and dead.get(Vehicle).saddled:
        drop_item(dead, dead.feet, SADDLE, 1, dead.luck())


@kernel
def _split(dead: Mob) -> None:
    (x, y, z), gap = dead.feet, dead.box.width / 2
    for piece in range(dead.between(2, 4) if dead.kin.splits_into else 0):
        dead.spawn(dead.kin.splits_into, Vec(x + gap * (piece % 2 - 0.5), y, z + gap * (piece // 2 - 0.5)))

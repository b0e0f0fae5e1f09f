"""The keys of a mob's TOML that say what it leaves when it dies."""

from typing import Annotated, TypeAlias

from pydantic import BeforeValidator, Field

from ...schema.toml import Names, Problems, Schema
from ...systems.api.parameters import Chance, both_ends
from ...systems.linker import Linker
from ...systems.relations import NO_KINDS, KinRows, Loot, LootEntry
from .relations import KinKeys

GEAR_DROP_CHANCE = 0.085


Counts: TypeAlias = Annotated[
    list[Annotated[int, Field(ge=0, le=1_000_000)]], both_ends(int), Field(min_length=2, max_length=2)
]


class DropTable(Schema):
    item: Names  # of several, one is drawn
    count: Counts = [1, 1]
    chance: Chance = 1.0
    player_kill: bool = False  # only if a player, or a player's pet, hurt it in its last 100 ticks
    cooks: bool = False  # if it dies burning, the item becomes its `cooks_into`
    killed_by: Names = []  # only if one of these types or tags dealt the last blow
    not_killed_by: Names = []


DropEntry: TypeAlias = Annotated[
    DropTable, BeforeValidator(lambda d: {"item": d} if isinstance(d, str) else d, str | DropTable)
]


class LootKeys(KinKeys):
    drops: Annotated[list[DropEntry], Field(max_length=256)] = []
    experience: Counts = [0, 0]  # for a player's kill
    gear_experience: Counts = [0, 0]  # more, for each piece of gear that it spawned with
    gear_drop_chance: Chance | None = None  # for each such piece, on a player's kill; at 1, on any death
    player_kill_when: str = ""  # while this holds, any hit counts as a player's


def link_loot(table: LootKeys, is_player: bool, linker: Linker, rows: KinRows, problems: Problems) -> Loot:
    """A type's record. Its drops are added to `rows`, and whatever is wrong to `problems`."""
    baby, loot = table.baby, Loot(len(rows.drops), len(table.drops))
    loot.baby_drops = not baby.grows if baby.drops is None else baby.drops
    loot.experience, loot.gear_experience = linker.span(table.experience), linker.span(table.gear_experience)
    loot.baby_experience = linker.span(baby.experience or (0 if baby.grows else table.experience))
    usual_chance = 1.0 if is_player else GEAR_DROP_CHANCE
    loot.gear_drop_chance = usual_chance if table.gear_drop_chance is None else table.gear_drop_chance
    with problems.at("player_kill_when"):
        loot.player_kill_when = linker.condition(table.player_kill_when)
    rows.drops += [_link_drop(drop, linker, problems, f"drops[{index}]") for index, drop in enumerate(table.drops)]
    return loot


def _link_drop(table: DropTable, linker: Linker, problems: Problems, key: str) -> LootEntry:
    raw = [name for name in table.item if name]
    drop = LootEntry(
        choices=len(raw), count=linker.span(table.count), chance=table.chance, player_kill=table.player_kill
    )
    with problems.at(f"{key}.item"):
        drop.items = drop.cooked = linker.items(raw)
        if table.cooks:
            drop.cooked = linker.items([linker.types.items.type(name).cooks_into or name for name in raw])
    for name in ("killed_by", "not_killed_by"):
        with problems.at(f"{key}.{name}"):
            setattr(drop, name, linker.kinds(getattr(table, name)) if getattr(table, name) else NO_KINDS)
    return drop

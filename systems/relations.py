"""How each type stands with others, takes damage and dies, as tables that kernels read."""

from dataclasses import dataclass, field

from ..ecs import Cache, Column, Int32, Symbol, layout_of, record
from .species_registry import EMPTY_LIST, NO_CONDITION

NO_KINDS = -1


@record
class Ban:
    """One row of a type's `cannot_attack`."""

    of: Int32 = NO_KINDS
    but: Int32 = NO_KINDS
    when: Int32 = NO_CONDITION
    where: Int32 = NO_CONDITION


@record
class DamageRule:
    """One row of a type's `damage_taken`."""

    causes: Int32 = EMPTY_LIST
    when: Int32 = NO_CONDITION
    minus: float = 0.0
    times: float = 1.0


@record
class LootEntry:
    """One row of a type's `drops`."""

    items: Int32 = EMPTY_LIST  # it is one of these,
    cooked: Int32 = EMPTY_LIST  # or, from a mob that burns, the one in the same place here
    choices: Int32 = 0
    count: int = 0  # a span
    chance: float = 1.0
    player_kill: bool = False
    killed_by: Int32 = NO_KINDS
    not_killed_by: Int32 = NO_KINDS


@record
class Loot:
    """What a type leaves when it dies."""

    first_drop: Int32 = 0
    drops: Int32 = 0
    baby_drops: bool = False
    experience: int = 0  # these three are spans
    baby_experience: int = 0
    gear_experience: int = 0
    gear_drop_chance: float = 0.0
    player_kill_when: Int32 = NO_CONDITION


@record
class Kin:
    """A type's keys from mobs/definitions/relations.py, as kernels read them."""

    first_ban: Int32 = 0
    bans: Int32 = 0
    allies: Int32 = NO_KINDS
    prey: Int32 = NO_KINDS  # the types that it always hunts
    friendly_fire: bool = False
    fooled_by: Int32 = EMPTY_LIST
    blind_when: Int32 = NO_CONDITION
    splits_into: Symbol = 0
    baby_scale: float = 0.5
    baby_speed: float = 1.0
    is_pet: bool = False  # it can be tamed, so its kills count as its owner's
    first_damage_rule: Int32 = 0
    damage_rules: Int32 = 0


@dataclass
class KinRows:
    """The rows of all the types that have been linked so far."""

    bans: list[Ban] = field(default_factory=list)
    damage_rules: list[DamageRule] = field(default_factory=list)
    drops: list[LootEntry] = field(default_factory=list)


class Relations(Cache):
    """`kin` and `loot` are indexed by species, as the registry is."""

    kin: Column[Kin]
    loot: Column[Loot]
    bans: Column[Ban]
    damage_rules: Column[DamageRule]
    drops: Column[LootEntry]

    def __init__(self) -> None:
        self.publish([], [], KinRows())

    def publish(self, kin: list[Kin], loot: list[Loot], rows: KinRows) -> None:
        self.kin, self.loot = layout_of(Kin).pack_all(kin), layout_of(Loot).pack_all(loot)
        self.bans, self.drops = layout_of(Ban).pack_all(rows.bans), layout_of(LootEntry).pack_all(rows.drops)
        self.damage_rules = layout_of(DamageRule).pack_all(rows.damage_rules)

"""The keys of a mob's TOML that say how it stands with others."""

from contextlib import suppress
from typing import Annotated, Any

from pydantic import Field

from ...components.relations import BABY_TICKS
from ...ecs import InputError, symbol
from ...schema.toml import Name, Names, Problems, Schema, normal_name
from ...systems.api.parameters import Ends
from ...systems.linker import Linker
from ...systems.relations import NO_KINDS, Ban, DamageRule, Kin, KinRows
from ...systems.rules import cause_symbol


class BabyTable(Schema):
    scale: Annotated[float, Field(ge=0.05, le=1)] = 0.5
    speed: Annotated[float, Field(ge=0.1, le=10)] = 1.0  # multiplies the attribute
    grows: bool = True
    ticks: Annotated[int, Field(ge=1, le=BABY_TICKS)] = BABY_TICKS  # that growing up takes
    equipped: bool = True  # it spawns with its type's `equipment`
    drops: bool | None = None  # it leaves its type's `drops`; by default, only if it never grows
    experience: Ends | None = None  # by default, none if it grows, and an adult's if it never does


class TamingTable(Schema):
    items: Names = []  # those that can tame it
    chance: Annotated[float, Field(ge=0, le=1)] = 1 / 3  # for each
    health: Annotated[float, Field(ge=0, le=1e9)] = 0  # once tame; 0 leaves it as it was
    sits: bool = False  # its owner can tell it to


class BanTable(Schema):
    """It cannot attack another of whom all these are true."""

    of: Names = []  # types or tags; none means any
    but: Names = []  # with these exceptions
    when: str = ""  # a condition on itself
    where: str = ""  # and one on the other


class DamageTable(Schema):
    """A hit of `d` points becomes `(d - minus) * times`, before armour."""

    causes: Names = []  # none means any
    when: str = ""  # a condition on itself
    minus: Annotated[float, Field(ge=-1e9, le=1e9)] = 0.0
    times: Annotated[float, Field(ge=0, le=1000)] = 1.0


class KinKeys(Schema):
    food: Names = []
    baby: BabyTable = BabyTable()
    taming: TamingTable | None = None
    team: Name = ""
    allies: Names = []  # types or tags, while neither has a team
    cannot_attack: Annotated[list[BanTable], Field(max_length=32)] = []
    friendly_fire: bool = False  # it shoots and roars whoever is in the way
    fooled_by: Names = []  # it notices whoever has one of these on their head at half the distance
    blind_when: str = ""  # a condition
    splits_into: Name = ""  # two to four of this type, when it dies
    damage_taken: Annotated[list[DamageTable], Field(max_length=32)] = []


def _prey(targets: list[dict[str, Any]]) -> list[str]:
    """The types that its targets name with no condition."""
    hunts = [
        entry for entry in targets if normal_name(entry.get("do")) == "nearest" and not {"when", "where"} & {*entry}
    ]
    lists = [entry.get("of") if isinstance(entry.get("of"), list) else [entry.get("of")] for entry in hunts]
    return [normal_name(name) for names in lists for name in names or () if isinstance(name, str)]


def link_kin(table: KinKeys, linker: Linker, rows: KinRows, problems: Problems) -> Kin:
    """A type's record. Its rows are added to `rows`, and whatever is wrong to `problems`."""
    bans = rows.bans
    kin = Kin(len(bans), len(table.cannot_attack), baby_scale=table.baby.scale, baby_speed=table.baby.speed)

    def kinds(names: list[str]) -> int:
        return linker.kinds(names) if names else NO_KINDS

    def entity_type(name: str) -> int:
        return symbol(name) if name and linker.types.spawnable(name) else 0

    links = {"allies": kinds, "fooled_by": linker.items, "blind_when": linker.condition, "splits_into": entity_type}
    for key, link in links.items():
        with problems.at(key):
            setattr(kin, key, link(getattr(table, key)))
    links = {"of": kinds, "but": kinds, "when": linker.condition, "where": linker.condition_on_other}
    for index, row in enumerate(table.cannot_attack):
        bans.append(Ban())
        for key, link in links.items():
            with problems.at(f"cannot_attack[{index}].{key}"):
                setattr(bans[-1], key, link(getattr(row, key)))
    with problems.at("taming.items"):
        linker.items(table.taming.items if table.taming else [])
    kin.is_pet, kin.friendly_fire = table.taming is not None, table.friendly_fire
    with suppress(InputError):  # The target's own keys are checked, and blamed, as it is linked.
        kin.prey = kinds(_prey(getattr(table, "targets", [])))
    kin.first_damage_rule, kin.damage_rules = len(rows.damage_rules), len(table.damage_taken)
    for index, taken in enumerate(table.damage_taken):
        rows.damage_rules.append(rule := DamageRule(minus=taken.minus, times=taken.times))
        with problems.at(f"damage_taken[{index}].causes"):
            rule.causes = linker.number_list([cause_symbol(cause) for cause in taken.causes])
        with problems.at(f"damage_taken[{index}].when"):
            rule.when = linker.condition(taken.when)
    return kin

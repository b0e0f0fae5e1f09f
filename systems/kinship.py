"""How each type stands with others, as tables that kernels read."""

from ..ecs import Cache, Column, Int32, Symbol, layout_of, record
from .bestiary import EMPTY_LIST, NO_CONDITION

NO_KINDS = -1


@record
class Ban:
    """One row of a type's `cannot_attack`."""

    of: Int32 = NO_KINDS
    but: Int32 = NO_KINDS
    when: Int32 = NO_CONDITION
    where: Int32 = NO_CONDITION


@record
class Kin:
    """A type's keys from mobs/kin.py, as kernels read them."""

    first_ban: Int32 = 0
    bans: Int32 = 0
    allies: Int32 = NO_KINDS
    fooled_by: Int32 = EMPTY_LIST
    blind_when: Int32 = NO_CONDITION
    splits_into: Symbol = 0
    baby_scale: float = 0.5
    baby_speed: float = 1.0


class Kinship(Cache):
    """`kin` is indexed by species, as the bestiary is."""

    kin: Column[Kin]
    bans: Column[Ban]

    def __init__(self) -> None:
        self.publish([], [])

    def publish(self, kin: list[Kin], bans: list[Ban]) -> None:
        self.kin, self.bans = layout_of(Kin).pack_all(kin), layout_of(Ban).pack_all(bans)

"""What minds ask for, since others can see it: telling kin, and lying low."""

from ...components import Goals
from ...ecs import NOBODY, Column, Int32, Phase, Requests, Symbol, request, system
from ..api.mob import Mob


@request
class Word:
    """Write a memory of another mob."""

    hearer: int = NOBODY
    memory: Symbol = 0
    value: float = 0.0
    ticks: Int32 = 0
    replaces: bool = False


@request
class Shelter:
    """Say whether a mob is invulnerable, and whether others leave it alone."""

    entity: int = NOBODY
    safe: bool = True
    ignored: bool = False


@system(Phase.LIFE, precompile=False)
def spread_word(words: Requests[Word], mobs: Column[Mob]) -> None:
    for word in words:
        hearer = mobs[0].find(word.hearer)
        if hearer.alive and hearer.has(Goals) and (word.replaces or not hearer.remembers(word.memory)):
            hearer.remember(word.memory, word.value, word.ticks)


@system(Phase.LIFE, precompile=False)
def shelter(shelters: Requests[Shelter], mobs: Column[Mob]) -> None:
    for asked in shelters:
        mob = mobs[0].find(asked.entity)
        if mob.exists:
            mob.health.invulnerable, mob.health.ignored = asked.safe, asked.ignored

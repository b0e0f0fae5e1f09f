"""Carries out the changes that a mob may not make itself, since others can see them."""

from ...components import Goals, MemoryWrite, Protection
from ...ecs import Column, Phase, Requests, system
from ..api.mob import Mob


@system(Phase.LIFE, precompile=False)
def spread_word(words: Requests[MemoryWrite], mobs: Column[Mob]) -> None:
    for word in words:
        hearer = mobs[0].find(word.hearer)
        if hearer.alive and hearer.has(Goals) and (word.replaces or not hearer.remembers(word.memory)):
            hearer.remember(word.memory, word.value, word.ticks)


@system(Phase.LIFE, precompile=False)
def shelter(shelters: Requests[Protection], mobs: Column[Mob]) -> None:
    for asked in shelters:
        mob = mobs[0].find(asked.entity)
        if mob.exists:
            mob.health.invulnerable, mob.health.ignored = asked.safe, asked.ignored

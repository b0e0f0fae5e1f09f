"""What minds ask for, since others can see it: telling kin, filling and emptying the off hand, lying low."""

from ..components import Goals, ItemStack
from ..ecs import NOBODY, Column, Int32, Phase, Requests, Symbol, request, system
from .life.items import announce_pick_up
from .mob import Mob


@request
class Word:
    """Write a memory of another mob."""

    hearer: int = NOBODY
    memory: Symbol = 0
    value: float = 0.0
    ticks: Int32 = 0
    replaces: bool = False


@request
class Handover:
    """Put one of a dropped stack in a mob's off hand. With no stack, empty the hand."""

    taker: int = NOBODY
    stack: int = NOBODY


@request
class Shelter:
    """Make a mob invulnerable, or vulnerable again."""

    entity: int = NOBODY
    safe: bool = True


@system(Phase.LIFE)
def spread_word(words: Requests[Word], mobs: Column[Mob]) -> None:
    for word in words:
        hearer = mobs[0].find(word.hearer)
        if hearer.alive and hearer.has(Goals) and (word.replaces or not hearer.remembers(word.memory)):
            hearer.remember(word.memory, word.value, word.ticks)


@system(Phase.LIFE)
def hand_over(handovers: Requests[Handover], mobs: Column[Mob]) -> None:
    """Of those that reach for the last item in the same tick, the first gets it."""
    for handover in handovers:
        taker, pile = mobs[0].find(handover.taker), mobs[0].find(handover.stack)
        if not taker.alive:
            continue
        if handover.stack == NOBODY:
            taker.equipment.off_hand = 0
        elif pile.exists and pile.get(ItemStack).count and not taker.equipment.off_hand:
            stack = pile.get(ItemStack)
            taker.equipment.off_hand = stack.item
            announce_pick_up(taker, stack.item, 1)
            stack.count -= 1
            if stack.count == 0:
                pile.remove()


@system(Phase.LIFE)
def shelter(shelters: Requests[Shelter], mobs: Column[Mob]) -> None:
    for asked in shelters:
        mob = mobs[0].find(asked.entity)
        if mob.exists:
            mob.health.invulnerable = asked.safe

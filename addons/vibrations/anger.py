"""Anger at each of several suspects."""

from mobkit import ATTACK_TARGET, NOBODY, Count, EntityMemory, Holds, Mob, Task, Ticks, behaviour, kernel, memory

from .components import MAX_SUSPECTS, Anger, Suspect

SUSPECT = memory("suspect", Holds.ENTITY)
SUSPICION = memory("suspicion", Holds.NUMBER)
ANGER_AT_TARGET = memory("anger_at_target", Holds.NUMBER)


class AngerView(Mob):
    anger: Anger


@behaviour()
class GetAngry:
    """Grows angrier with the entity in a memory. With no room for another suspect, it lets off the least."""

    at: EntityMemory
    by: Count = 35

    def can_start(self, mob: AngerView, task: Task) -> bool:
        culprit = mob.recall_entity(self.at)
        return mob.can_attack(culprit) if culprit.exists else mob.refuse("it remembers no {:name}", self.at)

    def start(self, mob: AngerView, task: Task) -> None:
        culprit = int(mob.recall(self.at))
        suspect = _place_for(mob, culprit)
        suspect.anger = min(suspect.anger * (suspect.entity == culprit) + self.by, mob.anger.most)
        suspect.entity = culprit


@kernel
def _place_for(mob: AngerView, culprit: int) -> Suspect:
    suspects, least = mob.anger.suspects, 0
    for index in range(MAX_SUSPECTS):
        if suspects[index].entity == culprit:
            return suspects[index]
        if suspects[index].anger < suspects[least].anger:
            least = index
    return suspects[least]


@behaviour(reads=[ATTACK_TARGET], writes=[SUSPECT, SUSPICION, ANGER_AT_TARGET], known_as="AngerManagement")
class Brood:
    """Lets anger fade, and remembers the chief `suspect`, its `suspicion` of them, and its `anger_at_target`.

    Those that it is angry with rank first, then players, then the higher anger. It belongs in the core.
    """

    fades_every: Ticks = 20  # by one point; 0 never does

    def start(self, mob: AngerView, task: Task) -> None:
        fading = self.fades_every > 0 and (mob.clock.tick + mob.id) % self.fades_every == 0
        chief, suspicion, best, at_target = NOBODY, 0, 0, 0
        for index in range(MAX_SUSPECTS):
            suspect = mob.anger.suspects[index]
            if suspect.anger == 0:
                continue
            other = mob.find(suspect.entity)
            suspect.anger = suspect.anger - fading if mob.can_attack(other) else 0
            if suspect.anger == 0:
                continue
            standing = 2 * (suspect.anger >= mob.anger.angry_from) + other.is_player
            rank = standing * mob.anger.most + suspect.anger
            if rank > best:
                chief, suspicion, best = suspect.entity, suspect.anger, rank
            if suspect.entity == mob.recall(ATTACK_TARGET):
                at_target = suspect.anger
        mob.remember(SUSPICION, suspicion)
        mob.remember(ANGER_AT_TARGET, at_target)
        if chief:
            mob.remember(SUSPECT, chief)
        else:
            mob.forget(SUSPECT)

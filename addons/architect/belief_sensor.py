"""The sensor that gathers evidence about players, and recalls what is believed of them."""

from ...components.beliefs import Sighting
from ...systems.api.parameters import Condition, Distance, EntityMemory, Kinds, NewNumberMemory, written
from ...systems.api.sensor import sensor
from ...systems.conditions.machine import holds
from ...systems.sensing.targeting import can_see
from .player_beliefs import NO_DOSSIER, BeliefView, acted_on, dossier_on

CONTACT_TICKS = 20  # between reports that someone is still in sight


@sensor(scan_rate=1)
class Belief:
    """Weighs what it sees a player do, and remembers from 0 to 1 how far earlier encounters have borne that out."""

    memory: NewNumberMemory  # it also names the belief, which all mobs share
    supported_when: Condition
    contradicted_when: Condition = written("false")
    of: Kinds = written(["player"])
    subject: EntityMemory = written("attack_target")
    range: Distance = 48.0

    def sense(self, mob: BeliefView) -> None:
        subject, now = mob.recall_entity(self.subject), mob.clock.tick
        if not (subject.alive and subject.is_one_of(self.of)):
            mob.forget(self.memory)
            return
        place = dossier_on(subject)
        mob.remember(self.memory, 0.0 if place == NO_DOSSIER else acted_on(mob.dossiers.of[place], self.memory, now))
        bearing = 1 if holds(mob, self.supported_when) else -1 if holds(mob, self.contradicted_when) else 0
        due = bearing or place == NO_DOSSIER or now - mob.dossiers.of[place].seen_at >= CONTACT_TICKS
        if due and mob.distance_to(subject.feet) <= self.range and can_see(mob, subject):
            sighting = mob.emit(Sighting)
            sighting.witness, sighting.subject = mob.id, subject.id
            sighting.belief, sighting.bearing = self.memory, bearing

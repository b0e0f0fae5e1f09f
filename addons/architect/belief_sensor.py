"""The sensor that gathers evidence about players, and recalls what is believed of them."""

from typing import Any

from mobkit import (
    Belief,
    Condition,
    Distance,
    EntityMemory,
    Kinds,
    NewNumberMemory,
    World,
    sensor,
    symbol_name,
    written,
)

from .player_beliefs import NO_DOSSIER, BeliefView, Dossier, Dossiers, Sighting, acted_on, dossier_on, faded

CONTACT_TICKS = 20  # between reports that someone is still in sight


@sensor(scan_rate=1, name="belief")
class BeliefSensor:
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
        bearing = 1 if mob.holds(self.supported_when) else -1 if mob.holds(self.contradicted_when) else 0
        due = bearing or place == NO_DOSSIER or now - mob.dossiers.of[place].seen_at >= CONTACT_TICKS
        if due and mob.distance_to(subject.feet) <= self.range and mob.can_see(subject):
            sighting = mob.emit(Sighting)
            sighting.witness, sighting.subject = mob.id, subject.id
            sighting.belief, sighting.bearing = self.memory, bearing

    @staticmethod
    def memory_bounds(keys: dict[str, Any]) -> dict[str, Any]:
        return {keys["memory"]: (0.0, 1.0)}

    @staticmethod
    def report_beliefs(world: World) -> list[Belief]:
        """All of them, those about players who have left included."""
        dossiers = world.resource(Dossiers)
        return [belief for place in range(dossiers.count) for belief in _read(dossiers.of[place], world.clock.tick)]


def _read(dossier: Dossier, now: int) -> list[Belief]:
    return [
        Belief(
            symbol_name(dossier.account) or str(dossier.entity),
            symbol_name(held.name),
            faded(held.confidence, held.weighed_at, held.supported_at, now),
            acted_on(dossier, held.name, now),
            [
                f"{'supported' if seen.bearing > 0 else 'contradicted'} at tick {seen.tick}, seen by {seen.witness}"
                for seen in held.evidence
                if seen.bearing
            ],
        )
        for held in dossier.beliefs
        if held.name
    ]

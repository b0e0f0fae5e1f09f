"""What mobs have come to believe about each player. It belongs to the world, so it outlasts any mob and any visit."""

from mobkit import (
    NOBODY,
    Column,
    InputError,
    Int8,
    Int32,
    Mob,
    Phase,
    Requests,
    Resource,
    Symbol,
    World,
    fixed,
    kernel,
    record,
    record_array,
    request,
    system,
)
from mobkit.components import Account
from mobkit.terrain import clamp

MAX_DOSSIERS, MAX_BELIEFS, MAX_EVIDENCE = 128, 16, 8
SUPPORT, CONTRADICTION = 0.2, -0.35
ENCOUNTER_GAP = 600  # ticks out of sight, after which the next sighting begins a new encounter
HALF_LIFE = 480_000  # ticks. A belief does not fade at all for this long after it was last supported
NO_DOSSIER = -1


@request
class Sighting:
    """A mob has seen someone, and perhaps something that bears on a belief about them."""

    witness: int = NOBODY
    subject: int = NOBODY
    belief: Symbol = 0
    bearing: Int8 = 0  # 1 supports it, and -1 contradicts it


@record
class Evidence:
    tick: int = 0
    witness: int = NOBODY
    bearing: Int8 = 0  # 0 if the place is unused


@record
class Conviction:
    name: Symbol = 0  # 0 if the place is unused
    confidence: float = 0.0  # as of `weighed_at`
    acted_on: float = 0.0  # the confidence with which the present encounter began
    weighed_at: int = 0  # ticks
    supported_at: int = 0
    supported_in: Int32 = 0  # encounters
    contradicted_in: Int32 = 0
    evidence: Column[Evidence] = fixed(MAX_EVIDENCE)  # the latest first


@record
class Dossier:
    account: Symbol = 0
    entity: int = NOBODY  # as last seen. One with no account is known only by this
    seen_at: int = 0
    encounter: Int32 = 0  # counted from 1
    beliefs: Column[Conviction] = fixed(MAX_BELIEFS)


class Dossiers(Resource):
    """When it is full, whoever was seen longest ago makes way."""

    of: Column[Dossier]
    count: int
    filled = {"of": "count"}

    def __init__(self) -> None:
        self.of = record_array(Dossier, MAX_DOSSIERS)

    def check(self, world: World) -> None:
        if len(self.of) != MAX_DOSSIERS or not 0 <= self.count <= MAX_DOSSIERS:
            raise InputError(f"a world can hold beliefs about {MAX_DOSSIERS} players")


class BeliefView(Mob):
    dossiers: Dossiers


@kernel
def dossier_on(subject: BeliefView) -> int:
    """Its place among the dossiers, or NO_DOSSIER."""
    account = subject.get(Account).name if subject.has(Account) else 0
    for place in range(subject.dossiers.count):
        dossier = subject.dossiers.of[place]
        if dossier.account == account and (account or dossier.entity == subject.id):
            return place
    return NO_DOSSIER


@kernel
def faded(confidence: float, weighed_at: int, supported_at: int, now: int) -> float:
    return confidence * 0.5 ** (max(now - max(weighed_at, supported_at + HALF_LIFE), 0) / HALF_LIFE)


@kernel
def _opening(dossier: Dossier, belief: Conviction, now: int) -> float:
    """The confidence with which the next encounter begins. A belief that was just contradicted sits it out."""
    confidence = faded(belief.confidence, belief.weighed_at, belief.supported_at, now)
    return 0.0 if belief.contradicted_in == dossier.encounter else confidence


@kernel
def acted_on(dossier: Dossier, name: int, now: int) -> float:
    """How far to act on a belief. Evidence counts from the next encounter, so a fight never turns on its own."""
    for place in range(MAX_BELIEFS):
        belief = dossier.beliefs[place]
        if belief.name == name:
            return _opening(dossier, belief, now) if now - dossier.seen_at >= ENCOUNTER_GAP else belief.acted_on
    return 0.0


@system(Phase.SENSE, after="run_sensors")
def file_sightings(sightings: Requests[Sighting], subjects: Column[BeliefView]) -> None:
    """Enter what mobs have seen of players in their dossiers."""
    for sighting in sightings:
        subject = subjects[0].find(sighting.subject)
        if subject.exists:
            place, now = dossier_on(subject), subject.clock.tick
            dossier = _open(subject) if place == NO_DOSSIER else subject.dossiers.of[place]
            if now - dossier.seen_at >= ENCOUNTER_GAP:
                for index in range(MAX_BELIEFS):
                    dossier.beliefs[index].acted_on = _opening(dossier, dossier.beliefs[index], now)
                dossier.encounter += 1
            dossier.entity, dossier.seen_at = subject.id, now
            if sighting.bearing:
                _weigh(_belief(dossier, sighting.belief), sighting, dossier.encounter, now)


@kernel
def _open(subject: BeliefView) -> Dossier:
    dossiers, place = subject.dossiers, subject.dossiers.count
    if place < MAX_DOSSIERS:
        dossiers.count += 1
    else:
        place = 0
        for other in range(MAX_DOSSIERS):
            place = other if dossiers.of[other].seen_at < dossiers.of[place].seen_at else place
    dossier = dossiers.of[place]
    dossier.account = subject.get(Account).name if subject.has(Account) else 0
    dossier.seen_at, dossier.encounter = subject.clock.tick, 1
    for index in range(MAX_BELIEFS):
        _reset(dossier.beliefs[index], 0)
    return dossier


@kernel
def _reset(belief: Conviction, name: int) -> None:
    belief.name, belief.confidence, belief.acted_on = name, 0.0, 0.0
    belief.weighed_at = belief.supported_at = belief.supported_in = belief.contradicted_in = 0
    for index in range(MAX_EVIDENCE):
        evidence = belief.evidence[index]
        evidence.tick = evidence.witness = evidence.bearing = 0


@kernel
def _belief(dossier: Dossier, name: int) -> Conviction:
    """A new belief takes an unused place, or else that of the weakest."""
    weakest = dossier.beliefs[0]
    for place in range(MAX_BELIEFS):
        belief = dossier.beliefs[place]
        if belief.name == name:
            return belief
        if weakest.name and (not belief.name or belief.confidence < weakest.confidence):
            weakest = belief
    _reset(weakest, name)
    return weakest


@kernel
def _weigh(belief: Conviction, sighting: Sighting, encounter: int, now: int) -> None:
    """One encounter can support a belief once, and contradict it once."""
    supports = sighting.bearing > 0
    if (belief.supported_in if supports else belief.contradicted_in) == encounter:
        return
    confidence = faded(belief.confidence, belief.weighed_at, belief.supported_at, now)
    belief.confidence, belief.weighed_at = clamp(confidence + (SUPPORT if supports else CONTRADICTION), 0.0, 1.0), now
    if supports:
        belief.supported_in, belief.supported_at = encounter, now
    else:
        belief.contradicted_in = encounter
    for index in range(MAX_EVIDENCE - 1, 0, -1):
        older, newer = belief.evidence[index], belief.evidence[index - 1]
        older.tick, older.witness, older.bearing = newer.tick, newer.witness, newer.bearing
    latest = belief.evidence[0]
    latest.tick, latest.witness, latest.bearing = now, sighting.witness, sighting.bearing

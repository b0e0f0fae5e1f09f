"""Running away: in a panic, from a threat, or out of the sun."""

from mobkit import (
    DANGER_RANGE,
    DONE,
    KNOWN_DANGER,
    RUNNING,
    Cell,
    Chance,
    ConditionOnOther,
    Distance,
    Holds,
    Kinds,
    Mob,
    Pace,
    PlaceMemory,
    Progress,
    Radius,
    Task,
    Taste,
    Ticks,
    Vec,
    Walks,
    WalksOnce,
    behaviour,
    kernel,
    memory,
    wanted,
    written,
)
from mobkit.components import Ending, Status
from mobkit.terrain import cell_of, distance, foot_of

from ..common import knows_place, nearest_water

WITHDREW_FROM = memory("withdrew_from", Holds.CELL)

PANIC_TICKS = 40  # after a hit
WARY_TICKS, FEAR_TICKS = 200, 1200  # how long it keeps clear of what it has avoided, and of what it has fled
REPATH_TICKS = 20
CORNERED_TICKS, RETRY_TICKS = 30, 5  # for which it tries, before it lets a lesser task have its legs; between tries
SHADE_TRIES = 10


@behaviour(flags=["move"], writes=[KNOWN_DANGER, DANGER_RANGE], known_as="PanicGoal, AnimalPanic")
class Panic(WalksOnce):
    """Runs about after being hurt, away from whoever did it, and makes for water when on fire."""

    speed: Pace = 1.25

    def can_start(self, mob: Mob, task: Task) -> bool:
        hurt = mob.last_hurt
        if mob.clock.tick - hurt.tick > PANIC_TICKS:
            return mob.refuse("not hurt in the last {} ticks", PANIC_TICKS)
        return mob.damage_type(hurt.cause).panics or mob.refuse("damage by {:name} causes no panic", hurt.cause)

    def start(self, mob: Mob, task: Task) -> None:
        attacker = mob.find(mob.last_hurt.by)
        _beware(mob, attacker, PANIC_TICKS)
        found, place = nearest_water(mob, 5, 1) if mob.burning.ticks_left > 0 else (False, mob.feet)
        if not found:
            away = _away_from(mob, attacker.feet if attacker.alive else mob.feet)
            found, place = mob.random_place(5, 4, Taste.ANYWHERE, away)
        if found:
            mob.walk_to(place, self.speed)


@kernel
def _beware(mob: Mob, other: Mob, ticks: int) -> None:
    """Have its routes keep away from another. To run from its own kind is only play, unless that one has hurt it."""
    if other.alive and other.is_mob and (other.kind.name != mob.kind.name or other.id == mob.last_hurt.by):
        before = mob.recall(DANGER_RANGE) * (mob.recall(KNOWN_DANGER) == other.id)
        mob.remember(KNOWN_DANGER, other.id, ticks)
        mob.remember(DANGER_RANGE, max(before, mob.distance_to(other.feet)), ticks)


@kernel
def _away_from(mob: Mob, threat: Vec) -> Vec:
    return Vec(mob.position.x - threat.x, 0.0, mob.position.z - threat.z)


@behaviour(flags=["move"], writes=[KNOWN_DANGER, DANGER_RANGE], known_as="AvoidEntityGoal")
class Avoid(Walks):
    """Keeps away from some kinds of entity."""

    of: Kinds = written([])
    where: ConditionOnOther = written("")
    range: Distance = 8.0
    speed: Pace = 1.0
    near_speed: Pace = 1.2  # within 7 blocks of the threat
    alertness: Chance = 1.0  # the chance of looking round at each evaluation

    def can_start(self, mob: Mob, task: Task) -> bool:
        if not mob.chance(self.alertness):
            return False
        return mob.choose(task, mob.find_nearest(wanted(self.of, self.range, combat=True, where=self.where)))

    def start(self, mob: Mob, task: Task) -> None:
        _beware(mob, mob.find(task.subject), WARY_TICKS)
        _run_from(mob, mob.find(task.subject).feet, self.speed)

    def tick(self, mob: Mob, task: Task) -> Progress:
        threat = mob.find(task.subject)
        if not (mob.walking and threat.exists):
            return DONE
        mob.route.pace = self.near_speed if mob.distance_to(threat.feet) < 7 else self.speed
        return RUNNING


@behaviour(flags=["move"], writes=[KNOWN_DANGER, DANGER_RANGE], known_as="SetWalkTargetAwayFrom")
class Flee(Walks):
    """Runs from the entity or cell in a memory, while that is within range. If it is walled in, it tries other ways."""

    memory: PlaceMemory
    speed: Pace = 1.0
    range: Distance = 8.0

    def can_start(self, mob: Mob, task: Task) -> bool:
        _beware(mob, mob.recall_entity(self.memory), FEAR_TICKS)  # even one that is not yet near enough to run from
        return knows_place(mob, self.memory, self.range)

    def start(self, mob: Mob, task: Task) -> None:
        _run_from(mob, mob.recall_place(self.memory)[1], self.speed)

    def tick(self, mob: Mob, task: Task) -> Progress:
        found, threat = mob.recall_place(self.memory)
        is_walled_in = mob.route.status == Status.NO_ROUTE and mob.route.ending == Ending.WALLED_OFF
        if mob.walking or not (found and is_walled_in and task.ticks < CORNERED_TICKS):
            return mob.walking
        if task.ticks % RETRY_TICKS == RETRY_TICKS - 1:
            _run_from(mob, threat, self.speed)
        return RUNNING


@kernel
def _run_from(mob: Mob, threat: Vec, pace: float) -> None:
    """Set out for a random place on the side away from a threat."""
    found, place = mob.random_place(16, 7, Taste.ANYWHERE, _away_from(mob, threat))
    if found and distance(place, threat) > mob.distance_to(threat):
        mob.walk_to(place, pace)


@behaviour(flags=["move"], writes=[WITHDREW_FROM])
class Withdraw:
    """Runs from the entity or cell in a memory until it is safe, has run far or long enough, or is cornered."""

    memory: PlaceMemory = written("attack_target")
    speed: Pace = 1.3
    safe_at: Distance = 16.0  # from the threat
    range: Distance = 12.0  # from where it began
    ticks: Ticks = 100

    def start(self, mob: Mob, task: Task) -> None:
        mob.stop_walking()
        mob.remember_place(WITHDREW_FROM, mob.feet)

    def tick(self, mob: Mob, task: Task) -> Progress:
        found, threat = mob.recall_place(self.memory)
        gone = mob.distance_to(mob.recall_place(WITHDREW_FROM)[1])
        if not found or mob.distance_to(threat) >= self.safe_at or gone >= self.range or task.ticks >= self.ticks:
            return DONE
        if not mob.contact.on_ground or (mob.walking and task.ticks % REPATH_TICKS):
            return RUNNING
        return mob.back_away(threat, self.speed)

    def stop(self, mob: Mob, task: Task, interrupted: bool) -> None:
        mob.stop_walking()
        mob.forget(WITHDREW_FROM)


@behaviour(flags=["move"], known_as="FleeSunGoal")
class SeekShade(WalksOnce):
    """Makes for a roofed place that is near."""

    speed: Pace = 1.0
    radius: Radius = 10

    def can_start(self, mob: Mob, task: Task) -> bool:
        return mob.sees_sky() or mob.refuse("it is in the shade already")

    def start(self, mob: Mob, task: Task) -> None:
        here = cell_of(mob.feet)
        for _ in range(SHADE_TRIES):
            x, z = here.x + mob.between(-self.radius, self.radius), here.z + mob.between(-self.radius, self.radius)
            for y in range(here.y - 3, min(here.y + 4, mob.terrain.sky_height(x, z))):
                if mob.can_stand(foot_of(Cell(x, y, z))):
                    mob.walk_to(foot_of(Cell(x, y, z)), self.speed)
                    return

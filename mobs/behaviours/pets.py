"""Being tamed by riding, following an owner, and sitting."""

from mobkit import (
    DONE,
    RUNNING,
    Cell,
    Distance,
    EndsPose,
    Holds,
    Mob,
    Pace,
    Progress,
    Task,
    Ticks,
    Walks,
    behaviour,
    kernel,
    memory,
    symbol,
)
from mobkit.components import FOREVER, Allegiance, Taming
from mobkit.terrain import cell_of, foot_of

from .common import REPATH_TICKS, has_no_route, is_on_ground, keep_up

TEMPER = memory("temper", Holds.NUMBER)
FULL_TEMPER, TEMPER_GAIN = 100, 5
ALARM_RANGE, ALARM_TICKS = 12.0, 100  # a sitting mob gets up for an owner who was attacked this near and this lately
SIT = symbol("sit")


@behaviour(flags=["move"], writes=[TEMPER], known_as="RunAroundLikeCrazyGoal")
class Buck(Walks):
    """While it is wild, bolts under a player, and then gives in or throws them. Each throw wears it down."""

    speed: Pace = 1.2
    interval: Ticks = 50  # the mean length of a ride

    def can_start(self, mob: Mob, task: Task) -> bool:
        return _resents_its_rider(mob)

    def tick(self, mob: Mob, task: Task) -> Progress:
        if not _resents_its_rider(mob):
            return DONE
        if mob.random() * self.interval >= 1:
            if not mob.walking:
                found, place = mob.random_place(5, 4)
                if found:
                    mob.walk_to(place, self.speed)
            return RUNNING
        if mob.random() * FULL_TEMPER < mob.recall(TEMPER):
            taming = mob.emit(Taming)
            taming.pet, taming.owner = mob.id, mob.rider.id
        else:
            mob.remember(TEMPER, mob.recall(TEMPER) + TEMPER_GAIN)
            mob.rider.dismount()
        return DONE


@kernel
def _resents_its_rider(mob: Mob) -> bool:
    if mob.has(Allegiance) and mob.get(Allegiance).owner:
        return mob.refuse("it is tame")
    return (mob.rider.exists and mob.rider.is_player) or mob.refuse("no player is riding it")


@behaviour(flags=["move", "look"], known_as="FollowOwnerGoal")
class FollowOwner(Walks):
    """Goes back to its owner, and teleports there when left far behind."""

    speed: Pace = 1.0
    starts_at: Distance = 10.0
    halts_at: Distance = 2.0
    teleports_at: Distance = 12.0  # 0 never does
    beta: bool = False  # as in Beta 1.7.3: only when it has no route, and to the first free cell of a ring

    def can_start(self, mob: Mob, task: Task) -> bool:
        if not mob.owner.alive:
            return mob.refuse("it has no living owner")
        if _is_told_to_sit(mob):
            return mob.refuse("it has been told to sit")
        if mob.contact.carried:
            return mob.refuse("it is riding")
        gap = mob.distance_to(mob.owner.feet)
        return gap >= self.starts_at or mob.refuse(
            "its owner is {} blocks off, and it follows from {}", gap, self.starts_at
        )

    def tick(self, mob: Mob, task: Task) -> Progress:
        owner = mob.owner
        if not owner.alive or _is_told_to_sit(mob):
            return DONE
        if task.ticks % REPATH_TICKS == 0 and 0 < self.teleports_at <= mob.distance_to(owner.feet):
            there = cell_of(owner.feet)
            if (has_no_route(mob, task) and _teleport_to_ring(mob, there)) if self.beta else _teleport_near(mob, there):
                return DONE
        return keep_up(mob, task, owner, self.speed, self.halts_at)


@kernel
def _teleport_near(mob: Mob, middle: Cell) -> bool:
    for _ in range(10):
        x, y, z = mob.between(-3, 3), mob.between(-1, 1), mob.between(-3, 3)
        if max(abs(x), abs(z)) >= 2 and _land(mob, Cell(middle.x + x, middle.y + y, middle.z + z)):
            return True
    return False


@kernel
def _teleport_to_ring(mob: Mob, middle: Cell) -> bool:
    for x in range(-2, 3):
        for z in range(-2, 3):
            if max(abs(x), abs(z)) == 2 and _land(mob, Cell(middle.x + x, middle.y, middle.z + z)):
                return True
    return False


@kernel
def _land(mob: Mob, cell: Cell) -> bool:
    if not mob.can_stand(foot_of(cell)):
        return False
    mob.teleport(foot_of(cell))
    return True


@behaviour(flags=["move", "jump"], known_as="SitWhenOrderedToGoal")
class Sit(EndsPose):
    """Stays where its owner has told it to, unless the owner is attacked nearby."""

    def can_start(self, mob: Mob, task: Task) -> bool:
        return _obeys(mob) and is_on_ground(mob)

    def start(self, mob: Mob, task: Task) -> None:
        mob.show(SIT, FOREVER)

    def tick(self, mob: Mob, task: Task) -> Progress:
        return _obeys(mob)


@kernel
def _is_told_to_sit(mob: Mob) -> bool:
    return mob.has(Allegiance) and mob.get(Allegiance).sitting


@kernel
def _obeys(mob: Mob) -> bool:
    if not _is_told_to_sit(mob):
        return mob.refuse("it has not been told to sit")
    if mob.contact.water_depth > 0:
        return mob.refuse("it is in water")
    owner = mob.owner
    if not owner.alive or mob.distance_to(owner.feet) > ALARM_RANGE:
        return True
    since, attacker = mob.clock.tick - owner.last_hurt.tick, mob.find(owner.last_hurt.by)
    return since > ALARM_TICKS or not attacker.alive or mob.refuse("{} hurt its owner {} ticks ago", attacker, since)

"""Being tamed by riding, following an owner, and sitting."""

from ...components import FOREVER, Status, Task
from ...ecs import kernel, symbol
from ...systems import Distance, Holds, Mob, Pace, Ticks, behaviour, memory
from ...systems.navigation.random_position import ANYWHERE, wander
from ...systems.physics.impulses import teleport
from ...systems.physics.riding import Dismount, first_rider
from ...systems.sensing.allies import owner_of
from ...systems.spawning.summons import Submission
from ...terrain import Cell, Vec
from ...terrain.geometry import cell_of, foot_of
from ..facts import sitting, tame
from .bases import EndsPose, Walks
from .helpers import can_stand
from .movement.following import REPATH_TICKS, keep_up

TEMPER = memory("temper", Holds.NUMBER)
FULL_TEMPER, TEMPER_GAIN = 100, 5
ALARM_RANGE, ALARM_TICKS = 12.0, 100  # a sitting mob gets up for an owner who was attacked this near and this lately
SIT = symbol("sit")


@behaviour(flags=["move"])
class Buck(Walks):
    """While it is wild, bolts under a player, and then gives in or throws them. Each throw wears it down."""

    speed: Pace = 1.2
    interval: Ticks = 50  # the mean length of a ride

    def can_start(self, mob: Mob, task: Task) -> bool:
        return _resents_its_rider(mob)

    def tick(self, mob: Mob, task: Task) -> bool:
        if not _resents_its_rider(mob):
            return False
        if mob.random() * self.interval >= 1:
            if not mob.walking:
                found, place = wander(mob, 5, 4, ANYWHERE, Vec(0.0, 0.0, 0.0))
                if found:
                    mob.walk_to(place, self.speed)
            return True
        if mob.random() * FULL_TEMPER < mob.recall(TEMPER):
            submission = mob.emit(Submission)
            submission.pet, submission.owner = mob.id, mob.contact.rider
        else:
            mob.remember(TEMPER, mob.recall(TEMPER) + TEMPER_GAIN)
            mob.emit(Dismount).rider = mob.contact.rider
        return False


@kernel
def _resents_its_rider(mob: Mob) -> bool:
    return not tame(mob) and first_rider(mob).exists and first_rider(mob).species.is_player


@behaviour(flags=["move", "look"])
class FollowOwner(Walks):
    """Goes back to its owner, and teleports there when left far behind."""

    speed: Pace = 1.0
    starts_at: Distance = 10.0
    halts_at: Distance = 2.0
    teleports_at: Distance = 12.0  # 0 never does
    beta: bool = False  # as in Beta 1.7.3: only when it has no route, and to the first free cell of a ring

    def can_start(self, mob: Mob, task: Task) -> bool:
        owner = mob.find(owner_of(mob))
        free = not (sitting(mob) or mob.contact.carried)
        return free and owner.alive and mob.distance_to(owner.feet) >= self.starts_at

    def tick(self, mob: Mob, task: Task) -> bool:
        owner = mob.find(owner_of(mob))
        if not owner.alive or sitting(mob):
            return False
        if task.ticks % REPATH_TICKS == 0 and 0 < self.teleports_at <= mob.distance_to(owner.feet):
            there, no_route = cell_of(owner.feet), task.ticks > 0 and mob.route.status == Status.NO_ROUTE
            teleported = (no_route and _teleport_to_ring(mob, there)) if self.beta else _teleport_near(mob, there)
            if teleported:
                return False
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
    if not can_stand(mob, cell, mob.box.width, mob.box.height):
        return False
    teleport(mob, foot_of(cell))
    return True


@behaviour(flags=["move", "jump"])
class Sit(EndsPose):
    """Stays where its owner has told it to, unless the owner is attacked nearby."""

    def can_start(self, mob: Mob, task: Task) -> bool:
        return _obeys(mob) and mob.contact.on_ground

    def start(self, mob: Mob, task: Task) -> None:
        mob.show(SIT, FOREVER)

    def tick(self, mob: Mob, task: Task) -> bool:
        return _obeys(mob)


@kernel
def _obeys(mob: Mob) -> bool:
    if not sitting(mob) or mob.contact.water_depth > 0:
        return False
    owner = mob.find(owner_of(mob))
    if not owner.alive or mob.distance_to(owner.feet) > ALARM_RANGE:
        return True
    return mob.clock.tick - owner.last_hurt.tick > ALARM_TICKS or not mob.find(owner.last_hurt.by).alive

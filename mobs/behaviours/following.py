"""Keeping near an owner or a companion, and staying put."""

from ...components import FOREVER, Status, Task
from ...ecs import kernel, symbol
from ...systems import ConditionOnOther, Distance, Kinds, Mob, Pace, Ticks, behaviour, find_nearest, wanted, written
from ...systems.conditions.facts import sitting
from ...systems.physics.collision import is_free
from ...systems.physics.impulses import teleport
from ...systems.sensing.allies import owner_of
from ...terrain import Cell, PathType
from ...terrain.geometry import body_box, cell_of, foot_of
from .whims import now_and_then

REPATH_TICKS = 10
ALARM_RANGE, ALARM_TICKS = 12.0, 100  # a sitting mob gets up for an owner who was attacked this near and this lately
SIT = symbol("sit")


@kernel
def keep_up(mob: Mob, task: Task, other: Mob, speed: float, halts_at: float) -> bool:
    """Watch another, and walk after it. False while it is near enough."""
    mob.look_at(other.eyes, 30)
    if mob.distance_to(other.feet) < halts_at:
        mob.stop_walking()
        return False
    if task.ticks % REPATH_TICKS == 0:
        mob.walk_to(other.feet, speed, 1.0)
    return True


@behaviour(flags=["move", "look"])
class Follow:
    """Goes to the nearest of some kinds."""

    of: Kinds = written(["player"])
    where: ConditionOnOther = written("")
    speed: Pace = 1.0
    range: Distance = 16.0
    halts_at: Distance = 3.0
    interval: Ticks = 20  # the mean wait between looks
    patience: Ticks = 600

    def can_start(self, mob: Mob, task: Task) -> bool:
        if not now_and_then(mob, self.interval):
            return False
        other = find_nearest(mob, wanted(self.of, self.range, sight=False, where=self.where))
        task.subject = other.id if other.exists else 0
        return other.exists and mob.distance_to(other.feet) > self.halts_at

    def tick(self, mob: Mob, task: Task) -> bool:
        other = mob.find(task.subject)
        if not other.exists or task.ticks > self.patience or mob.distance_to(other.feet) > self.range:
            return False
        return keep_up(mob, task, other, self.speed, self.halts_at)

    def stop(self, mob: Mob, task: Task, interrupted: bool) -> None:
        mob.stop_walking()


@behaviour(flags=["move", "look"])
class FollowOwner:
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
            if not self.beta:
                jumped = _jump_near(mob, cell_of(owner.feet))
            else:
                jumped = (
                    task.ticks > 0 and mob.route.status == Status.NO_ROUTE and _jump_to_ring(mob, cell_of(owner.feet))
                )
            if jumped:
                return False
        return keep_up(mob, task, owner, self.speed, self.halts_at)

    def stop(self, mob: Mob, task: Task, interrupted: bool) -> None:
        mob.stop_walking()


@kernel
def _jump_near(mob: Mob, middle: Cell) -> bool:
    for _ in range(10):
        x, y, z = mob.between(-3, 3), mob.between(-1, 1), mob.between(-3, 3)
        if max(abs(x), abs(z)) >= 2 and _land(mob, Cell(middle.x + x, middle.y + y, middle.z + z)):
            return True
    return False


@kernel
def _jump_to_ring(mob: Mob, middle: Cell) -> bool:
    for x in range(-2, 3):
        for z in range(-2, 3):
            if max(abs(x), abs(z)) == 2 and _land(mob, Cell(middle.x + x, middle.y, middle.z + z)):
                return True
    return False


@kernel
def can_stand(mob: Mob, cell: Cell, width: float, height: float) -> bool:
    """Whether a body of this size fits in a cell, dry and unharmed, on a firm floor."""
    terrain = mob.terrain
    floor = terrain.block_at(cell.x, cell.y - 1, cell.z)
    firm = terrain.has_cell(*cell) and floor.cube and floor.plain and floor.path == PathType.OPEN
    return firm and terrain.block_at(*cell).plain and is_free(terrain, body_box(foot_of(cell), width, height), True)


@kernel
def _land(mob: Mob, cell: Cell) -> bool:
    if not can_stand(mob, cell, mob.box.width, mob.box.height):
        return False
    teleport(mob, foot_of(cell))
    return True


@behaviour(flags=["move", "jump"])
class Sit:
    """Stays where its owner has told it to, unless the owner is attacked nearby."""

    def can_start(self, mob: Mob, task: Task) -> bool:
        return _obeys(mob) and mob.contact.on_ground

    def start(self, mob: Mob, task: Task) -> None:
        mob.show(SIT, FOREVER)

    def tick(self, mob: Mob, task: Task) -> bool:
        return _obeys(mob)

    def stop(self, mob: Mob, task: Task, interrupted: bool) -> None:
        mob.show(0, 0)


@kernel
def _obeys(mob: Mob) -> bool:
    if not sitting(mob) or mob.contact.water_depth > 0:
        return False
    owner = mob.find(owner_of(mob))
    if not owner.alive or mob.distance_to(owner.feet) > ALARM_RANGE:
        return True
    return mob.clock.tick - owner.last_hurt.tick > ALARM_TICKS or not mob.find(owner.last_hurt.by).alive

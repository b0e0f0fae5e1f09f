"""Moving through the air with no route: fluttering, charging and drifting."""

from ....components import Task
from ....ecs import kernel
from ....systems import Chance, Distance, Mob, Pace, Ticks, behaviour
from ....systems.combat.melee import strike
from ....systems.physics.impulses import launch
from ....terrain import Cell, Vec
from ....terrain.geometry import cell_of, foot_of, grown, overlap
from ..helpers import fits_at, now_and_then, toward
from ..parameters import Radius

EASING = 0.2  # the share of the difference from the wanted velocity that a flier makes up in a tick
REAIM_RANGE = 3.0


@behaviour()
class Flutter:
    """Slows its own fall."""

    keep: Chance = 0.6  # the share of its downward speed that it keeps each tick

    def can_start(self, mob: Mob, task: Task) -> bool:
        return not mob.contact.on_ground and mob.velocity.y < 0

    def tick(self, mob: Mob, task: Task) -> bool:
        velocity = mob.velocity
        if mob.contact.on_ground or velocity.y >= 0:
            return False
        launch(mob, Vec(velocity.x, velocity.y * self.keep, velocity.z))
        return True


@behaviour(flags=["move", "look"])
class Charge:
    """Flies or swims straight at where its target was, and hits it if they touch."""

    speed: Pace = 0.5  # blocks a tick
    nearest: Distance = 2.0
    chance: Chance = 0.25  # at each evaluation
    patience: Ticks = 100

    def can_start(self, mob: Mob, task: Task) -> bool:
        return mob.target.alive and mob.distance_to(mob.target.feet) > self.nearest and mob.chance(self.chance)

    def start(self, mob: Mob, task: Task) -> None:
        mob.choose_place(task, mob.target.eyes)

    def tick(self, mob: Mob, task: Task) -> bool:
        target = mob.target
        if not target.alive or task.ticks > self.patience:
            return False
        mob.look_at(target.eyes, 30)
        if overlap(grown(mob.bounds, 0.2, 0.2, 0.2), target.bounds):
            strike(mob, target)
            return False
        if mob.distance_to(target.feet) < REAIM_RANGE:
            x, y, z = target.eyes
            _ease(mob, toward(mob, Vec(x, y - mob.box.height / 2, z), self.speed))
            return True
        return _fly_on(mob, task, self.speed)


@behaviour(flags=["move"])
class Drift:
    """Now and then, floats straight to an empty place that is near. It is for fliers."""

    speed: Pace = 0.1  # blocks a tick
    interval: Ticks = 14  # the mean wait
    radius: Radius = 7
    height: Radius = 5

    def can_start(self, mob: Mob, task: Task) -> bool:
        if not now_and_then(mob, self.interval):
            return False
        x, y, z = cell_of(mob.feet)
        x, z = x + mob.between(-self.radius, self.radius), z + mob.between(-self.radius, self.radius)
        # It keeps within reach of the ground, or else its walk would take it ever higher.
        ceiling = mob.terrain.sky_height(x, z) + self.height if mob.terrain.has_column(x, z) else y
        cell = Cell(x, min(y + mob.between(-self.height, self.height), ceiling), z)
        mob.choose_place(task, foot_of(cell))
        return mob.terrain.has_cell(*cell) and fits_at(mob, foot_of(cell))

    def tick(self, mob: Mob, task: Task) -> bool:
        stopped = task.ticks > 0 and (mob.contact.blocked or task.ticks * self.speed > 3 * (self.radius + self.height))
        return not stopped and _fly_on(mob, task, self.speed)


@kernel
def _fly_on(mob: Mob, task: Task, speed: float) -> bool:
    """Make for the task's cell. False once it is there."""
    goal = mob.place_of(task)
    _ease(mob, toward(mob, goal, speed))
    return mob.distance_to(goal) > max(speed, 0.5)


@kernel
def _ease(mob: Mob, velocity: Vec) -> None:
    old, keep, (x, y, z) = mob.velocity, 1 - EASING, velocity
    launch(mob, Vec(keep * old.x + EASING * x, keep * old.y + EASING * y, keep * old.z + EASING * z))

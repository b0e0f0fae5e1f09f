"""Looking at others, at what a memory holds, and round about."""

from ...components import Task
from ...systems import (
    Chance,
    ConditionOnOther,
    Distance,
    Kinds,
    Mob,
    PlaceMemory,
    behaviour,
    find_nearest,
    wanted,
    written,
)
from ...terrain import Vec
from .helpers import choose


@behaviour(flags=["look"])
class LookAt:
    """Now and then, watches the nearest of some kinds for a few seconds."""

    of: Kinds = written(["player"])
    where: ConditionOnOther = written("")
    range: Distance = 8.0
    chance: Chance = 0.02  # at each evaluation

    def can_start(self, mob: Mob, task: Task) -> bool:
        if not mob.chance(self.chance):
            return False
        return choose(task, find_nearest(mob, wanted(self.of, self.range, where=self.where)))

    def start(self, mob: Mob, task: Task) -> None:
        task.timer = mob.between(40, 79)

    def tick(self, mob: Mob, task: Task) -> bool:
        other = mob.find(task.subject)
        if not other.exists or task.ticks >= task.timer or mob.distance_to(other.feet) > self.range:
            return False
        mob.look_at(other.eyes)
        return True


@behaviour(flags=["look"])
class Watch:
    """Looks at the entity or cell in a memory, while that is within range."""

    memory: PlaceMemory
    range: Distance = 16.0

    def can_start(self, mob: Mob, task: Task) -> bool:
        found, place = mob.recall_place(self.memory)
        return found and mob.distance_to(place) <= self.range

    def tick(self, mob: Mob, task: Task) -> bool:
        found, place = mob.recall_place(self.memory)
        if not found or mob.distance_to(place) > self.range:
            return False
        other = mob.recall_entity(self.memory)
        mob.look_at(other.eyes if other.exists else Vec(place.x, place.y + 0.5, place.z))
        return True


@behaviour(flags=["move", "look"])
class LookAround:
    """Now and then, stands and faces a random way."""

    chance: Chance = 0.02  # at each evaluation

    def can_start(self, mob: Mob, task: Task) -> bool:
        return mob.chance(self.chance)

    def start(self, mob: Mob, task: Task) -> None:
        task.timer, task.count = mob.between(20, 39), mob.between(-180, 179)

    def tick(self, mob: Mob, task: Task) -> bool:
        gaze = mob.gaze
        gaze.yaw, gaze.pitch, gaze.turn, gaze.ticks_left = task.count, 0.0, 10, 2
        return task.ticks < task.timer

"""Looking at others, at what a memory holds, and round about."""

from mobkit import (
    DONE,
    RUNNING,
    Chance,
    ConditionOnOther,
    Distance,
    Int32,
    Kinds,
    Mob,
    PlaceMemory,
    Progress,
    Task,
    Vec,
    behaviour,
    wanted,
    written,
)

from .common import knows_place


@behaviour(flags=["look"], known_as="LookAtPlayerGoal, SetEntityLookTargetSometimes")
class LookAt:
    """Now and then, watches the nearest of some kinds for a few seconds."""

    of: Kinds = written(["player"])
    where: ConditionOnOther = written("")
    range: Distance = 8.0
    chance: Chance = 0.02  # at each evaluation

    class State:
        duration: Int32 = 0

    def can_start(self, mob: Mob, task: Task) -> bool:
        return mob.chance(self.chance) and mob.choose(
            task, mob.find_nearest(wanted(self.of, self.range, where=self.where))
        )

    def start(self, mob: Mob, task: Task, state: State) -> None:
        state.duration = mob.between(40, 79)

    def tick(self, mob: Mob, task: Task, state: State) -> Progress:
        other = mob.find(task.subject)
        if not other.exists or task.ticks >= state.duration or mob.distance_to(other.feet) > self.range:
            return DONE
        mob.look_at(other.eyes)
        return RUNNING


@behaviour(flags=["look"], known_as="LookAtTargetSink")
class Watch:
    """Looks at the entity or cell in a memory, while that is within range."""

    memory: PlaceMemory
    range: Distance = 16.0

    def can_start(self, mob: Mob, task: Task) -> bool:
        return knows_place(mob, self.memory, self.range)

    def tick(self, mob: Mob, task: Task) -> Progress:
        found, place = mob.recall_place(self.memory)
        if not found or mob.distance_to(place) > self.range:
            return DONE
        other = mob.recall_entity(self.memory)
        mob.look_at(other.eyes if other.exists else Vec(place.x, place.y + 0.5, place.z))
        return RUNNING


@behaviour(flags=["move", "look"], known_as="RandomLookAroundGoal")
class LookAround:
    """Now and then, stands and faces a random way."""

    chance: Chance = 0.02  # at each evaluation

    class State:
        duration: Int32 = 0
        yaw: Int32 = 0

    def can_start(self, mob: Mob, task: Task) -> bool:
        return mob.chance(self.chance)

    def start(self, mob: Mob, task: Task, state: State) -> None:
        state.duration, state.yaw = mob.between(20, 39), mob.between(-180, 179)

    def tick(self, mob: Mob, task: Task, state: State) -> Progress:
        gaze = mob.gaze
        gaze.yaw, gaze.pitch, gaze.turn, gaze.ticks_left = state.yaw, 0.0, 10, 2
        return task.ticks < state.duration

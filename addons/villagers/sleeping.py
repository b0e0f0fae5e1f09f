"""Going to bed, and sleeping in it."""

from mobkit import (
    DONE,
    FAILED,
    RUNNING,
    Claimant,
    Distance,
    Holds,
    Int16,
    Mob,
    Pace,
    PlaceMemory,
    Progress,
    Task,
    Vec,
    Walks,
    behaviour,
    kernel,
    memory,
    symbol,
    written,
)
from mobkit.components import DAY, FOREVER, Ending, Status
from mobkit.terrain import cell_of, yaw_of

from .bedside import LYING, can_get_in, can_stand_at, has_room_to_lie, lying_place, nearest_bedside

SLEEP = symbol("sleep")
SLEPT_RECENTLY = memory("slept_recently", Holds.FLAG)
SNAP = 120  # degrees a tick: the head must come round at once, or it would drag the body back
IN_BED = 0.5  # how far a sleeper may be from the middle of its bed
BEDSIDE = 2.5  # from a bed's head to the furthest place beside it
GAIN = 1.0  # blocks nearer, after which a walk that fell short is worth another
RETRY_TICKS, MOST_WALKS = 40, 30
LENIENCE = 0.01  # blocks. Each walk asks for less, so it is not taken for the one that failed
_FINE = 1024  # parts of a block, in which a place beside a bed is kept


@behaviour(flags=["move"], known_as="SetWalkTargetFromBlockMemory")
class GoToBed(Walks):
    """Walks to a place beside the bed whose head is in a memory. It gives up a bed that it cannot get into."""

    memory: PlaceMemory = written("home")
    speed: Pace = 1.0

    class State:
        tried: Int16 = 0  # a bit for each place beside the bed that it could not get to
        making_for: Int16 = 0  # the number of a place
        gap: Int16 = 0  # whole blocks from there, as it set out
        walks: Int16 = 0  # that it has set out on

    def can_start(self, mob: Claimant, task: Task) -> bool:
        found, head = mob.recall_place(self.memory)
        if not found:
            return mob.refuse("it remembers no {:name}", self.memory)
        return not _is_beside(mob, head) or mob.refuse("it is at its bed already")

    def start(self, mob: Claimant, task: Task, state: State) -> None:
        state.tried = state.walks = 0

    def tick(self, mob: Claimant, task: Task, state: State) -> Progress:
        found, head = mob.recall_place(self.memory)
        if not found or _is_beside(mob, head):
            return DONE if found else FAILED
        if task.ticks and mob.walking:
            return RUNNING
        route = mob.route
        is_held_off = route.ending == Ending.UNSAFE or route.status != Status.NO_ROUTE
        if task.ticks and is_held_off and state.walks < MOST_WALKS:
            if task.ticks % RETRY_TICKS:
                return RUNNING  # A danger or a crowd is in the way, which is no fault of the bed.
        elif task.ticks and mob.distance_to(Vec(route.x, route.y, route.z)) > state.gap - GAIN:
            state.tried |= 1 << state.making_for
        number, place = nearest_bedside(mob, head, mob.feet, state.tried)
        if number < 0 or not has_room_to_lie(mob, head):
            mob.release_site(self.memory)
            return FAILED
        state.making_for, state.gap = number, min(int(mob.distance_to(place)), 30_000)
        state.walks = min(state.walks + 1, MOST_WALKS)
        mob.walk_to(place, self.speed, state.walks * LENIENCE)
        return RUNNING


@kernel
def _level_gap(mob: Mob, head: Vec) -> float:
    return mob.distance_to(Vec(head.x, mob.position.y, head.z))


@kernel
def _is_beside(mob: Mob, head: Vec) -> bool:
    near = _level_gap(mob, head) <= BEDSIDE and mob.contact.on_ground
    return near and has_room_to_lie(mob, head) and can_get_in(mob, mob.feet, head)


@behaviour(flags=["move", "look"], cooldown=100, writes=[SLEPT_RECENTLY], known_as="SleepInBed")
class Sleep:
    """Lies in the bed whose head is in a memory, until it is hurt or the bed is gone.

    It gets up where it got in, and then remembers `slept_recently` for a day.
    """

    memory: PlaceMemory = written("home")
    within: Distance = 2.5  # of the bed's head, on the level

    class State:
        x: Int16 = 0  # from the bed to where it stood
        y: Int16 = 0
        z: Int16 = 0

    def can_start(self, mob: Mob, task: Task) -> bool:
        found, head = mob.recall_place(self.memory)
        if not found:
            return mob.refuse("it remembers no {:name}", self.memory)
        gap = _level_gap(mob, head)
        if gap > self.within:
            return mob.refuse("its bed is {} blocks off, which is over {}", gap, self.within)
        if mob.contact.carried:
            return mob.refuse("it is riding")
        if not has_room_to_lie(mob, head):
            return mob.refuse("it has no room over its bed at {}", cell_of(head))
        if not can_get_in(mob, mob.feet, head):
            return mob.refuse("it cannot get into its bed at {} from where it stands", cell_of(head))
        return mob.contact.on_ground or mob.refuse("it is not on the ground")

    def start(self, mob: Mob, task: Task, state: State) -> None:
        head = mob.recall_place(self.memory)[1]
        place, feet = lying_place(mob, head), mob.feet
        state.x, state.y, state.z = _fine(feet.x - place.x), _fine(feet.y - place.y), _fine(feet.z - place.z)
        mob.choose_place(task, head)
        mob.show(SLEEP, FOREVER)
        mob.lie_down(place, yaw_of(place.x - head.x, place.z - head.z), LYING)

    def tick(self, mob: Mob, task: Task) -> Progress:
        found, head = mob.recall_place(self.memory)
        if not found or mob.contact.carried or not has_room_to_lie(mob, head):
            return DONE
        place, eyes = lying_place(mob, head), mob.eyes
        if task.ticks and (mob.distance_to(place) > IN_BED or mob.last_hurt.tick >= mob.clock.tick - 1):
            return DONE
        mob.look_at(Vec(eyes.x + place.x - head.x, eyes.y, eyes.z + place.z - head.z), SNAP)
        return RUNNING

    def stop(self, mob: Mob, task: Task, interrupted: bool, state: State) -> None:
        mob.show(0, 0)
        mob.remember(SLEPT_RECENTLY, 1.0, DAY)
        mob.stand_up(_getting_up_place(mob, task, Vec(state.x / _FINE, state.y / _FINE, state.z / _FINE)))


@kernel
def _fine(blocks: float) -> int:
    return round(min(max(blocks, -30.0), 30.0) * _FINE)


@kernel
def _getting_up_place(mob: Mob, task: Task, offset: Vec) -> Vec:
    """Where it got in; or if that is built over, the nearest other place; or else where it is."""
    (x, y, z), (found, head) = mob.feet, mob.place_from(task.subject)
    stood = Vec(x + offset.x, y + offset.y, z + offset.z)
    if not found or mob.distance_to(head) > 1 + IN_BED:
        return mob.feet  # It has been taken out of bed.
    if not has_room_to_lie(mob, head):
        return stood if can_stand_at(mob, stood) else mob.feet
    middle = lying_place(mob, head)
    stood = Vec(middle.x + offset.x, middle.y + offset.y, middle.z + offset.z)
    if can_stand_at(mob, stood) and can_get_in(mob, stood, head):
        return stood
    number, place = nearest_bedside(mob, head, stood, 0)
    return place if number >= 0 else mob.feet

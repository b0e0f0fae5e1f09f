"""What behaviours of many sorts share: steps, and tests that give their reasons."""

from mobkit import DONE, FAILED, RUNNING, Answer, Cell, Mob, Progress, Task, Vec, kernel
from mobkit.components import FOREVER, Status
from mobkit.terrain import WATER, cell_of, foot_of, length

REPATH_TICKS = 10


@kernel
def knows(mob: Mob, memory: int) -> bool:
    """Whether it has a memory."""
    return mob.remembers(memory) or mob.refuse("it remembers no {:name}", memory)


@kernel
def knows_place(mob: Mob, memory: int, within: float) -> bool:
    """Whether a memory holds a cell or an entity that is no further off than this."""
    found, place = mob.recall_place(memory)
    if not found:
        return mob.refuse("it remembers no {:name}", memory)
    gap = mob.distance_to(place)
    return gap <= within or mob.refuse("its {:name} is {} blocks off, which is over {}", memory, gap, within)


@kernel
def is_on_ground(mob: Mob) -> bool:
    return mob.contact.on_ground or mob.refuse("it is not on the ground")


@kernel
def has_no_route(mob: Mob, task: Task) -> bool:
    """Whether a walk that this task asked for has failed."""
    return task.ticks > 0 and mob.route.status == Status.NO_ROUTE


@kernel
def progress_of(answer: Answer) -> Progress:
    return DONE if answer.won else RUNNING if answer.pending else FAILED


@kernel
def face_target(mob: Mob) -> Mob:
    """Its target, to which it turns its head if that is alive."""
    target = mob.target
    if target.alive:
        mob.look_at(target.eyes, 30)
    return target


@kernel
def keep_up(mob: Mob, task: Task, other: Mob, speed: float, halts_at: float, touches: bool = False) -> bool:
    """Watch another, and walk after it. False while it is near enough and, if it `touches`, with nothing between."""
    mob.look_at(other.eyes, 30)
    if mob.distance_to(other.feet) < halts_at and (not touches or mob.can_touch(other.feet, halts_at)):
        mob.stop_walking()
        return False
    if task.ticks % REPATH_TICKS == 0:
        mob.walk_to(other.feet, speed, 1.0)
    return True


@kernel
def toward(mob: Mob, goal: Vec, speed: float) -> Vec:
    """The velocity that takes it straight at a point."""
    x, y, z = goal.x - mob.position.x, goal.y - mob.position.y, goal.z - mob.position.z
    scale = speed / max(length(x, y, z), 1e-6)
    return Vec(x * scale, y * scale, z * scale)


@kernel
def nearest_water(mob: Mob, reach: int, depth: int) -> tuple[bool, Vec]:
    """Whether there is water within some blocks to each side and below, and the nearest cell of it."""
    here, best, found = cell_of(mob.feet), mob.feet, False
    for x in range(here.x - reach, here.x + reach + 1):
        for z in range(here.z - reach, here.z + reach + 1):
            for y in range(here.y - depth, here.y + 2):
                place = foot_of(Cell(x, y, z))
                if mob.terrain.block_at(x, y, z).fluid == WATER:
                    if not found or mob.distance_to(place) < mob.distance_to(best):
                        best, found = place, True
    return found, best


@kernel
def lifetime(mob: Mob, ticks: int) -> int:
    """A draw from a `Span`, of which 0 is for ever."""
    return mob.draw(ticks) if ticks else FOREVER

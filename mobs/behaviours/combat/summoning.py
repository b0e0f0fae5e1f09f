"""Calling up other mobs."""

from mobkit import Cell, Count, Distance, EntityType, Mob, Radius, Task, Vec, behaviour, kernel
from mobkit.components import Summons
from mobkit.terrain import cell_of, foot_of, is_clear

TRIES = 10
ROOM_ACROSS, ROOM_UP = 1.4, 2.9  # the space that a summoned mob is given
JUMP = 1.3  # what is lower than this is no wall


@behaviour(cooldown=200, known_as="EvokerSummonSpellGoal")
class Summon:
    """Calls up mobs on the ground round it, while there are fewer than `cap` of them within `range`."""

    mob: EntityType
    count: Count = 1
    cap: Count = 1
    range: Distance = 16.0
    radius: Radius = 4  # within which they appear
    owned: bool = False  # it becomes their owner
    through_walls: bool = False  # they may appear beyond a wall or a fence, and on a roof

    def can_start(self, mob: Mob, task: Task) -> bool:
        kind = mob.type_name(self.mob)
        has_room = mob.count_near(kind, mob.feet, self.range, self.cap) < self.cap
        return has_room or mob.refuse(
            "it has reached its cap of {} {:name} within {} blocks", self.cap, kind, self.range
        )

    def start(self, mob: Mob, task: Task) -> None:
        here, left = cell_of(mob.feet), self.count
        for _ in range(TRIES * self.count):
            x, z = here.x + mob.between(-self.radius, self.radius), here.z + mob.between(-self.radius, self.radius)
            for y in range(here.y + 3, here.y - 4, -1):
                place = foot_of(Cell(x, y, z))
                if (
                    left
                    and mob.can_stand(place, ROOM_ACROSS, ROOM_UP)
                    and (self.through_walls or _is_on_its_side(mob, place))
                ):
                    call, left = mob.emit(Summons), left - 1
                    call.x, call.y, call.z = place
                    call.kind, call.owner = mob.type_name(self.mob), mob.id * self.owned
                    call.cap, call.range = self.cap, self.range + 2 * self.radius
                    break


@kernel
def _is_on_its_side(mob: Mob, place: Vec) -> bool:
    x, y, z = mob.feet
    eyes, there = Vec(x, y + min(JUMP, mob.box.height), z), Vec(place.x, place.y + JUMP, place.z)
    return place.y - y < JUMP and is_clear(mob.terrain, eyes, there)

"""Grazing, and following food."""

from ...components import BlockEdit, Task
from ...ecs import kernel, symbol
from ...systems import Blocks, BlockState, Chance, Distance, Holds, Mob, Pace, behaviour, memory, written
from ...systems.sensing.targeting import is_holding
from ...terrain import AIR, Cell
from ...terrain.geometry import cell_of

GRAZE = symbol("graze")
GRAZE_TICKS, BITE_AT = 40, 36
TEMPTING_PLAYER = memory("tempting_player", Holds.ENTITY)
REPATH_TICKS = 10


@behaviour(flags=["move", "look", "jump"])
class Graze:
    """Now and then, eats the plant that it stands in, or the grass that it stands on."""

    chance: Chance = 0.001  # at each evaluation
    plants: Blocks = written(["short_grass", "fern"])
    turf: Blocks = written(["grass_block"])
    leaves: BlockState = written("dirt")  # in place of the turf

    def can_start(self, mob: Mob, task: Task) -> bool:
        return mob.chance(self.chance) and mob.contact.on_ground and _mouthful(mob, self.plants, self.turf)[0]

    def start(self, mob: Mob, task: Task) -> None:
        mob.show(GRAZE, GRAZE_TICKS)

    def tick(self, mob: Mob, task: Task) -> bool:
        if task.ticks == BITE_AT:
            found, cell = _mouthful(mob, self.plants, self.turf)
            if found:
                edit = mob.emit(BlockEdit)
                edit.x, edit.y, edit.z = cell
                edit.state = self.leaves if cell.y + 1 <= mob.position.y else AIR
        return task.ticks < GRAZE_TICKS

    def stop(self, mob: Mob, task: Task, interrupted: bool) -> None:
        mob.show(0, 0)


@kernel
def _mouthful(mob: Mob, plants: int, turf: int) -> tuple[bool, Cell]:
    x, y, z = cell_of(mob.feet)
    if mob.bestiary.lists_name(plants, mob.terrain.block_at(x, y, z).name):
        return True, Cell(x, y, z)
    return mob.bestiary.lists_name(turf, mob.terrain.block_at(x, y - 1, z).name), Cell(x, y - 1, z)


@behaviour(flags=["move", "look"], sensors=["food_temptations"], cooldown=100)
class Tempt:
    """Follows a player who holds its `food`."""

    speed: Pace = 1.0
    halts_at: Distance = 2.5

    def can_start(self, mob: Mob, task: Task) -> bool:
        return _is_tempted(mob)

    def tick(self, mob: Mob, task: Task) -> bool:
        if not _is_tempted(mob):
            return False
        player = mob.recall_entity(TEMPTING_PLAYER)
        mob.look_at(player.eyes, 30)
        if mob.distance_to(player.feet) < self.halts_at:
            mob.stop_walking()
        elif task.ticks % REPATH_TICKS == 0:
            mob.walk_to(player.feet, self.speed, 1.0)
        return True

    def stop(self, mob: Mob, task: Task, interrupted: bool) -> None:
        mob.stop_walking()


@kernel
def _is_tempted(mob: Mob) -> bool:
    if not mob.remembers(TEMPTING_PLAYER):
        return False
    player = mob.recall_entity(TEMPTING_PLAYER)
    return player.alive and is_holding(player, mob.species.food)

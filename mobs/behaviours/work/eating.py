"""Grazing, and eating what is carried."""

from ....components import Task
from ....components.counters import Ate
from ....ecs import kernel, symbol
from ....systems import Blocks, BlockState, Chance, Items, Mob, Ticks, behaviour, written
from ....systems.spawning.breeding import Nourishment
from ....systems.species_registry import EMPTY_LIST
from ....terrain import AIR, Cell
from ....terrain.geometry import cell_of, foot_of
from ...facts import baby
from ..bases import EndsPose
from ..parameters import Points

GRAZE = symbol("graze")
GRAZE_TICKS, BITE_AT = 40, 36
GROWTH = 1200  # the ticks that a mouthful takes off a baby's growing up


@behaviour(flags=["move", "look", "jump"])
class Graze(EndsPose):
    """Now and then, eats the plant that it stands in, or the grass that it stands on."""

    chance: Chance = 0.001  # at each evaluation
    baby_chance: Chance = 0.02
    plants: Blocks = written(["short_grass", "fern"])
    turf: Blocks = written(["grass_block"])
    leaves: BlockState = written("dirt")  # in place of the turf

    def can_start(self, mob: Mob, task: Task) -> bool:
        hungry = mob.chance(self.baby_chance if baby(mob) else self.chance)
        return hungry and mob.contact.on_ground and _mouthful(mob, self.plants, self.turf)[0]

    def start(self, mob: Mob, task: Task) -> None:
        task.timer = 0  # 1 while it waits for its turn to bite
        mob.show(GRAZE, GRAZE_TICKS)

    def tick(self, mob: Mob, task: Task) -> bool:
        if task.ticks == BITE_AT - 1:
            mob.reserve_block(foot_of(_mouthful(mob, self.plants, self.turf)[1]))
        elif task.ticks == BITE_AT or task.timer:
            found, cell = _mouthful(mob, self.plants, self.turf)
            task.timer = found and _bite(mob, cell, self.leaves if cell.y + 1 <= mob.position.y else AIR)
        return task.ticks < GRAZE_TICKS


@kernel
def _bite(mob: Mob, cell: Cell, leaves: int) -> bool:
    """Says whether it must try again."""
    got = mob.take_block(foot_of(cell), EMPTY_LIST, leaves)
    if got.won:
        announce_meal(mob, got.block)
        if baby(mob):
            meal = mob.emit(Nourishment)
            meal.target, meal.ticks = mob.id, GROWTH
    return got.pending


@kernel
def announce_meal(mob: Mob, food: int) -> None:
    news = mob.emit(Ate)
    news.entity, news.food = mob.id, food


@kernel
def _mouthful(mob: Mob, plants: int, turf: int) -> tuple[bool, Cell]:
    x, y, z = cell_of(mob.feet)
    if mob.registry.lists_name(plants, mob.terrain.block_at(x, y, z).name):
        return True, Cell(x, y, z)
    return mob.registry.lists_name(turf, mob.terrain.block_at(x, y - 1, z).name), Cell(x, y - 1, z)


@behaviour(flags=["move", "look"])
class Eat(EndsPose):
    """Stands and eats one item from its hands or its inventory. `fetch` and `picks_up` get it there."""

    items: Items = written([])  # none means its `food`
    ticks: Ticks = 32
    heals: Points = 2.0

    def can_start(self, mob: Mob, task: Task) -> bool:
        items = self.items or mob.species.food
        return items != EMPTY_LIST and mob.find_items(items)[0] != 0

    def start(self, mob: Mob, task: Task) -> None:
        mob.show(GRAZE, self.ticks)

    def tick(self, mob: Mob, task: Task) -> bool:
        if task.ticks == self.ticks - 1:
            mob.reserve_entity(mob)  # against thieves, so that the meal ends on time
        if task.ticks < self.ticks:
            return True
        got = mob.take_item(mob, self.items or mob.species.food)
        if got.won:
            announce_meal(mob, got.item)
            meal = mob.emit(Nourishment)
            meal.target, meal.health = mob.id, self.heals
        return got.pending

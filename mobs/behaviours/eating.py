"""Grazing, and eating what is carried."""

from ...components import Task
from ...components.counters import Ate
from ...ecs import kernel, symbol
from ...systems import Blocks, BlockState, Chance, Items, Mob, Ticks, behaviour, written
from ...systems.conditions.facts import baby
from ...systems.life.growing import Nourishment
from ...systems.life.taking import Fate, carried
from ...terrain import AIR, Cell
from ...terrain.geometry import cell_of, foot_of
from .bases import Poses
from .items import take
from .parameters import Points

GRAZE = symbol("graze")
GRAZE_TICKS, BITE_AT = 40, 36
GROWTH = 1200  # the ticks that a mouthful takes off a baby's growing up


@behaviour(flags=["move", "look", "jump"])
class Graze(Poses):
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
        mob.show(GRAZE, GRAZE_TICKS)

    def tick(self, mob: Mob, task: Task) -> bool:
        if task.ticks == BITE_AT:
            found, cell = _mouthful(mob, self.plants, self.turf)
            if found:
                mob.set_block(foot_of(cell), self.leaves if cell.y + 1 <= mob.position.y else AIR)
                eat_block(mob, cell)
                if baby(mob):
                    meal = mob.emit(Nourishment)
                    meal.target, meal.ticks = mob.id, GROWTH
        return task.ticks < GRAZE_TICKS


@kernel
def eat_block(mob: Mob, cell: Cell) -> None:
    """Give the news that it has eaten the block in a cell."""
    news = mob.emit(Ate)
    news.entity, news.food = mob.id, mob.terrain.block_at(*cell).name


@kernel
def _mouthful(mob: Mob, plants: int, turf: int) -> tuple[bool, Cell]:
    x, y, z = cell_of(mob.feet)
    if mob.bestiary.lists_name(plants, mob.terrain.block_at(x, y, z).name):
        return True, Cell(x, y, z)
    return mob.bestiary.lists_name(turf, mob.terrain.block_at(x, y - 1, z).name), Cell(x, y - 1, z)


@behaviour(flags=["move", "look"])
class Eat(Poses):
    """Stands and eats one item from its hands or its inventory. `fetch` and `picks_up` get it there."""

    items: Items = written([])  # none means its `food`
    ticks: Ticks = 32
    heals: Points = 2.0

    def can_start(self, mob: Mob, task: Task) -> bool:
        items = self.items or mob.species.food
        task.subject = carried(mob, items) if items else 0
        return task.subject != 0

    def start(self, mob: Mob, task: Task) -> None:
        mob.show(GRAZE, self.ticks)

    def tick(self, mob: Mob, task: Task) -> bool:
        if task.ticks >= self.ticks:
            take(mob, task.subject, Fate.EATEN).health = self.heals
        return task.ticks < self.ticks

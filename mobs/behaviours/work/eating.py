"""Grazing, and eating what is carried."""

from mobkit import (
    RUNNING,
    Blocks,
    BlockState,
    Cell,
    Chance,
    EndsPose,
    Items,
    Mob,
    Points,
    Progress,
    Task,
    Ticks,
    behaviour,
    kernel,
    symbol,
    written,
)
from mobkit.components import Ate, Nourishment
from mobkit.terrain import AIR, cell_of, foot_of

from ..common import is_on_ground, progress_of

GRAZE = symbol("graze")
GRAZE_TICKS, BITE_AT = 40, 36
GROWTH = 1200  # the ticks that a mouthful takes off a baby's growing up


@behaviour(flags=["move", "look", "jump"], known_as="EatBlockGoal")
class Graze(EndsPose):
    """Now and then, eats the plant that it stands in, or the grass that it stands on."""

    chance: Chance = 0.001  # at each evaluation
    baby_chance: Chance = 0.02
    plants: Blocks = written(["short_grass", "fern"])
    turf: Blocks = written(["grass_block"])
    leaves: BlockState = written("dirt")  # in place of the turf

    class State:
        is_waiting: bool = False  # for its turn to bite

    def can_start(self, mob: Mob, task: Task) -> bool:
        if not (mob.chance(self.baby_chance if mob.is_baby else self.chance) and is_on_ground(mob)):
            return False
        found = _mouthful(mob, self.plants, self.turf)[0]
        return found or mob.refuse("it stands in no {:names}, and on no {:names}", self.plants, self.turf)

    def start(self, mob: Mob, task: Task, state: State) -> None:
        state.is_waiting = False
        mob.show(GRAZE, GRAZE_TICKS)

    def tick(self, mob: Mob, task: Task, state: State) -> Progress:
        if task.ticks == BITE_AT - 1:
            mob.reserve_block(foot_of(_mouthful(mob, self.plants, self.turf)[1]))
        elif task.ticks == BITE_AT or state.is_waiting:
            found, cell = _mouthful(mob, self.plants, self.turf)
            state.is_waiting = found and _bite(mob, cell, self.leaves if cell.y + 1 <= mob.position.y else AIR)
        return task.ticks < GRAZE_TICKS


@kernel
def _bite(mob: Mob, cell: Cell, leaves: int) -> bool:
    """Says whether it must try again."""
    got = mob.take_block(foot_of(cell), leaves=leaves)
    if got.won:
        announce_meal(mob, got.block)
        if mob.is_baby:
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
    if mob.is_among(mob.terrain.block_at(x, y, z).name, plants):
        return True, Cell(x, y, z)
    return mob.is_among(mob.terrain.block_at(x, y - 1, z).name, turf), Cell(x, y - 1, z)


@behaviour(flags=["move", "look"])
class Eat(EndsPose):
    """Stands and eats one item from its hands or its inventory. `fetch` and `picks_up` get it there."""

    items: Items = written([])  # none means its `food`
    ticks: Ticks = 32
    heals: Points = 2.0

    def can_start(self, mob: Mob, task: Task) -> bool:
        items = self.items or mob.food
        if not items:
            return mob.refuse("it has no `items` to eat, and no `food`")
        return mob.find_items(items)[0] != 0 or mob.refuse("it carries no {:names}", items)

    def start(self, mob: Mob, task: Task) -> None:
        mob.show(GRAZE, self.ticks)

    def tick(self, mob: Mob, task: Task) -> Progress:
        if task.ticks == self.ticks - 1:
            mob.reserve_entity(mob)  # against thieves, so that the meal ends on time
        if task.ticks < self.ticks:
            return RUNNING
        got = mob.take_item(mob, self.items or mob.food)
        if got.won:
            announce_meal(mob, got.item)
            mob.heal(self.heals)
        return progress_of(got)

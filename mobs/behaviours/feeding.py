"""Grazing, following food, and fetching and dropping items."""

from ...components import BlockEdit, ItemStack, Motion, Status, Task
from ...components.counters import Ate
from ...ecs import kernel, symbol
from ...systems import (
    Blocks,
    BlockState,
    Chance,
    Distance,
    Holds,
    Items,
    Mob,
    Pace,
    Span,
    Ticks,
    behaviour,
    memory,
    written,
)
from ...systems.conditions.facts import baby
from ...systems.life.death import drop_item
from ...systems.life.growing import Nourishment
from ...systems.sensing.targeting import is_holding
from ...terrain import AIR, Cell
from ...terrain.geometry import cell_of, grown
from .following import keep_up
from .whims import now_and_then

GRAZE = symbol("graze")
GRAZE_TICKS, BITE_AT = 40, 36
TEMPTING_PLAYER = memory("tempting_player", Holds.ENTITY)
GROWTH = 1200  # the ticks that a mouthful takes off a baby's growing up


@behaviour(flags=["move", "look", "jump"])
class Graze:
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
                edit = mob.emit(BlockEdit)
                edit.x, edit.y, edit.z = cell
                edit.state = self.leaves if cell.y + 1 <= mob.position.y else AIR
                eat_block(mob, cell)
                if baby(mob):
                    meal = mob.emit(Nourishment)
                    meal.target, meal.ticks = mob.id, GROWTH
        return task.ticks < GRAZE_TICKS

    def stop(self, mob: Mob, task: Task, interrupted: bool) -> None:
        mob.show(0, 0)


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
        keep_up(mob, task, mob.recall_entity(TEMPTING_PLAYER), self.speed, self.halts_at)
        return True

    def stop(self, mob: Mob, task: Task, interrupted: bool) -> None:
        mob.stop_walking()


@kernel
def _is_tempted(mob: Mob) -> bool:
    if not mob.remembers(TEMPTING_PLAYER):
        return False
    player = mob.recall_entity(TEMPTING_PLAYER)
    return player.alive and is_holding(player, mob.species.food)


@behaviour(flags=["move", "look"], cooldown=20)
class Fetch:
    """Walks to the nearest dropped item of some kinds. It takes it if that is among what it `picks_up`."""

    items: Items = written([])  # none means what it picks up
    speed: Pace = 1.0
    range: Distance = 8.0
    interval: Ticks = 10  # the mean wait between looks
    patience: Ticks = 200

    def can_start(self, mob: Mob, task: Task) -> bool:
        if not now_and_then(mob, self.interval):
            return False
        grid, box, least = mob.grid, grown(mob.bounds, self.range, 0.0, self.range), self.range
        items, takes_any = self.items or mob.species.picks_up, mob.species.picks_up_all and not self.items
        task.subject = 0
        for strip in range(*grid.strips(box)):
            for index in range(*grid.span(strip, box)):
                other = mob.at(grid.bodies[index].row)
                if other.has(ItemStack) and other.has(Motion) and mob.distance_to(other.feet) < least:
                    if takes_any or mob.bestiary.lists_name(items, other.get(ItemStack).item):
                        task.subject, least = other.id, mob.distance_to(other.feet)
        return task.subject != 0

    def tick(self, mob: Mob, task: Task) -> bool:
        item = mob.find(task.subject)
        if not item.exists or task.ticks > self.patience or (task.ticks and mob.route.status == Status.NO_ROUTE):
            return False
        return keep_up(mob, task, item, self.speed, 1.0)

    def stop(self, mob: Mob, task: Task, interrupted: bool) -> None:
        mob.stop_walking()


@behaviour()
class Shed:
    """Drops items now and then, as a hen does eggs."""

    items: Items
    interval: Span = written([6000, 11999])

    def can_start(self, mob: Mob, task: Task) -> bool:
        # `count` is the tick on which the next is due.
        task.count = task.count or mob.clock.tick + mob.draw(self.interval)
        return mob.clock.tick >= task.count

    def start(self, mob: Mob, task: Task) -> None:
        task.count, index = 0, self.items
        while mob.bestiary.lists[index]:
            drop_item(mob, mob.feet, mob.bestiary.lists[index], 1, mob.luck())
            index += 1

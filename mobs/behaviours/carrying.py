"""Stealing, dropping and eating what is carried."""

from ...components import Status, Task
from ...ecs import kernel
from ...systems import Distance, EntityMemory, Items, Mob, Pace, Ticks, behaviour, can_see, written
from ...systems.life.melee import ATTACK, SWING_TICKS
from ...systems.life.taking import Fate, Taking, carried
from .feeding import GRAZE
from .following import keep_up
from .powers import Points


@kernel
def _take(holder: Mob, item: int, fate: Fate) -> Taking:
    taking = holder.emit(Taking)
    taking.holder, taking.item, taking.fate = holder.id, item, fate
    return taking


@behaviour(flags=["move", "look"], cooldown=20)
class Steal:
    """While its main hand is empty, goes to the mob in a memory, and takes an item from their hands or inventory."""

    source: EntityMemory = written("attack_target")
    items: Items = written([])  # none means any
    speed: Pace = 1.0
    reach: Distance = 1.5
    patience: Ticks = 400

    def can_start(self, mob: Mob, task: Task) -> bool:
        victim = mob.recall_entity(self.source)
        task.subject = victim.id if victim.alive and not mob.equipment.main_hand else 0
        return task.subject != 0 and carried(victim, self.items) != 0

    def tick(self, mob: Mob, task: Task) -> bool:
        victim = mob.find(task.subject)
        item = carried(victim, self.items) if victim.alive else 0
        if not item or task.ticks > self.patience or (task.ticks and mob.route.status == Status.NO_ROUTE):
            return False
        if keep_up(mob, task, victim, self.speed, self.reach) or not can_see(mob, victim):
            return True
        _take(victim, item, Fate.STOLEN).thief = mob.id
        mob.show(ATTACK, SWING_TICKS)
        return False

    def stop(self, mob: Mob, task: Task, interrupted: bool) -> None:
        mob.stop_walking()


@behaviour()
class Drop:
    """Lets go of one item from its hands or its inventory."""

    items: Items = written([])  # none means any

    def can_start(self, mob: Mob, task: Task) -> bool:
        return carried(mob, self.items) != 0

    def start(self, mob: Mob, task: Task) -> None:
        _take(mob, carried(mob, self.items), Fate.DROPPED)


@behaviour(flags=["move", "look"])
class Eat:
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
            _take(mob, task.subject, Fate.EATEN).health = self.heals
        return task.ticks < self.ticks

    def stop(self, mob: Mob, task: Task, interrupted: bool) -> None:
        mob.show(0, 0)

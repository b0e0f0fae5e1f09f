"""Hunger, and a behaviour that stills it. Try: mobkit view examples/forage.toml --plugin examples/forage.py"""

from mobkit import Blocks, BlockState, Column, Mob, Phase, Rows, Task, behaviour, component, system


@component
class Hunger:
    level: float = 1.0  # 1 is full, and 0 starving
    rate: float = 0.004  # lost in each tick


@system(Phase.LIFE)
def get_hungry(rows: Rows, hunger: Column[Hunger]) -> None:
    for row in rows:
        hunger[row].level = max(hunger[row].level - hunger[row].rate, 0.0)


@behaviour(flags=["move"], cooldown=20, needs=[Hunger])
class Forage:
    """Walks to the nearest berry bush, and eats it."""

    food: Blocks = ["sweet_berry_bush"]
    leaves: BlockState = "air"

    def can_start(self, mob: Mob, task: Task) -> bool:
        return mob.choose_block(task, self.food, within=12)

    def start(self, mob: Mob, task: Task) -> None:
        mob.walk_to(mob.place_of(task), within=1.5)

    def tick(self, mob: Mob, task: Task) -> bool:
        bush = mob.place_of(task)
        if not mob.can_touch(bush, 2):
            return mob.walking and mob.reserve_block(bush)  # so that the others choose another bush
        bite = mob.take_block(bush, self.food, self.leaves)
        if bite.won:
            mob.get(Hunger).level = 1.0
        return bite.pending

    def stop(self, mob: Mob, task: Task, interrupted: bool) -> None:
        mob.stop_walking()

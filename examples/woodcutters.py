"""Twelve woodcutters share 41 logs. Each log has one winner, so the storekeeper ends with exactly 41."""

from mobkit import Blocks, Items, Kinds, Mob, Simulation, Task, behaviour, wanted
from mobkit.components import Inventory


@behaviour(flags=["move"])
class Chop:
    """Walks to the nearest log that nobody else is going for, and takes it."""

    logs: Blocks = ["oak_log"]

    def can_start(self, mob: Mob, task: Task) -> bool:
        return mob.choose_block(task, self.logs, within=20)

    def start(self, mob: Mob, task: Task) -> None:
        mob.walk_to(mob.place_of(task), within=2)

    def tick(self, mob: Mob, task: Task) -> bool:
        log = mob.place_of(task)
        if not mob.can_touch(log, 4):
            return mob.walking and mob.reserve_block(log)
        got = mob.take_block(log, self.logs)
        mob.give_item(got.item, got.count)
        return got.pending


@behaviour(flags=["move"])
class Deliver:
    """Carries what it holds to the nearest of some mobs, and hands it over."""

    goods: Items = ["oak_log"]
    to: Kinds = ["storekeeper"]

    def can_start(self, mob: Mob, task: Task) -> bool:
        return mob.find_items(self.goods)[1] > 0 or mob.refuse("it has no {:items}", self.goods)

    def tick(self, mob: Mob, task: Task) -> bool:
        store = mob.find_nearest(wanted(self.to, 48.0, sight=False))
        if not store.alive:
            return False
        if not mob.can_touch(store.feet, 3):
            if task.ticks % 20 == 0:
                mob.walk_to(store.feet, within=2)
            return True
        got = mob.take_item(mob, self.goods, 64)
        store.give_item(got.item, got.count)
        return got.pending


SCENE = """
terrain = { kind = "flat", origin = [-16, -4, -16], size = [32, 16, 32] }
fill = [
    { from = [-6, 0, 8], to = [6, 2, 8], block = "oak_log" },
    { from = [8, 0, 0], to = [8, 1, 0], block = "oak_log" },
]
spawn = [
    { mob = "storekeeper", name = "store", at = [0.5, 0, -4.5] },
    { mob = "woodcutter", count = 12, from = [-4, 0, -2], to = [4, 0, 2] },
]

[mobs.woodcutter]
goals = [{ do = "deliver", priority = 1 }, { do = "chop", priority = 2 }]

[mobs.storekeeper]
components.Inventory = {}
"""

if __name__ == "__main__":
    sim = Simulation.from_toml(SCENE)
    print("standing:", sim.terrain.count_blocks()["oak_log"])
    sim.step(1200)
    print("delivered:", sim.world.get(sim.entity("store"), Inventory).slots["count"].sum())

# standing: 41
# delivered: 41

"""A behaviour in plain Python, for one mob at a time. Nothing is compiled, and a debugger can stop in it."""

from mobkit import Mob, Simulation, Task, Vec, behaviour
from mobkit.components import Arrived

ROUNDS = {"short": [(4, 0), (0, 0)], "long": [(6, 0), (6, 6), (0, 6), (0, 0)]}


@behaviour(flags=["move"], compiled=False)
class Patrol:
    """Walks from post to post, and takes the long way round at night."""

    speed: float = 1.0

    def start(self, mob: Mob, task: Task) -> None:
        task.count = 0

    def tick(self, mob: Mob, task: Task) -> bool:
        posts = ROUNDS["long" if mob.environment.time % 24_000 > 13_000 else "short"]
        if mob.walking:
            return True
        if task.count >= len(posts):
            return False
        x, z = posts[task.count]
        mob.walk_to(Vec(x + 0.5, mob.position.y, z + 0.5), self.speed)
        task.count += 1
        return True


SCENE = """
time = "midnight"
mobs.watchman = { extends = "iron_golem", goals = [{ do = "patrol", cooldown = 600 }] }
"""

if __name__ == "__main__":
    sim = Simulation.from_toml(SCENE)
    sim.on(Arrived, lambda arrival: print(arrival.x, arrival.z))
    sim.spawn("watchman", at=(0.5, 0, 0.5))
    sim.step(400)

# 6.5 0.5
# 6.5 6.5
# 0.5 6.5
# 0.5 0.5

"""A behaviour in plain Python, for one mob at a time. Nothing is compiled, and a debugger can stop in it."""

from mobkit import DONE, RUNNING, Mob, Progress, Simulation, Task, Vec, behaviour
from mobkit.components import Arrived

ROUNDS = {"short": [(4, 0), (0, 0)], "long": [(6, 0), (6, 6), (0, 6), (0, 0)]}


@behaviour(flags=["move"], compiled=False)
class Patrol:
    """Walks from post to post, and takes the long way round at night."""

    speed: float = 1.0

    class State:
        next_post: int = 0

    def start(self, mob: Mob, task: Task, state: State) -> None:
        state.next_post = 0

    def tick(self, mob: Mob, task: Task, state: State) -> Progress:
        posts = ROUNDS["long" if mob.environment.time % 24_000 > 13_000 else "short"]
        if mob.walking:
            return RUNNING
        if state.next_post >= len(posts):
            return DONE
        x, z = posts[state.next_post]
        mob.walk_to(Vec(x + 0.5, mob.position.y, z + 0.5), self.speed)
        state.next_post += 1
        return RUNNING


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

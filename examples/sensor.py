"""A sensor writes a memory, and TOML does the rest: this one makes a sheep run from the smell of blood."""

from mobkit import Distance, Kinds, Mob, NewEntityMemory, Simulation, sensor, wanted


@sensor(scan_rate=10)
class SmellBlood:
    """Remembers the nearest of some mobs, if it is wounded. Smell passes through walls."""

    of: Kinds = []  # any mob
    range: Distance = 8.0
    memory: NewEntityMemory = "wounded"

    def sense(self, mob: Mob) -> None:
        other = mob.find_nearest(wanted(self.of, self.range, sight=False))
        if other.alive and other.health.points < other.health.maximum:
            mob.remember(self.memory, other.id, ticks=40)


SCENE = """
[mobs.nervous_sheep]
extends = "sheep"
sensors = [{ use = "smell_blood", of = ["player"] }]
goals = [{ do = "flee", priority = 1, memory = "wounded", speed = 1.5 }]
"""

if __name__ == "__main__":
    sim = Simulation.from_toml(SCENE)
    sheep, player = sim.spawn("nervous_sheep", at=(0, 0, 0)), sim.spawn("player", at=(3, 0, 0))
    sim.step(20)
    print(sim.explain(sheep).running)
    sim.hurt(player, 1)
    sim.step(14)
    print(sim.explain(sheep).running)

# []
# ['flee']

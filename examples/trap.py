"""A block of your own: a gas vent that poisons everyone near whoever steps on it, and then has to fill up again."""

from mobkit import BlockState, Distance, EffectName, Mob, ReactingBlock, Simulation, Ticks, reaction, written


@reaction(on="on_step")
class Vent:
    """Gives an effect to the mob that steps on it and to those round that mob, and is then empty."""

    effect: EffectName = written("poison")
    ticks: Ticks = 60
    radius: Distance = 3.0
    empty: BlockState = written("[full=false]")

    def react(self, body: Mob, block: ReactingBlock) -> None:
        body.give_effect(self.effect, 1, self.ticks)
        for other in body.nearby(self.radius):
            other.give_effect(self.effect, 1, self.ticks)
        block.become(self.empty)


SCENE = """
fill = [{ from = [0, -1, 0], block = "gas_vent" }]

[blocks.gas_vent]
like = "stone"
properties.full = ["true", "false"]
on_step = { do = "vent", when = "full=true" }
on_update = { do = "become", into = "[full=true]", when = "full=false", side = "self", delay = 100 }
"""

if __name__ == "__main__":
    sim = Simulation.from_toml(SCENE)
    players = [sim.spawn("player", at=(x, 0, 0.5)) for x in (0.5, 2.5, 6.5)]  # on it, beside it and well away
    sim.step(80)
    print(sim.terrain.block((0, -1, 0)), [sim.evaluate(player, "health") for player in players])
    sim.teleport(players[0], (-6, 0, 0))
    sim.step(40)
    print(sim.terrain.block((0, -1, 0)))

# gas_vent[full=false] [0.9, 0.9, 1.0]
# gas_vent[full=true]

import pytest

from mobkit import ATTACK_TARGET, Mob
from mobkit.addons.architect.digging.components import BreakConsidered, BreakEnded
from mobkit.addons.architect.digging.report import report_digging

MOBS = """
[mobs.miner]
body = {{ width = {width}, height = {height} }}
attributes = {{ health = 20, speed = 0.25, follow_range = 64 }}
navigation = {{ doors = true, ladders = true, floats = true, penalties = {{ water = 2, water_border = 0 }} }}
components.Digger = {{ {digger} }}
goals = [{{ do = "float" }}, {{ do = "approach"{approach} }}]

[mobs.dummy]
extends = "player"
components.Health = {{ invulnerable = true }}
"""


class Hunt:
    """A mob that goes for a dummy, and all that it considers breaking."""

    def __init__(self, sim):
        self.sim, self.considered, self.ended = sim, sim.heard(BreakConsidered), sim.heard(BreakEnded)

    def start(self, at, quarry):
        self.quarry = self.sim.spawn("dummy", at=quarry)
        self.miner = self.send(at)
        return self

    def send(self, at):
        miner = self.sim.spawn("miner", at=at)
        self.sim.world.view(Mob, miner).remember(ATTACK_TARGET, self.quarry)
        return miner

    @property
    def report(self):
        return report_digging(self.sim.world, self.miner)

    def is_there(self, miner=None):
        return self.sim.holds(miner or self.miner, "target.distance < 2 and target.visible")

    def has_given_up(self):
        return self.sim.holds(self.miner, "abandoned")

    def finish(self, limit=1000):
        """Step until it arrives or gives up, and say whether it arrived."""
        self.sim.until(lambda: self.is_there() or self.has_given_up(), limit)
        return self.is_there()


@pytest.fixture(scope="session")
def hunt(scene):
    def make(*fills, digger="", approach="", width=0.6, height=1.95, **options):
        sim = scene(
            MOBS.format(digger=digger, approach=approach and f", {approach}", width=width, height=height), **options
        )
        for fill in fills:
            sim.fill(*fill)
        return Hunt(sim)

    return make

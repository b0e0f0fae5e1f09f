import pytest

from mobkit.addons.architect.player_beliefs import ENCOUNTER_GAP, HALF_LIFE, MAX_DOSSIERS
from mobkit.components import Health

JUDGE = """
[mobs.judge]
attributes = { health = 1000, follow_range = 96, knockback_resistance = 1 }
targets = [{ do = "commit" }]

[[mobs.judge.sensors]]
use = "wounds"

[[mobs.judge.sensors]]
use = "belief"
memory = "archer"
supported_when = "shot_by_target"
contradicted_when = "struck_by_target"
range = 12

[[mobs.judge.sensors]]
use = "change"
memory = "healed"
value = "target.health"
last = "last_health"

[[mobs.judge.sensors]]
use = "belief"
memory = "hides"
supported_when = "healed > 0 and target.roofed"
contradicted_when = "healed > 0"
"""


class Court:
    def __init__(self, sim):
        self.sim, self.judge = sim, sim.spawn("judge", at=(0.5, 0, 0.5))

    def visit(self, *causes, name="Wren", x=8.5, then=ENCOUNTER_GAP):
        """A player comes, deals these blows, and leaves. Returns how far the judge took it for an archer."""
        player = self.sim.spawn("player", at=(x, 0, 0.5), name=name)
        self.sim.step(3)
        for cause in causes:
            self.sim.hurt(self.judge, 1, by=player, cause=cause)
            self.sim.step(12)
        believed = self.sim.evaluate(self.judge, "archer")
        self.sim.remove(player)
        self.sim.world.clock.tick += then
        return believed

    def confidence(self, name="archer"):
        return {belief.player: round(belief.confidence, 6) for belief in self.sim.beliefs() if belief.name == name}


@pytest.fixture
def court(scene):
    return Court(scene(JUDGE))


def test_each_encounter_adds_a_fifth_and_counts_from_the_next(court):
    believed = [court.visit("projectile", "projectile") for _ in range(7)]
    assert believed == pytest.approx([0, 0.2, 0.4, 0.6, 0.8, 1, 1])


def test_coming_straight_back_is_the_same_encounter(court):
    court.visit("projectile", then=100)
    assert court.visit("projectile") == 0
    assert court.confidence() == {"Wren": 0.2}


def test_a_contradicted_belief_loses_more_and_sits_out_an_encounter(court):
    for _ in range(4):
        court.visit("projectile")
    assert [court.visit("attack", "attack"), court.visit(), court.visit()] == pytest.approx([0.8, 0, 0.45])


def test_beliefs_are_about_one_player_and_outlast_the_mob_that_formed_them(court):
    court.visit("projectile")
    court.sim.remove(court.judge)
    heir = Court(court.sim)
    assert (heir.visit(name="Holt"), heir.visit()) == (0, 0.2)
    assert [belief.player for belief in court.sim.explain(heir.judge).beliefs] == ["Wren"]


def test_what_it_did_not_see_is_no_evidence(court):
    court.visit("projectile", x=14.5)
    court.sim.fill((4, 0, -3), (4, 3, 3), "stone")
    court.visit("projectile")
    assert court.confidence() == {}


def test_healing_under_a_roof_supports_a_belief_and_healing_in_the_open_does_not(court):
    sim = court.sim
    sim.fill((7, 3, -1), (9, 3, 1), "stone")
    for name, x in (("Wren", 8.5), ("Holt", -8.5)):
        player = sim.spawn("player", at=(x, 0, 0.5), name=name, components={"Health": {"points": 5}})
        sim.step(12)
        sim.world.get(player, Health).points = 9
        sim.step(12)
        sim.remove(player)
    assert court.confidence("hides") == {"Wren": 0.2, "Holt": 0}


def test_a_belief_holds_for_twenty_days_and_then_halves_every_twenty(court):
    court.visit("projectile", then=HALF_LIFE - 100)
    assert court.confidence() == {"Wren": 0.2}
    court.sim.world.clock.tick += HALF_LIFE + 100
    assert court.confidence()["Wren"] == pytest.approx(0.1, rel=1e-3)


def test_only_the_latest_evidence_is_kept(court):
    for _ in range(9):
        court.visit("projectile")
    court.visit("attack")
    [belief] = court.sim.beliefs()
    assert [line.split()[0] for line in belief.evidence] == ["contradicted"] + ["supported"] * 7


def test_whoever_was_seen_longest_ago_makes_way(court):
    for name in ("Old", "Regular"):
        court.visit("projectile", name=name)
    for number in range(MAX_DOSSIERS - 1):
        court.visit(name=f"Guest{number}")
    assert court.confidence() == {"Regular": 0.2}


def test_beliefs_are_part_of_the_state(court):
    court.visit("projectile")
    saved = court.sim.snapshot()
    court.visit("projectile")
    court.visit("projectile", name="Holt")
    court.sim.restore(saved)
    assert court.confidence() == {"Wren": 0.2}
    assert court.visit(name="Holt") == 0

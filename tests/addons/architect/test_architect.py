import pytest

from mobkit import ATTACK_TARGET, Mob, Simulation, lab
from mobkit.components import BehaviourStarted, Breath, Pose, Position, Velocity
from mobkit.mobs import Library
from mobkit.mobs.lint.utility_sampling import sample_wins
from mobkit.schema.toml import DATA

ACTIONS = ["observe", "approach", "attack", "retreat", "fortify", "trap", "peek"]
DUMMY = """
[mobs.dummy]
extends = "player"
attributes = { health = 1000, knockback_resistance = 1 }
"""


def scores(sim, architect):
    return {score.action: score.score for score in sim.explain(architect).utility.scores}


def first_scores(scene, health, distance, *memories):
    """What it scores as it wakes, with these memories."""
    goals = ", ".join(memories)
    sim = scene(f"{DUMMY}\n[mobs.primed]\nextends = 'architect'\ngoals = [{goals}]")
    architect = sim.spawn("primed", at=(0.5, 0, 0.5), components={"Health": {"points": 40 * health}})
    sim.fill((-12, 0, 6), (-8, 2, 10), "stone")
    sim.fill((-11, 0, 7), (-9, 1, 9), "air")
    sim.fill((-10, 0, 6), (-10, 1, 6), "air")
    sim.spawn("dummy", at=(0.5 - distance, 0, 0.5), yaw=90)
    sim.step(41)
    return sim, architect


def test_the_scores_of_a_healthy_one_that_has_yet_to_observe(scene):
    sim, architect = first_scores(scene, 1, 20)
    sim.until(lambda: sim.holds(architect, "entrances"), 40)
    sim.until(lambda: sim.explain(architect).utility.scored_at == sim.tick - 1, 10)
    assert scores(sim, architect) == pytest.approx(
        dict(zip(ACTIONS, [1.8, 0.576, 0, 0.2, 0.195, 0.35, 0], strict=True))
    )


def test_the_scores_of_a_badly_hurt_one_in_a_melee(scene):
    sim, architect = first_scores(scene, 0.25, 2, "{ do = 'remember', memory = 'observed' }")
    assert scores(sim, architect) == pytest.approx(
        dict(zip(ACTIONS, [0, 0.0864, 0.432, 0.78, 0.15, 0, 0], strict=True))
    )


def test_no_action_is_dead_by_sampling():
    assert [record.action for record in sample_wins(Library(), "architect") if record.wins > 0.005] == ACTIONS


@pytest.mark.parametrize(("factor", "dead"), [(1.3, True), (2.8, False)])
def test_sampling_shows_that_the_untuned_trap_cannot_win_for_a_healthy_one_that_has_observed(factor, dead):
    trap = {
        "refuse": ["not target", "health < 0.5", "not observed", "melee_possible"],
        "factors": [{"when": "target.indoors", "times": factor}],
    }
    library = Library()
    library.add("heir", {"extends": "architect", "utility": {"actions": {"trap": trap}}}, "heir.toml")
    assert sample_wins(library, "heir")[ACTIONS.index("trap")].dead == dead


def test_every_action_wins_in_some_scenario():
    won = set()
    for name in ("trap", "fortify", "peek", "unbounded_retreat"):
        trial = lab.Trial(lab.load_scenarios(DATA / "scenarios" / "arena" / "mind" / f"{name}.toml")[0])
        while not trial.is_over and trial.sim.tick < 500:
            trial.step()
            won.add(trial.sim.explain(trial.sim.entity("architect")).utility.action)
        assert not trial.failures
    assert won == {None, *ACTIONS}


def test_its_blow_slows_and_chills_and_fire_hurts_it_more(scene):
    sim = scene(DUMMY)
    architect, dummy = sim.spawn("architect", at=(0.5, 0, 0.5)), sim.spawn("dummy", at=(2.5, 0, 0.5))
    sim.until(lambda: sim.health(dummy) < 1000, 45)
    assert sim.health(dummy) == 994
    assert sim.holds(dummy, "effects.count == 1") and sim.world.get(dummy, Breath).frost >= 58
    sim.hurt(architect, 4, cause="on_fire")
    assert sim.health(architect) == 34


def test_it_backs_off_and_circles_but_never_off_a_ledge(scene):
    sim = scene(DUMMY)
    sim.fill((-2, 0, -1), (2, 5, 1), "stone")
    architect, _ = sim.spawn("architect", at=(-0.5, 6, 0.5)), sim.spawn("dummy", at=(1.5, 6, 0.5))
    places = []
    for _ in range(400):
        sim.step()
        places.append(sim.at(architect))
    assert min(y for _, y, _ in places) == 6
    assert max(z for _, _, z in places) - min(z for _, _, z in places) > 0.8


def test_a_run_of_building_makes_what_it_observed_stale(scene):
    sim = scene(DUMMY)
    architect = sim.spawn("architect", at=(-9.5, 0, 0.5))
    sim.spawn("dummy", at=(9.5, 0, 0.5), yaw=90)
    sim.until(lambda: sim.holds(architect, "observed"), 45)
    for z in range(5):
        assert not sim.holds(architect, "stale")
        sim.set_block((12, 0, z), "stone")
        sim.step(3)
    assert sim.holds(architect, "stale")


def stalled(scene, core, count=1, **keys):
    """Mobs that stand and think for ever, and make random choices meanwhile."""
    sim = scene(f"""
        [mobs.thinker.utility]
        core = [{core}]
        running_bonus = 1
        actions.this = {{ do = "wait", ticks = [5, 40] }}
        actions.that = {{ do = "look_around" }}
        actions.other = {{ do = "stroll", interval = 0, radius = 2, cooldown = [100, 200] }}
    """)
    return sim, [sim.spawn("thinker", at=(4 * n % 40 - 19.5, 0, 8 * (n // 10) - 15.5), **keys) for n in range(count)]


def test_the_tell_changes_no_decision_and_no_random_draw(scene):
    runs = []
    for core in ("", "{ do = 'ponder' }"):
        sim, mobs = stalled(scene, core, 10)
        started, poses = sim.heard(BehaviourStarted), set()
        for _ in range(400):
            sim.step()
            poses |= {str(sim.world.get(mob, Pose).action) for mob in mobs}
        decisions = [(event.entity, event.behaviour) for event in started if event.behaviour != "ponder"]
        weighed = [score.weighed for mob in mobs for score in sim.explain(mob).utility.scores]
        runs.append((poses, decisions, weighed, [sim.world.column(cls).tobytes() for cls in (Position, Velocity)]))
    assert (runs[0][0], runs[1][0]) == ({""}, {"", "ponder", "ponder_chin"})
    assert runs[0][1:] == runs[1][1:]


@pytest.mark.parametrize(("equipment", "hands"), [({}, range(8, 26)), ({"chest": "iron_chestplate"}, [0])])
def test_the_head_tilts_at_six_ticks_and_a_third_raise_a_bare_arm_at_thirty_two(scene, equipment, hands):
    sim = scene("mobs.thinker.goals = [{ do = 'ponder', during = 'tick >= 10' }]")
    mobs = sim.spawn_many("thinker", 50, equipment=equipment, components={"BoundingBox": {"pushable": False}})

    def showing(pose, tick):
        sim.step(10 + tick - sim.tick)
        return sum(sim.world.get(mob, Pose).action == pose for mob in mobs)

    assert [showing("ponder", 5), showing("ponder", 6), showing("ponder_chin", 31)] == [0, 50, 0]
    assert showing("ponder_chin", 32) in hands


def test_in_its_scene_it_watches_seals_the_door_and_breaks_in_and_a_save_changes_nothing(tmp_path):
    sim = Simulation.from_scene("architect")
    architect, actions = sim.entity("Architect"), []
    while "attack" not in actions and sim.tick < 800:
        sim.step(5)
        actions.append(sim.explain(architect).utility.action)
    assert list(dict.fromkeys(filter(None, actions))) == ["observe", "trap", "approach", "attack"]
    assert sim.terrain.count_blocks()["blue_ice"] == 2 and sim.holds(architect, "digging.broken > 0")
    sim.log_out(sim.entity("Holt"))
    sim.save(tmp_path / "dusk.mobkit")
    sims = [sim, Simulation.load(tmp_path / "dusk.mobkit")]
    for each in sims:
        each.log_in("Holt")
        each.step(100)
    assert sims[0].state_hash() == sims[1].state_hash()


def test_a_row_of_pillars_reaches_past_one_who_stands_in_its_way(scene):
    sim = scene('mobs.mason.goals = [{ do = "take_cover", pillars = 3, cooldown = 1000 }]')
    mason, threat = sim.spawn("mason", at=(12.29, 0, 12.29)), sim.spawn("player", at=(11.15, 0, 11.15))
    sim.world.view(Mob, mason).remember(ATTACK_TARGET, threat)
    sim.step(40)
    assert sim.terrain.count_blocks()["packed_ice"] == 6

import pytest

from mobkit import Holds, Mob, behaviour, memory
from mobkit.components import Task

HOW_IT_ENDED = memory("how_it_ended", Holds.NUMBER)
FINISHED, INTERRUPTED = 1, 2


@behaviour()
class TellEnding:
    """Runs for ten ticks, and remembers which way it ended."""

    def tick(self, mob: Mob, task: Task) -> bool:
        return task.ticks < 10

    def stop(self, mob: Mob, task: Task, interrupted: bool) -> None:
        mob.remember(HOW_IT_ENDED, INTERRUPTED if interrupted else FINISHED)


@pytest.fixture
def grouped(scene):
    def make(behaviours, core=""):
        sim = scene(f"[mobs.m.group]\nbehaviours = [{behaviours}]\ncore = [{core}]")
        return sim, sim.spawn("m", at=(0.5, 0, 0.5))

    return make


def states(sim, mob):
    return [candidate.state for candidate in sim.explain(mob).candidates]


def test_equals_run_together_until_a_higher_one_interrupts_all_but_the_core(grouped):
    sim, mob = grouped(
        """{ do = "wait", priority = 1 }, { do = "wait", priority = 1, when = "tick > 1" },
        { do = "wait", priority = 2, when = "tick == 5", duration = 5 }""",
        core='{ do = "wait" }',
    )
    sim.step(5)
    assert states(sim, mob) == ["running", "running", "running", "condition_false"]
    sim.step(2)
    assert states(sim, mob) == ["running", "outranked", "outranked", "running"]
    assert sim.explain(mob).candidates[1].reason == "outranked by wait(when = tick == 5)"
    sim.step(5)
    assert states(sim, mob) == ["running", "running", "running", "condition_false"]


@pytest.mark.parametrize(("rival_at", "ending"), [(5, INTERRUPTED), (15, FINISHED)])
def test_stopping_and_being_interrupted_are_told_apart(grouped, rival_at, ending):
    sim, mob = grouped(
        f'{{ do = "tell_ending", when = "tick == 0" }}, {{ do = "wait", priority = 1, when = "tick == {rival_at}" }}'
    )
    sim.step(20)
    assert sim.explain(mob).memories["how_it_ended"] == ending


def test_a_period_counts_only_the_ticks_spent_idle(grouped):
    sim, mob = grouped('{ do = "wait", period = 10, ticks = 7 }')
    ticks = "".join(sim.step() or ("x" if sim.explain(mob).running else ".") for _ in range(80))
    assert ("x" * 7 + "." * 10) * 3 in ticks


def test_any_behaviour_can_be_the_evaluator_of_another(grouped):
    sim, mob = grouped('{ do = "wait", ticks = 100, evaluator = { do = "look_at", range = 4, chance = 1 } }')
    sim.step(5)
    assert states(sim, mob) == ["evaluator_refused"]
    player = sim.spawn("player", at=(3, 0, 0.5))
    sim.step()
    sim.remove(player)
    sim.step(5)
    assert states(sim, mob) == ["running"]


def test_the_group_sheep_follows_wheat_until_it_is_hit_and_then_runs(meadow):
    sheep = meadow.spawn("group_sheep", at=(0.5, 0, 0.5))
    meadow.spawn("player", at=(7.5, 0, 0.5), equipment={"main_hand": "wheat"})
    meadow.until(lambda: meadow.holds(sheep, "tempting_player.distance < 3"), 200)
    assert meadow.explain(sheep).running == ["tempt"]
    meadow.hurt(sheep, 1)
    meadow.until(lambda: meadow.explain(sheep).running == ["stroll"], 10)
    meadow.step()
    assert "outranked by stroll" in [c.reason for c in meadow.explain(sheep).candidates if c.name == "tempt"]
    meadow.step(145)
    assert meadow.explain(sheep).candidates[1].state == "condition_false"

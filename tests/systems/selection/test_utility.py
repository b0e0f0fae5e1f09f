import random

import numpy as np
import pytest

from mobkit.components import BehaviourStopped, Health
from mobkit.ecs import InputError
from mobkit.mobs import Library
from mobkit.mobs.lint.sample_inputs import SampledValues, evaluate_all
from mobkit.mobs.lint.utility_sampling import sample_wins

MOODY = """
[mobs.moody.utility]
jitter = 0
{settings}

[mobs.moody.utility.actions]
rest = {{ do = "wait", base = 0.5, refuse = "health < 0.2" }}
fret = {{ do = "wait", base = "1 - health", {fret} }}
"""


@pytest.fixture
def moody(scene):
    def make(settings="", fret="pose = 'fret'", **options):
        sim = scene(MOODY.format(settings=settings, fret=fret), **options)
        return sim, sim.spawn("moody", at=(0.5, 0, 0.5))

    return make


def set_health(sim, mob, share):
    sim.world.get(mob, Health).points = 20 * share


def action(sim, mob):
    return sim.explain(mob).utility.action


def scores(sim, mob):
    return {score.action: score for score in sim.explain(mob).utility.scores}


def test_the_best_score_runs_and_the_loser_is_interrupted(moody):
    sim, mob = moody()
    stops = sim.heard(BehaviourStopped)
    sim.step()
    assert action(sim, mob) == "rest"
    set_health(sim, mob, 0.3)
    sim.step(10)
    assert sim.explain(mob).running == ["fret"]
    assert [stop.interrupted for stop in stops] == [True]
    assert scores(sim, mob)["rest"].reason == "outscored by fret"


@pytest.mark.parametrize(("bonus", "winner"), [(1, "fret"), (1.2, "rest")])
def test_the_running_action_keeps_its_place_against_a_slightly_better_one(moody, bonus, winner):
    sim, mob = moody(f"running_bonus = {bonus}")
    sim.step()
    set_health(sim, mob, 0.45)
    sim.step(30)
    assert action(sim, mob) == winner


def test_scores_are_worked_out_once_a_period(moody):
    sim, mob = moody("period = 7")
    ticks = set()
    for _ in range(50):
        sim.step()
        ticks.add(sim.explain(mob).utility.scored_at)
    assert set(np.diff(sorted(ticks)[1:])) == {7}


def test_it_scores_at_once_when_told_to(moody):
    sim, mob = moody("period = 100000\nrescore_when = 'ticks_since_hurt <= 1'")
    sim.step(5)
    sim.hurt(mob, 15)
    sim.step()
    assert action(sim, mob) == "fret"


def test_a_refusal_is_exactly_zero_and_says_which(moody):
    sim, mob = moody()
    set_health(sim, mob, 0.1)
    sim.step()
    rest = scores(sim, mob)["rest"]
    assert (rest.score, rest.state, rest.refusal) == (0, "refused", "health < 0.2")


def test_factors_apply_in_order_and_a_missing_value_is_passed_over(moody):
    factors = "{ plus = 1 }, { when = 'burning', times = 9 }, { times = 'target.distance' }, { times = 3, plus = 0.5 }"
    sim, mob = moody(fret=f"factors = [{factors}]")
    sim.step()
    assert (scores(sim, mob)["fret"].score, scores(sim, mob)["fret"].factors) == (3.5, ["+1", "x3 +0.5"])


def test_a_lock_puts_off_scoring_until_it_lifts(moody):
    sim, mob = moody("locks = ['utility.held < 40']")
    sim.step()
    set_health(sim, mob, 0.1)
    sim.step(39)
    board = sim.explain(mob).utility
    assert (board.action, board.lock, board.scored_at) == ("rest", "utility.held < 40", 0)
    sim.step()
    assert action(sim, mob) == "fret"


def test_a_step_that_cannot_be_interrupted_is_a_lock(scene):
    sim = scene("""
        [mobs.moody.utility.actions]
        fret = { do = "wait", base = "1 - health" }
        nap.do = "sequence"
        nap.base = 0.5
        nap.tasks = [{ do = "wait", ticks = 30, interruptible = false }, { do = "wait" }]
    """)
    mob = sim.spawn("moody", at=(0.5, 0, 0.5))
    sim.step()
    set_health(sim, mob, 0.1)
    assert sim.until(lambda: action(sim, mob) == "fret", 40) == 31


def test_the_runner_up_runs_when_the_best_cannot_start(moody):
    sim, mob = moody(fret="when = 'burning'")
    set_health(sim, mob, 0.3)
    sim.step()
    assert action(sim, mob) == "rest"
    assert scores(sim, mob)["fret"].reason == "its condition is false: burning (burning is false)"


def test_an_action_that_is_cooling_down_is_refused(moody):
    sim, mob = moody(fret="ticks = 5, cooldown = 50")
    set_health(sim, mob, 0.3)
    sim.step(20)
    assert (action(sim, mob), scores(sim, mob)["fret"].refusal) == ("rest", "it is cooling down")
    sim.until(lambda: action(sim, mob) == "fret", 50)


def test_what_was_not_evaluated_says_so(moody):
    sim, mob = moody("when = 'utility.age >= 5'")
    assert {(score.score, score.state) for score in scores(sim, mob).values()} == {(None, "not_evaluated")}
    sim.step(5)
    assert {(score.score, score.state) for score in scores(sim, mob).values()} == {(None, "switched_off")}
    sim.step()
    assert scores(sim, mob)["rest"].score == 0.5


def test_jitter_splits_a_tie_evenly_and_alike_on_any_number_of_threads(scene):
    text = "mobs.torn.utility.actions = { this = { do = 'wait' }, that = { do = 'wait' } }"
    sims = [scene(text, threads=threads) for threads in (1, 2)]
    for sim in sims:
        mobs = sim.spawn_many("torn", 2100)
        sim.step(12)
    assert sims[0].state_hash() == sims[1].state_hash()
    assert 0.4 < np.mean([sim.holds(mob, "utility.action == 'this'") for mob in mobs]) < 0.6


def test_an_heir_can_change_one_number(scene):
    sim = scene(
        MOODY.format(settings="", fret="ticks = 0") + "[mobs.calm]\nextends = 'moody'\nutility.actions.rest.base = 3"
    )
    mob = sim.spawn("calm", at=(0.5, 0, 0.5))
    sim.step()
    assert [score.score for score in scores(sim, mob).values()] == [3, 0]


@pytest.mark.parametrize(
    ("keys", "complaint"),
    [
        ("refuse = ['helth < 1']", r"utility.actions.fret.refuse\[0\].*health"),
        ("factors = [{ when = 'burning' }]", r"factors\[0\].*`times` or `plus`"),
        ("factors = [{ times = 'tiem' }]", r"factors\[0\].times.*time"),
        ("bsae = 1", r"utility.actions.fret.bsae.*base"),
    ],
)
def test_a_mistake_names_its_key_and_the_likely_fix(moody, keys, complaint):
    with pytest.raises(InputError, match=complaint):
        moody(fret=keys)


def test_an_heir_need_not_repeat_the_actions_but_someone_must_have_some(scene):
    sim = scene(MOODY.format(settings="", fret="ticks = 0") + "[mobs.calm]\nextends = 'moody'\nutility.period = 5")
    assert list(scores(sim, sim.spawn("calm", at=(0.5, 0, 0.5)))) == ["rest", "fret"]
    with pytest.raises(InputError, match=r"utility\.actions: there is nothing to choose from"):
        scene("mobs.blank.utility.period = 5")


def wins(actions, **keys):
    library = Library()
    tables = {name: {"do": "wait", **table} for name, table in actions.items()}
    library.add("it", {"utility": {"actions": tables}, **keys}, "it.toml")
    return {record.action: record for record in sample_wins(library, "it")}


def test_sampling_finds_each_way_of_being_dead():
    records = wins(
        {
            "good": {"base": 0.6, "factors": [{"when": "target.visible", "times": 0.8}]},
            "weak": {"base": 0.3, "factors": [{"when": "burning", "times": 1.3}]},
            "barred": {"base": 9, "refuse": ["health < 0.5", "health >= 0.4"]},
            "impossible": {"base": 9, "when": "health > 1"},
        }
    )
    assert [name for name, record in records.items() if not record.dead] == ["good"]
    assert records["good"].wins == 1
    assert records["weak"].why == "at best it scores 0.39, when good scores 0.48"


def test_an_action_that_wins_only_rarely_is_not_called_dead():
    flags = [f"omen_{number}" for number in range(24)]
    actions = {"usual": {}, "rare": {"base": 2, "refuse": flags}, "far": {"base": "target.distance / 5000"}}
    records = wins(actions, memories=dict.fromkeys(flags, "flag"))
    assert [(record.wins, record.dead) for record in records.values()] == [(1, False), (0, False), (0, False)]


def test_the_sampler_reads_conditions_as_the_engine_does(meadow):
    choose = random.Random(1).choice

    def expression(depth):
        if not depth:
            return choose(["health", "burning", "on_ground", "target", "target.distance", "0", "0.5", "2"])
        operator = choose(["and", "or", "and not", "+", "-", "*", "/", "<", ">=", "==", "!="])
        return f"({expression(choose(range(depth)))} {operator} {expression(depth - 1)})"

    mob = meadow.spawn("walker", at=(0.5, 0, 0.5))
    set_health(meadow, mob, 0.5)
    meadow.step(3)
    inputs, known = SampledValues(meadow.spawner.linker.memories, {}, 16), {}
    for name in ("health", "burning", "on_ground", "target", "target.distance"):
        inputs.read(name)
        known |= {key: np.array([meadow.evaluate(mob, name)]) for key in inputs.all.keys() - known.keys()}
    for text in (expression(4) for _ in range(60)):
        assert evaluate_all(inputs.read(text), known)[0] == pytest.approx(meadow.evaluate(mob, text), nan_ok=True), text

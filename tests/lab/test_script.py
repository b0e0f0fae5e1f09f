import numpy as np
import pytest

from mobkit import InputError, lab

SCOUT = 'entity = "scout"'
ALIVE = f'[[check]]\n{SCOUT}\nalways = "health > 0"\n'


def test_an_event_repeats_up_to_its_last_tick(judge):
    hurts = f'do = "hurt", {SCOUT}, amount = 1, tick = 2, period = 12, last = 30'
    assert not judge('always = "health.points == 17 and total(just.hurt) == 0", from = 28', events=[hurts], ticks=60)


def test_events_with_conditions_wait_for_each_other(judge):
    events = [
        f'do = "walk_to", {SCOUT}, to = [5.5, 0, 0.5]',
        f'do = "hurt", {SCOUT}, amount = 1, when = "position.x > 2"',
        'do = "fill", from = [0, 3, 0], block = "stone", when = "true", watch = "scout"',
    ]
    filled = "changed([0, 3, 0], [1, 4, 1]) == 1"
    assert not judge(f'eventually = "{filled}"', f'never = "{filled} and position.x <= 2"', events=events)


def test_an_event_that_never_happens_fails_the_case(judge):
    waits = f'do = "stop", {SCOUT}, when = "burning"'
    assert judge('always = "health == 1"', events=[waits]) == [(40, "the event never happened")]


def test_hits_and_turning_back_are_counted(judge):
    events = [
        'do = "spawn", mob = "walker", name = "other", at = [0.5, 0, 3.5]',
        f'do = "attack", {SCOUT}, target = "other", tick = 5',
        f'do = "drive", {SCOUT}, forward = 0.3, yaw = -90, tick = 10',
        f'do = "drive", {SCOUT}, forward = -0.3, tick = 20',
    ]
    checks = ['eventually = "just.struck and just.still == 6"', 'always = "just.hits == 1", from = 6']
    assert not judge(
        *checks, 'eventually = "total(just.reversed) == 1"', 'never = "total(just.reversed) > 1"', events=events
    )


def test_a_run_ends_early_only_when_its_events_and_windows_are_over(write):
    def length(text):
        [scenario] = lab.load_scenarios(
            write(f'ends_early = true\n{text}\n[[check]]\n{SCOUT}\neventually = "true"\n{ALIVE}')
        )
        trial = lab.Trial(scenario)
        assert not trial.finish()
        return trial.sim.tick

    assert length("") == 1
    assert length(f'event = [{{ do = "stop", {SCOUT}, tick = 9 }}]') == 10
    assert length(f'[[check]]\n{SCOUT}\nnever = "burning"\nto = 25') == 25


def test_a_scenario_adds_to_the_base_that_it_extends(write):
    base = write(f"seeds = [7, 1337]\n{ALIVE}", "_base")
    child = base.with_name("child.toml")
    child.write_text(f'extends = "_base"\nticks = 5\n[[check]]\n{SCOUT}\nnever = "burning"')
    [scenario] = lab.load_scenarios(child)
    assert (scenario.ticks, list(scenario.seeds), len(scenario.checks)) == (5, [7, 1337], 2)


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        ('extends = "meadow"', "extends: files extend each other in a ring"),
        ('extends = "medow"', "extends: .*meadow"),
        ("seeds = []", "seeds"),
        ("seeds = 0", "seeds: give a number from 1 to 1000, or a list"),
        ("ends_early = true", "needs a check with `eventually`"),
        ('event = [{ do = "set_time", time = 0, when = "burning" }]', "`watch`"),
        (f'event = [{{ do = "stop", {SCOUT}, when = "burnin" }}]', r"event\[0\].when: .*burning"),
        (f'event = [{{ do = "stop", {SCOUT}, last = 9 }}]', "`period`"),
        ('event = [{ do = "maze", from = [0, 0, 0], to = [4, 1, 4], block = "ston" }]', "stone"),
        ('event = [{ do = "scatter", from = [0, 0, 0], to = [40, 0, 4], blocks = ["stone"] }]', "outside the terrain"),
    ],
)
def test_mistakes_are_named(write, text, complaint):
    with pytest.raises(InputError, match=complaint):
        lab.load_scenarios(write(f"{text}\n{ALIVE}"))


def laid_out(write, event, rotation, seed):
    """The layer of the feet from (1, 0) to (7, 6), in the scenario's own frame."""
    [scenario] = lab.load_scenarios(
        write(f"event = [{{ from = [1, 0, 0], to = [7, 0, 6], {event} }}]\n{ALIVE}", ticks=1)
    )
    trial = lab.Trial(scenario, rotation, seed)
    trial.finish()
    cell = trial.stage.turn.cell
    return np.array([[trial.sim.terrain.block(cell([x, 0, z])) == "stone" for z in range(7)] for x in range(1, 8)])


def test_a_scattering_follows_the_seed_and_not_the_rotation(write):
    event = 'do = "scatter", blocks = ["stone"], share = 0.5, spare = [{ from = [1, 0, 0], to = [2, 0, 6] }]'
    first, turned, other = (laid_out(write, event, *case) for case in ((0, 1), (90, 1), (0, 2)))
    assert (first == turned).all() and (first != other).any()
    assert 8 < first.sum() < 27 and not first[:2].any()


def test_a_maze_joins_its_rooms_by_just_enough_doorways(write):
    walls = laid_out(write, 'do = "maze", block = "stone"', 270, 3)
    assert not walls[::2, ::2].any() and walls[1::2, 1::2].all()
    assert (~walls).sum() == 16 + 15

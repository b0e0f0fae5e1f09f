import pytest

from mobkit import InputError, lab

SCOUT = 'entity = "scout"'


@pytest.mark.parametrize(
    ("event", "outcome"),
    [
        (f'do = "walk_to", {SCOUT}, to = [2.5, 0, -1.5]', "distance([2.5, 0, -1.5]) < 0.1 and route.z == -1.5"),
        (f'do = "drive", {SCOUT}, forward = 1, yaw = -90', "position.x > 3 and 0.49 < position.z < 0.51"),
        (f'do = "set", {SCOUT}, position = [3.25, 0, -2]', "position.x == 3.25 and position.z == -2"),
        (f'do = "set", {SCOUT}, velocity = [0, 0, -1]', "velocity.z < 0 and velocity.x == 0"),
        (f'do = "set", {SCOUT}, yaw = 200', "rotation.yaw == -160"),
        ('do = "hurt", every = "walker", amount = 5', "health.points == 15"),
        (f'do = "effect", {SCOUT}, effect = "levitation"', "position.y > 0.5"),
        ('do = "fill", from = [0, -1, 0], block = "air"', "position.y == -1"),
        ('do = "set_time", time = "midnight"', "night"),
        ('do = "set_weather", weather = "rain"', "weather == 'rain'"),
    ],
)
def test_an_event_has_its_effect_at_its_tick_in_every_rotation(judge, event, outcome):
    checks = f'to = 5, never = "{outcome}"', f'eventually = "{outcome}"'
    assert judge(*checks, events=[f"tick = 5, {event}"]) == []


def test_stop_ends_an_order(judge):
    events = [f'do = "walk_to", {SCOUT}, to = [8.5, 0, 0.5]', f'tick = 10, do = "stop", {SCOUT}']
    assert judge("from = 11, always = \"route.status == 'idle' and 1 < position.x < 3\"", events=events) == []


def test_a_spawned_entity_is_turned_with_the_world_and_can_strike(judge):
    events = [
        'do = "spawn", mob = "walker", name = "foe", at = [2.5, 0, 0.5], velocity = [0.1, 0, 0], yaw = 30',
        f'tick = 20, do = "hurt", {SCOUT}, amount = 1, by = "foe"',
    ]
    foe = 'entity = "foe", always = "position.x > 2.5 and position.z == 0.5 and rotation.yaw == 30"'
    assert judge(foe, 'eventually = "position.x < 0"', events=events) == []


def test_an_event_that_finds_nobody_is_an_error(judge):
    with pytest.raises(InputError, match="stop at tick 0 found no sheep"):
        judge('always = "true"', events=['do = "stop", every = "sheep"'])


def test_variants_add_to_lists_and_override_the_rest(write):
    short, long = lab.load_scenarios(
        write("""
            check = [{ entity = "scout", always = "alive" }]
            variants.short = {}
            variants.long = { ticks = 90, seed = 5, seeds = 2, check = [{ entity = "scout", never = "burning" }] }
        """)
    )
    assert (short.name, short.ticks, list(short.seeds), len(short.checks)) == ("trials/meadow/short", 40, [0], 1)
    assert (long.name, long.ticks, list(long.seeds), len(long.checks)) == ("trials/meadow/long", 90, [5, 6], 2)


def test_the_seed_moves_a_start_within_its_pen_and_alike_in_every_rotation(write):
    walls = '{ from = [-1, 0, -1], to = [1, 1, 4], block = "stone" }'
    pen = f'[{walls}, {{ from = [0, 0, 0], to = [0, 1, 3], block = "air" }}]'
    check = 'check = [{ entity = "scout", always = "alive" }]'
    [scenario] = lab.load_scenarios(write(f"jitter = 8\nfill = {pen}\n{check}", ticks=1))

    def start(rotation, seed):
        trial = lab.Trial(scenario, rotation, seed)
        trial.finish()
        return tuple(trial.stage.feet([1])[0])

    starts = [start(0, seed) for seed in range(12)]
    assert len(set(starts)) == 12 and start(90, 5) == start(270, 5) == starts[5]
    assert all(0.3 <= x <= 0.7 and y == 0 and 0.3 <= z <= 3.7 for x, y, z in starts)
    assert max(z for _, _, z in starts) > 2


@pytest.mark.parametrize("due", ["tick = 5", 'when = "tick >= 5"'])
def test_the_seed_delays_an_event_by_up_to_its_delay(write, due):
    event = f'event = [{{ {due}, delay = 3, do = "hurt", entity = "scout", amount = 1 }}]'
    [scenario] = lab.load_scenarios(write(f'{event}\ncheck = [{{ entity = "scout", always = "health == 1" }}]'))
    assert {lab.Trial(scenario, 0, seed).finish()[0].tick for seed in range(20)} == {6, 7, 8, 9}

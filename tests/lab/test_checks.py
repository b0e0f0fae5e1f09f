import pytest

from mobkit import lab

WALK = 'do = "walk_to", entity = "scout", to = [3.5, 0, 0.5]'
REMOVE = 'tick = 10, do = "remove", entity = "scout"'


@pytest.mark.parametrize(
    ("check", "failures"),
    [
        ('eventually = "tick == 40"', []),
        ('eventually = "tick == 41"', [(40, "it never held")]),
        ('always = "tick <= 40"', []),
        ('always = "tick != 17"', [(17, "it is false")]),
        ('never = "tick > 40"', []),
        ('never = "tick == 40"', [(40, "it is true")]),
        ('from = 5, to = 9, always = "5 <= tick <= 9"', []),
        ('from = 5, to = 9, never = "tick == 5"', [(5, "it is true")]),
        ('from = 5, to = 9, never = "tick == 9"', [(9, "it is true")]),
        ('from = 5, to = 9, eventually = "tick in [4, 10]"', [(9, "it never held")]),
        ('after = "tick == 20", to = 5, eventually = "tick == 25"', []),
        ('after = "tick == 20", to = 5, eventually = "tick == 26"', [(25, "it never held")]),
        ('after = "tick == 20", always = "total(1) == tick - 19"', []),
        ('after = "in_lava", always = "true"', [(40, "its `after` never held")]),
        ('after = "tick == 38", to = 5, always = "true"', [(40, "the run ended before its window did")]),
        ('every = "sheep", never = "burning"', [(40, "there was no entity to show it")]),
        ('always = "lifetime.ticks_left >= 0"', [(1, "it is false")]),
    ],
)
def test_each_sort_of_check_passes_and_fails_at_the_right_tick(judge, check, failures):
    assert judge(check) == failures


@pytest.mark.parametrize(
    "check",
    ['never = "burning"', 'from = 20, always = "true"', 'eventually = "not alive"', 'every = "mob", never = "0"'],
)
def test_a_check_fails_when_its_entity_is_gone(judge, check):
    assert judge(check, events=[REMOVE]) == [(11, "the entity no longer exists")]


def test_an_entity_that_may_vanish_is_excused_but_proves_nothing(judge):
    assert judge('never = "burning", may_vanish = true', events=[REMOVE]) == []
    assert judge('eventually = "burning", may_vanish = true', events=[REMOVE]) == [
        (40, "there was no entity to show it")
    ]


def test_a_check_on_a_type_takes_in_latecomers_and_needs_every_one(judge):
    late = 'tick = 10, do = "spawn", mob = "walker", at = [4.5, 0, 0.5]'
    assert judge('every = "walker", always = "position.x < 2"', events=[late]) == [(11, "it is false")]
    assert judge('every = "walker", eventually = "position.x < 2"', events=[late]) == [(40, "it never held")]


def test_boxes_and_distances_are_measured_in_the_scenarios_own_frame(judge):
    place = 'do = "set", entity = "scout", position = [2.9, 0, -1.5]'
    true = ["inside([2, 0, -2])", "touches([3, 1, -2])", "distance([-0.1, 4, -1.5]) == 5", "distance('scout') == 0"]
    false = ["inside([3, 0, -2])", "touches([2, -1, -2])", "touches([0, 0, -1], [4, 2, 0])", "just.moved"]
    checks = [f'always = "{text}"' for text in true] + [f'never = "{text}"' for text in false]
    assert judge(*checks, events=[place], ticks=3) == []


def test_a_route_is_seen_to_cross_cells_before_they_are_walked(judge):
    ahead = 'to = 2, eventually = "plans_through([2, 0, 0])"'
    beside = 'never = "plans_through([2, 0, 1]) or plans_through([2, -1, 0]) or plans_through([5, 0, 0])"'
    assert judge(ahead, beside, events=[WALK]) == []


def test_jumps_are_counted_and_a_knock_is_not_one(judge):
    events = [
        'do = "drive", entity = "scout", jump = true',
        'tick = 15, do = "stop", entity = "scout"',
        'tick = 30, do = "set", entity = "scout", velocity = [0, 0.42, 0]',
    ]
    assert judge('eventually = "tick == 40 and total(just.jumped) == 2"', events=events) == []


def test_a_walk_adds_up_to_its_length_its_turn_and_one_search(judge):
    sums = "2.9 < total(just.moved) < 3.2 and 89 < total(just.turned) < 91 and total(just.searched) == 1"
    assert judge(f'eventually = "tick == 40 and {sums}"', events=[WALK]) == []


def test_the_gap_between_searches_is_measured(judge):
    gap = 'never = "just.searched and just.search_gap == 7"'
    assert judge(gap, events=[WALK, f"tick = 7, {WALK}"]) == [(8, "it is true")]


def test_a_trace_follows_the_entity_up_to_the_failure(write):
    path = write("""
        mobs.hunter = { targets = [{ do = "nearest", of = ["walker"], interval = 1 }], goals = [{ do = "melee" }] }
        event = [{ do = "spawn", mob = "hunter", name = "wolf", at = [8.5, 0, 0.5] }]
        check = [{ entity = "wolf", always = "position.x > 7" }]
    """)
    trial = lab.Trial(lab.load_scenarios(path)[0], rotation=90)
    [failure] = trial.finish()
    trail, quarry = trial.trace.report(failure.entities)
    assert quarry["type"] == "walker"
    before, last = trail["ticks"][-2:]
    assert (trail["name"], trail["type"], len(trail["ticks"])) == ("wolf", "hunter", failure.tick)
    assert (last["tick"], last["route"], last["running"]) == (failure.tick, "moving", ["nearest", "melee"])
    assert last["position"][0] <= 7 < before["position"][0]

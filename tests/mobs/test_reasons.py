"""Every decision explains itself, in words that name the cause."""

import re

import pytest

from mobkit import Mob, Simulation, Task, Vec, behaviour, symbol
from mobkit.components import Goals, Kind
from mobkit.systems.api.behaviour import behaviours

FIELD = 'terrain = { kind = "flat", origin = [-48, -4, -48], size = [96, 16, 96] }\ntime = "midnight"\n'
GENERIC = re.compile(r"returned False|said no|[{}]|#\d{6}|\bnan\b|\binf\b")


def reasons(sim, mob):
    return {candidate.label: candidate.reason for candidate in sim.explain(mob).candidates}


def field(text=""):
    return Simulation.from_toml(FIELD + text)


def test_an_idle_sheep_gives_a_cause_for_each_of_its_goals():
    sim = field()
    sheep = sim.spawn("sheep", at=(0.5, 0, 0.5))
    sim.step(2)
    assert reasons(sim, sheep) == {
        "float": "it is not in deep water or lava",
        "panic": "not hurt in the last 40 ticks",
        "breed": "it is not in love, since it has not been fed",
        "tempt": "it has noticed no player near it who holds wheat",
        "follow_parent": "it is not a baby",
        "graze": "it starts by chance, 0.1% at each try",
        "stroll(prefers = pasture)": "it starts at random, about once in 120 ticks",
        "look_at": "no player within 6 blocks",
        "look_around": "it starts by chance, 2% at each try",
    }


@pytest.mark.parametrize(
    ("players", "reason"),
    [
        ({40: "survival"}, "no player within 35 blocks"),
        ({12: "survival", -20: "creative"}, "the nearest player, 12 blocks off, is out of sight"),
        ({12: "survival", -5: "creative"}, "the nearest player, 5 blocks off, is not in survival mode"),
    ],
)
def test_a_hunter_says_why_it_has_no_target(players, reason):
    sim = field('mobs.hunter = { extends = "zombie", goals = [] }')
    sim.fill((6, 0, -20), (6, 5, 20), "stone")
    hunter = sim.spawn("hunter", at=(0, 0, 0))
    for x, mode in players.items():
        sim.set_game_mode(sim.spawn("player", at=(x, 0, 0)), mode)
    sim.step(4)
    said = reasons(sim, hunter)
    assert said["nearest(of = player)"] == reason
    assert said["nearest(of = villager)"] == "no villager within 35 blocks"
    assert said["revenge"] == "not hurt in the last 100 ticks"


def test_reasons_count_those_who_came_or_went_since_the_tick():
    sim = field('mobs.watcher.goals = [{ do = "look_at", chance = 1e-9, range = 8 }]')
    watcher, gone = sim.spawn("watcher", at=(0, 0, 0)), sim.spawn("pig", at=(30, 0, 0))
    sim.step(2)
    assert reasons(sim, watcher) == {"look_at": "no player within 8 blocks"}
    sim.spawn("player", at=(3, 0, 0))
    sim.remove(gone)
    assert reasons(sim, watcher) == {"look_at": "it starts by chance, 1e-07% at each try"}


@pytest.mark.parametrize(
    ("when", "words"),
    [
        ("health < 0.5", "health < 0.5 (health is 0.75)"),
        ("night and health.points < 10 and burning", "health.points < 10 (health.points is 15)"),
        ("burning or day", "burning or day (burning is false, day is false)"),
        ("target.distance < 4", "target.distance < 4 (it remembers no attack_target)"),
        ("held == 'bow' or weather == 'rain'", "held == 'bow' or weather == 'rain' (held is empty, weather is clear)"),
    ],
)
def test_a_refused_condition_shows_the_value_that_failed(when, words):
    sim = field(f'mobs.idler.goals = [{{ do = "wait", when = "{when}" }}]')
    idler = sim.spawn("idler", at=(0, 0, 0))
    sim.set(idler, "Health", points=15)
    sim.step(2)
    assert reasons(sim, idler) == {"wait": f"its condition is false: {words}"}


@pytest.mark.parametrize("scene", ["zoo", "village", "nether", "ocean", "deep_dark", "architect"])
def test_no_shipped_mob_gives_a_generic_reason_and_asking_changes_nothing(scene):
    asked, left_alone = Simulation.from_scene(scene), Simulation.from_scene(scene)
    said = set()
    for ticks in (2, 61, 237):
        asked.step(ticks), left_alone.step(ticks)
        for mob in asked.world.ids(Goals):
            kind = asked.world.get(mob, Kind).name
            said |= {(kind, each.label, each.reason) for each in asked.explain(mob).candidates}
        assert asked.state_hash() == left_alone.state_hash()
    assert len(said) > 20
    assert [each for each in said if GENERIC.search(each[2]) or not each[2]] == []


def test_every_shipped_start_test_gives_a_reason_on_an_empty_field():
    required = {
        **dict.fromkeys(
            (
                "watch",
                "flee",
                "go_to",
            ),
            'memory = "home"',
        ),
        "mark": 'memory = "home", source = "home"',
        **dict.fromkeys(("take_target", "pick_up"), 'source = "attack_target"'),
        "claim": 'memory = "home", site = "home"',
        "release": 'memory = "home"',
        "tell": 'memory = "home", to = "attack_target"',
        "get_angry": 'at = "attack_target"',
        "go_to_block": 'blocks = ["gold_block"]',
        "shed": 'items = ["egg"]',
        "summon": 'mob = "tester"',
        "muster": 'quorum = 2, willing = "day"',
    }
    names = sorted(name for name, each in behaviours.items() if each.ours and "can_start" in each.hooks)
    tasks = ", ".join(f'{{ do = "{name}", {required.get(name, "priority = 0")} }}' for name in names)
    sim = field(f"mobs.tester.group.core = [{tasks}]")
    tester = sim.spawn("tester", at=(0.5, 0, 0.5))
    sim.step(3)
    refused = {each.name: each.reason for each in sim.explain(tester).candidates if each.state == "cannot_start"}
    assert len(refused) > 40
    assert {name: reason for name, reason in refused.items() if GENERIC.search(reason)} == {}


@pytest.mark.parametrize("compiled", [True, False])
def test_a_users_start_test_gives_its_own_reason_and_leaves_no_trace(compiled):
    @behaviour(compiled=compiled)
    class Fuss:
        def can_start(self, mob: Mob, task: Task) -> bool:
            task.count += 1
            mob.hurt(0.0, symbol("magic"))
            for other in mob.nearby(5.0):
                return mob.refuse("{} is at {}, {:.0%} of the way", other, other.feet, 0.25)
            return mob.distance_to(Vec(0, 0, 0)) > 100

    sim = field('mobs.fusser.goals = [{ do = "fuss" }]')
    fusser = sim.spawn("fusser", at=(0, 0, 0))
    sim.step(2)
    assert reasons(sim, fusser) == {"fuss": "Fuss.can_start returned False; it can say why with mob.refuse"}
    boat = sim.spawn("boat", at=(2.5, 0, -3))
    before = sim.state_hash()
    assert reasons(sim, fusser) == {"fuss": f"boat #{boat} is at 2.5, 0, -3, 25% of the way"}
    assert sim.state_hash() == before


def test_goals_that_are_alike_are_told_apart_by_a_short_label():
    sim = field()
    skeleton, villager = (reasons(sim, sim.spawn(kind, at=(0, 0, 0))) for kind in ("skeleton", "villager"))
    assert {"shoot(inaccuracy = 2)", "shoot(when = held == 'bow')"} <= skeleton.keys()
    assert "claim(memory = home)" in villager and max(map(len, villager)) <= 40


def test_the_distance_of_a_far_goal_is_said_to_be_old_once_the_mob_has_walked_on():
    sim = field('mobs.pilgrim = { attributes.follow_range = 35, goals = [{ do = "go_to", memory = "home" }] }')
    pilgrim = sim.spawn("pilgrim", at=(-20.5, 0, 0.5))
    sim.remember(pilgrim, "home", (19, 0, 0))
    sim.step(40)
    assert sim.explain(pilgrim).route == "when it set out, the goal was 40 blocks away, and it searches 35"

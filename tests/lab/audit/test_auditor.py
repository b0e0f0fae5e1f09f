"""Each fault is planted with a foolish mob, so that these hold however sensible the shipped ones are."""

import json

import pytest

from mobkit import DONE, RUNNING, InputError, Mob, Simulation, Task, Vec, behaviour
from mobkit.app.saves.playback import open_recording, verify
from mobkit.components import BlockChanged, Health, Hurt
from mobkit.lab.audit import Auditor, audit
from mobkit.render.view_state import ViewState


@behaviour(flags=["move"], compiled=False)
class Blunder:
    """Slides east after a pause, whatever is there."""

    up: float = 0.0
    ticks: int = 30

    def tick(self, mob: Mob, task: Task):
        if 20 <= task.ticks < 20 + self.ticks:
            mob.launch(Vec(0.2, self.up if task.ticks == 20 and self.up else mob.velocity.y, 0.0))
        return RUNNING


@behaviour(flags=["move"], compiled=False)
class Barge:
    """Steps two blocks east, into whatever is there."""

    def tick(self, mob: Mob, task: Task):
        if task.ticks == 20:
            mob.teleport(Vec(mob.feet.x + 2, mob.feet.y, mob.feet.z))
        return RUNNING


@behaviour(flags=["move"], compiled=False)
class Twirl:
    degrees: float = 20.0

    def tick(self, mob: Mob, task: Task):
        mob.rotation.yaw = mob.rotation.head_yaw = task.ticks * self.degrees % 360
        return RUNNING


@behaviour(flags=["move"], compiled=False)
class Shuttle:
    """Sets out for x = 8 and x = -8 in turn."""

    every: int = 20

    def tick(self, mob: Mob, task: Task):
        if task.ticks % self.every == 0:
            mob.walk_to(Vec(8.5 if task.ticks // self.every % 2 else -7.5, 0.0, 0.5))
        return RUNNING


@behaviour(flags=["move"], compiled=False)
class Hanker:
    """Keeps asking for a way to one place."""

    x: float = 6.5
    y: float = 0.0

    def tick(self, mob: Mob, task: Task):
        if task.ticks % 40 == 0:
            mob.walk_to(Vec(self.x, self.y, 0.5))
        return RUNNING


@behaviour(compiled=False)
class Potshot:
    """Shoots whoever is near, once."""

    def tick(self, mob: Mob, task: Task):
        for other in mob.nearby(8.0) if task.ticks == 5 else ():
            mob.hit(other, 3.0, "projectile")
        return DONE if task.ticks > 10_000 else RUNNING


@behaviour(compiled=False)
class Unlatch:
    def tick(self, mob: Mob, task: Task):
        if task.ticks == 60:
            mob.use_block(Vec(2.5, 0.5, 0.5))
        return RUNNING


@behaviour(compiled=False)
class Undermine:
    def tick(self, mob: Mob, task: Task):
        if task.ticks == 40:
            mob.set_block(Vec(0.5, -0.5, 0.5), 0)
        return RUNNING


RECKLESS = "navigation.seeks_air = false\nnavigation.resists_currents = false"


@pytest.fixture
def fool(scene):
    """A world with a mob at 0, 0, 0 that has some goals, and an auditor."""

    def make(goals, *boxes, keys="", more="", at=(0.5, 0, 0.5)):
        sim = scene(f'time_rate = 0\n[mobs.fool]\nextends = "walker"\ngoals = [{goals}]\n{RECKLESS}\n{keys}\n{more}')
        for *corners, block in boxes:
            sim.fill(corners[:3], corners[3:], block)
        sim.fool, sim.auditor = sim.spawn("fool", at=at), Auditor(sim)
        return sim

    return make


def kinds(sim, ticks):
    sim.step(ticks)
    return [incident.kind for incident in sim.auditor.incidents]


BLUNDER = '{ do = "blunder" }'
PIT = (2, -6, -3, 12, -1, 3, "air")
PEN = [(-2, 0, -2, 2, 0, 2, "oak_fence"), (-1, 0, -1, 1, 0, 1, "air")]
DEEP = (2, -6, -3, 12, -1, 3, "water")
HUNTER = '[mobs.hunter]\nextends = "walker"\ntargets = [{ do = "nearest", of = ["fool"] }]\n'


@pytest.mark.parametrize(
    ("box", "kind", "words"),
    [
        (PIT, "fall", "health (running blunder)"),
        ((2, -1, -3, 12, -1, 3, "lava"), "fire", "lost 4 health to lava"),
        ((2, -1, -3, 12, -1, 3, "magma_block"), "fire", "lost 1 health to hot_floor"),
        ((2, 0, 0, 2, 0, 0, "sweet_berry_bush[age=3]"), "injury", "lost 1 health to sweet_berry_bush"),
        ((2, 0, 0, 9, 0, 0, "wither_rose"), "injury", "lost 1 health to wither"),
        (DEEP, "drowning", "lost 2 health to drown, with air 5 blocks off"),
    ],
)
def test_harm_that_a_mob_walks_into_is_one_incident(fool, box, kind, words):
    sim = fool(BLUNDER, box)
    assert kinds(sim, 500) == [kind]
    [incident] = sim.auditor.incidents
    assert words in incident.explanation
    assert (incident.mob, incident.entity, incident.seed) == ("fool", sim.fool, 0)
    assert incident.at[0] > 1.5


def test_an_incident_has_the_tick_and_the_place_of_the_harm(fool):
    sim = fool(BLUNDER, PIT)
    sim.until(lambda: sim.health(sim.fool) < 20, 100)
    [incident] = sim.auditor.incidents
    assert (incident.tick, incident.at) == (sim.tick, sim.at(sim.fool))
    assert sim.auditor.mob_ticks == sim.tick


@pytest.mark.parametrize("deed", ["spawn", "teleport", "dig", "hit", "blast", "drive", "lava", "bury", "hurt"])
def test_what_the_user_does_is_not_held_against_a_mob(fool, deed):
    sim = fool("", PIT, at=(1.9, 0, 0.5))
    other = sim.spawn("walker", at=(-6.5, 0, 0.5))
    sim.step(40)
    {
        "spawn": lambda: setattr(sim, "fool", sim.spawn("fool", at=(-9.5, 9, 0.5))),
        "teleport": lambda: sim.teleport(sim.fool, (-9.5, 9, 0.5)),
        "dig": lambda: sim.fill((0, -6, -1), (1, -1, 1), "air"),
        "hit": lambda: sim.hurt(sim.fool, 0.5, by=other, cause="attack"),
        "blast": lambda: sim.explode((0.5, 0, 0.5), 1, breaks_blocks=False),
        "drive": lambda: sim.drive(sim.fool, forward=1, yaw=-90),
        "lava": lambda: sim.set_block((1, 0, 0), "fire"),
        "bury": lambda: sim.fill((1, 0, 0), (2, 1, 0), "stone"),
        "hurt": lambda: sim.hurt(sim.fool, 3, cause="fall"),
    }[deed]()
    wounds = sim.heard(Hurt)
    assert kinds(sim, 80) == []
    assert {"fall", "in_fire", "in_wall"} & {wound.cause for wound in wounds if wound.entity == sim.fool}


def test_a_fish_that_was_put_on_land_has_a_cause_and_one_that_jumped_out_has_none(fool):
    gills, pool = "components.Breath = { gills = true, air = 30, capacity = 30 }", (-1, -1, -1, 1, -1, 1, "water")
    stranded, leaper = fool("", keys=gills), fool('{ do = "blunder", up = 0.6 }', pool, keys=gills, at=(0.5, -1, 0.5))
    assert (kinds(stranded, 150), kinds(leaper, 150)) == ([], ["drowning"])
    assert stranded.health(stranded.fool) < 20


def test_a_mob_that_was_put_under_water_must_save_itself_if_it_can(fool):
    sealed = fool("", (-1, -6, -1, 1, -3, 1, "water"), at=(0.5, -6, 0.5))
    assert kinds(sealed, 400) == []
    assert sealed.health(sealed.fool) < 20
    assert kinds(fool("", DEEP, at=(5.5, -6, 0.5)), 400) == ["drowning"]


def test_sunlight_is_a_cause(fool):
    sim = fool("", keys="components.Sunburn = {}")
    assert kinds(sim, 300) == []
    assert sim.health(sim.fool) < 20


def test_a_shot_at_a_friend_is_an_incident_and_one_at_a_foe_is_not(fool):
    friends = fool('{ do = "potshot" }', more='[mobs.mate]\nextends = "walker"\nallies = ["fool"]')
    mate, stranger = friends.spawn("mate", at=(3, 0, 0)), friends.spawn("walker", at=(-3, 0, 0))
    assert kinds(friends, 20) == ["friendly_fire"]
    assert (friends.auditor.incidents[0].entity, friends.health(stranger)) == (mate, 17)

    foes = fool('{ do = "potshot" }', keys='targets = [{ do = "nearest", of = ["fool"], interval = 1 }]')
    rival = foes.spawn("fool", at=(3, 0, 0))
    assert (kinds(foes, 20), foes.health(rival)) == ([], 17)


def test_a_shove_off_a_ledge_names_the_shover_unless_that_is_a_foe(fool):
    for targets, expected in (("", ["shove"]), ('targets = [{ do = "nearest", of = ["walker"], interval = 1 }]', [])):
        sim = fool(BLUNDER, PIT, keys=targets)
        victim = sim.spawn("walker", at=(2.2, 0, 0.5), components={"Navigator": {"braces": False}})
        sim.step(80)
        found = [incident for incident in sim.auditor.incidents if incident.entity == victim]
        assert ([incident.kind for incident in found], sim.health(victim) < 20) == (expected, True)
        assert all(f"fool #{sim.fool}" in incident.explanation for incident in found)


@pytest.mark.parametrize(("block", "kind"), [("stone", "suffocation"), ("glass", "inside_block")])
def test_a_mob_in_a_wall_is_one_incident(fool, block, kind):
    sim = fool('{ do = "barge" }', (2, 0, -1, 3, 2, 1, block))
    assert kinds(sim, 150) == [kind]
    assert kind == "suffocation" or "inside glass at 2, 1, 0" in sim.auditor.incidents[0].explanation


def test_jumping_a_fence_is_an_escape_even_for_one_that_plans_such_jumps(fool):
    sim = fool('{ do = "blunder", up = 0.7 }', *PEN, keys="attributes.jump_strength = 0.9")
    assert kinds(sim, 100) == ["escape"]
    assert "round 0, 0, 0" in sim.auditor.incidents[0].explanation


def test_leaving_by_a_gap_is_no_escape(fool):
    sim = fool(BLUNDER, *PEN, (2, 0, 0, 2, 0, 0, "air"))
    assert kinds(sim, 100) == []
    assert sim.at(sim.fool)[0] > 4


def test_standing_still_is_stuck_only_if_there_is_a_route(fool):
    lame = fool('{ do = "hanker" }', keys="attributes.speed = 0")
    assert kinds(lame, 2000) == ["stuck"]
    assert "6, 0, 0, though a route of 6 blocks exists" in lame.auditor.incidents[0].explanation
    assert kinds(fool('{ do = "hanker" }', *PEN), 900) == []


def test_an_order_that_ends_stuck_is_an_incident(fool):
    sim = fool("", keys="attributes.speed = 0")
    sim.walk_to(sim.fool, (9.5, 0, 0.5))
    assert kinds(sim, 500) == ["stuck"]


@pytest.mark.parametrize(("degrees", "expected"), [(10, ["spinning"]), (180, ["spinning"]), (3, [])])
def test_spinning_and_twitching(fool, degrees, expected):
    assert kinds(fool(f'{{ do = "twirl", degrees = {degrees} }}'), 700) == expected


@pytest.mark.parametrize(("every", "expected"), [(20, ["dithering"]), (150, [])])
def test_turning_back_is_dithering_and_a_patrol_is_not(fool, every, expected):
    assert kinds(fool(f'{{ do = "shuttle", every = {every} }}'), 12 * every + 100) == expected


def test_goals_that_keep_displacing_each_other_are_dithering(fool):
    nag = '{ do = "wait", ticks = 4, cooldown = 4, flags = ["move"], priority = 1 }'
    assert kinds(fool(nag + ', { do = "twirl", degrees = 0, priority = 2 }'), 450) == ["dithering"]


@pytest.mark.parametrize(("other", "expected"), [("hay_block", ["retrying"]), ("stone", [])])
def test_retrying_needs_another_choice(fool, other, expected):
    wish = '{ do = "hanker", y = 5, priority = 1 }, { do = "go_to_block", blocks = ["hay_block"], priority = 2 }'
    sim = fool(wish, (6, 4, 0, 6, 4, 0, "hay_block"), (3, 0, 4, 3, 0, 4, other))
    assert kinds(sim, 900) == expected
    assert all("another hay_block at 3, 1, 4" in incident.explanation for incident in sim.auditor.incidents)


@pytest.mark.parametrize(("free_at", "expected"), [((4.5, 0, 6.5), ["retrying"]), ((6.5, 5, 1.5), [])])
def test_coveting_one_prey_is_retrying_if_another_can_be_had(fool, free_at, expected):
    sim = fool('{ do = "hanker", y = 5 }', (6, 4, 0, 6, 4, 1, "glass"))
    sim.remember(sim.fool, "attack_target", sim.spawn("walker", at=(6.5, 5, 0.5)))
    sim.spawn("walker", at=free_at)
    assert kinds(sim, 500) == expected


def test_a_gate_that_has_only_just_opened_is_no_reproach(fool):
    sim = fool('{ do = "hanker" }', *PEN)
    sim.step(398)
    sim.set_block((2, 0, 0), "air")
    assert kinds(sim, 400) == [] and sim.at(sim.fool)[0] > 6


def test_the_young_of_a_slime_that_was_put_in_lava_are_not_to_blame(fool):
    sim = fool("", (2, -2, -4, 12, -1, 4, "lava"), at=(-9.5, 0, 0.5))
    hurts = sim.heard(Hurt)
    sim.spawn("big_slime", at=(7.5, -1.5, 0.5))
    assert kinds(sim, 300) == [] and len({hurt.entity for hurt in hurts}) > 4


def test_a_rider_has_the_excuse_of_its_mount(fool):
    sim = fool("", PIT, at=(1.9, 0, 0.5))
    sim.mount(rider := sim.spawn("walker", at=(0, 0, 0)), sim.fool)
    foe = sim.spawn("walker", at=(-6.5, 0, 0.5))
    sim.step(60)
    sim.hurt(sim.fool, 1, by=foe, cause="attack")
    assert kinds(sim, 80) == []
    assert sim.health(rider) < 20


def test_a_long_queue_that_moves_is_not_stuck(fool):
    sim = fool("", (0, 0, -24, 0, 2, 23, "stone"), (0, 0, 0, 0, 1, 0, "air"), at=(-20, 0, -20))
    crowd = sim.spawn_many("walker", 60, **{"from": [-8, 0, -5], "to": [-1, 0, 5]})
    for walker in crowd:
        sim.walk_to(walker, (12.5, 0, 0.5), speed=0.6)
    assert sim.until(lambda: sim.step(19) or all(sim.at(walker)[0] > 1 for walker in crowd), 300) > 20
    assert kinds(sim, 0) == []


@pytest.mark.parametrize(("spare", "expected"), [(True, ["retrying"]), (False, [])])
def test_keeping_a_bed_that_it_cannot_use_is_retrying(fool, spare, expected):
    brain = """brain.core = [{ do = "claim", memory = "home", site = "home" }]
brain.activities.idle.tasks = [{ do = "sleep", within = 0.1 }]"""
    beds = [(x, 0, 0, x, 0, 0, "red_bed[part=head,facing=east]") for x in (2, 9)[: 1 + spare]]
    feet = [(x, 0, 0, x, 0, 0, "red_bed[part=foot,facing=east]") for x in (1, 8)[: 1 + spare]]
    sim = fool("", *beds, *feet, keys=brain)
    assert kinds(sim, 1400) == expected
    assert all("cannot sleep (its bed is 2" in incident.explanation for incident in sim.auditor.incidents)


@pytest.mark.parametrize(("hunter_at", "expected"), [(5.5, ["opened_way"]), (-0.5, []), (None, [])])
def test_opening_a_gate_matters_if_it_kept_a_foe_out(fool, hunter_at, expected):
    sim = fool('{ do = "unlatch" }', *PEN, (2, 0, 0, 2, 0, 0, "oak_fence_gate[facing=east]"), more=HUNTER)
    if hunter_at:
        sim.spawn("hunter", at=(hunter_at, 0, 0.5))
    assert kinds(sim, 80) == expected
    assert "open=true" in sim.terrain.block((2, 0, 0))


def test_opening_a_gate_is_no_matter_if_another_like_it_stands_open(fool):
    gates = [
        (2, 0, 0, 2, 0, 0, "oak_fence_gate[facing=east]"),
        (-2, 0, 0, -2, 0, 0, "oak_fence_gate[facing=east,open=true]"),
    ]
    sim = fool('{ do = "unlatch" }', *PEN, *gates, more=HUNTER)
    sim.spawn("hunter", at=(5.5, 0, 0.5))
    assert kinds(sim, 80) == [] and "open=true" in sim.terrain.block((2, 0, 0))


@pytest.mark.parametrize(("digger", "expected"), [("sapper", []), ("fool", ["fall"]), (None, ["fall"])])
def test_losing_its_floor_is_excused_only_if_a_stranger_took_it(fool, digger, expected):
    dig = '{ do = "undermine", when = "health > 0.9" }'
    shaft, more = (0, -7, 0, 0, -2, 0, "air"), f'[mobs.sapper]\nextends = "walker"\ngoals = [{dig}]'
    sim = fool("" if digger == "sapper" else dig, shaft, more=more)
    if digger:
        sim.spawn(digger, at=(3.5, 0, 0.5))
    changes = sim.heard(BlockChanged)
    assert kinds(sim, 100) == expected and sim.health(sim.fool) == 16
    assert [change.by for change in changes] == [sim.fool + (digger == "sapper")]


def test_costly_searches_that_keep_failing_are_retrying(scene):
    terrain = '{ kind = "flat", origin = [-160, -4, -160], size = [320, 16, 320] }'
    sim = scene("", terrain=terrain)
    sim.fill((0, 0, -160), (0, 2, 159), "stone")
    walker, sim.auditor = sim.spawn("walker", at=(-2.5, 0, 0.5)), Auditor(sim)
    for expected in ([], [], ["retrying"]):
        sim.walk_to(walker, (4.5, 0, 0.5))
        assert kinds(sim, 5) == expected
    assert "3 times, with over 10,000 nodes each" in sim.auditor.incidents[0].explanation


def test_a_mob_is_followed_when_rows_move(fool):
    sim = fool("", more='[mobs.top]\nextends = "walker"\ngoals = [{ do = "twirl" }]')
    top = sim.spawn("top", at=(9, 0, 9))
    for _ in range(5):
        sim.step(45)
        sim.remove(sim.fool)
        sim.fool = sim.spawn_many("fool", 1)[0]
    assert [(incident.kind, incident.entity) for incident in sim.auditor.incidents] == [("spinning", top)]


def test_auditing_changes_nothing():
    plain, watched = Simulation.from_scene("village"), Simulation.from_scene("village", threads=2)
    with Auditor(watched) as auditor:
        watched.step(700)
    plain.step(700)
    assert (watched.state_hash(), len(watched.systems)) == (plain.state_hash(), len(plain.systems))
    seen = auditor.mob_ticks
    watched.step(5)
    assert auditor.mob_ticks == seen > 700 * 40


def test_a_seek_takes_back_the_incidents_ahead_of_it(fool, tmp_path):
    sim = fool(BLUNDER, PIT)
    history = sim.keep_history()
    assert kinds(sim, 100) == ["fall"]
    [incident] = sim.auditor.incidents
    history.seek(5)
    assert kinds(sim, 1) == []
    assert (kinds(sim, 94), sim.auditor.incidents) == (["fall"], [incident])
    incident.record(sim, tmp_path / "fall")
    with pytest.raises(InputError, match="already holds a recording"):
        incident.record(sim, tmp_path / "fall")


CLIFF = """
terrain = { kind = "flat", origin = [-8, -8, -8], size = [24, 16, 16] }
fill = [{ from = [2, -6, -3], to = [12, -1, 3], block = "air" }]
mobs.lemming.goals = [{ do = "sequence", tasks = [{ do = "wait", ticks = 300 }, { do = "blunder" }] }]
spawn = [{ mob = "lemming", at = [0.5, 0, 0.5] }]
"""


def test_the_command_lists_incidents_and_records_them(mobkit, tmp_path):
    (tmp_path / "cliff.toml").write_text(CLIFF)
    command = ("audit", "cliff.toml", "--ticks", 400, "--seeds", "1..2", "--json", "--record", "found")
    code, out, _ = mobkit(*command)
    report = json.loads(out)
    assert (code, report["mob_ticks"]) == (1, 800)
    assert [(one["kind"], one["mob"], one["seed"]) for one in report["incidents"]] == [
        ("fall", "lemming", 1),
        ("fall", "lemming", 2),
    ]
    first = report["incidents"][0]
    assert verify(first["recording"]) == []
    sim = open_recording(first["recording"]).sim
    assert sim.world.get(first["entity"], Health).points == 20
    assert (ViewState().as_recorded(sim).selected, sim.tick) == (first["entity"], first["tick"])
    assert sim.world.get(first["entity"], Health).points < 20

    code, _, err = mobkit(*command)
    assert (code, "--overwrite" in err) == (2, True)
    assert mobkit(*command, "--overwrite")[0] == 1
    assert mobkit("audit", "cliff.toml", "--ticks", 100)[:2] == (0, "No incident in 100 mob-ticks.\n")
    assert [one.tick for one in audit(tmp_path / "cliff.toml", 400, [1]).incidents] == [first["tick"]]


@pytest.mark.parametrize("options", ["--seeds 5..1", "--seeds 1 --seed 2", "--overwrite", "--ticks -1"])
def test_the_command_refuses_bad_options(mobkit, options):
    assert mobkit("audit", "village", *options.split())[0] == 2

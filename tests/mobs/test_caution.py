"""Mobs open no door to a danger, do not run past one, and keep out of hazards however they move."""

import itertools

import pytest

from mobkit.components import BehaviourStopped, Hurt

NIGHT = 'time = "midnight"\ntime_rate = 0\n'
DUMMY = '[mobs.dummy]\nextends = "player"\nattributes = { health = 100000, knockback_resistance = 1 }\n'
STATUE = '[mobs.statue]\nextends = "zombie"\nattributes.speed = 0\n'
GATE = (5, 0, 0)


def yard(scene, text=NIGHT, **options):
    sim = scene(text, **options)
    sim.fill((-5, 0, -5), (5, 0, 5), "oak_fence")
    sim.fill((-4, 0, -4), (4, 0, 4), "air")
    sim.fill(GATE, GATE, "oak_fence_gate[facing=east]")
    return sim


def opens(sim, cell, ticks):
    for _ in range(ticks // 2):
        sim.step(2)
        if "open=true" in sim.terrain.block(cell):
            return True
    return False


@pytest.mark.parametrize("at", [(7.5, 0, 2.5), (-7.5, 0, 0.5), (0.5, 0, 9.5)])
def test_villagers_stay_in_a_yard_whichever_side_the_zombie_is_on(scene, at):
    sim = yard(scene)
    for z in range(-2, 3):
        sim.spawn("villager", at=(0.5, 0, z))
    sim.spawn("zombie", at=at)
    assert not opens(sim, GATE, 800)


def test_villagers_do_not_stroll_through_the_gate_of_a_pen(scene):
    sim = yard(scene, "time = 1000\ntime_rate = 0")
    villagers = [sim.spawn("villager", at=(7.5, 0, z)) for z in range(-3, 4)]
    assert not opens(sim, GATE, 2000)
    assert max(abs(sim.at(villager)[0] - 7.5) for villager in villagers) > 3


@pytest.mark.parametrize("count", [2, 3])
def test_a_file_gets_in_at_a_door_with_a_zombie_behind_the_town_wall(scene, count):
    sim = scene(NIGHT, terrain='{ kind = "flat", origin = [-12, -4, -12], size = [28, 12, 28] }')
    sim.fill((0, 0, 0), (6, 3, 5), "oak_planks")
    sim.fill((1, 0, 1), (5, 2, 4), "air")
    sim.fill((3, 0, 5), (3, 1, 5), "oak_door[facing=south]")
    sim.fill((-12, 0, -3), (15, 2, -3), "cobblestone")
    for x in (1, 2, 4):
        sim.set_block((x, 0, 1), "red_bed[part=head,facing=north]")
        sim.set_block((x, 0, 2), "red_bed[part=foot,facing=north]")
    villagers = [sim.spawn("villager", at=(3.5, 0, 8.5 + number)) for number in range(count)]
    sim.spawn("zombie", at=(3.5, 0, -3.5))
    sim.until(lambda: all(sim.holds(villager, "pose.action == 'sleep'") for villager in villagers), 400)


def test_a_villager_goes_to_bed_only_when_the_zombie_has_gone(scene):
    sim = scene(NIGHT)
    sim.fill((-4, 0, -4), (4, 3, 4), "stone")
    sim.fill((-3, 0, -3), (3, 2, 3), "air")
    sim.set_block((4, 0, 0), "oak_door[facing=east]"), sim.set_block((4, 1, 0), "oak_door[facing=east,half=upper]")
    sim.set_block((14, 0, 0), "red_bed[part=head]")
    villager, zombie = sim.spawn("villager", at=(0.5, 0, 0.5)), sim.spawn("zombie", at=(6.5, 0, 2.5))
    sim.until(lambda: sim.route(villager).reason == "unsafe", 400)
    assert sim.route(villager).why == f"the way there leads to zombie #{zombie}, which is a danger to it"
    assert not opens(sim, (4, 0, 0), 1500)
    sim.remove(zombie)
    sim.until(lambda: sim.holds(villager, "pose.action == 'sleep'"), 600)


def test_it_does_not_open_to_a_zombie_that_comes_while_it_is_on_its_way(scene):
    sim = yard(scene)
    sim.set_block((14, 0, 0), "red_bed[part=head]")
    villager = sim.spawn("villager", at=(-3.5, 0, 0.5))
    sim.until(lambda: sim.at(villager)[0] > 0 and sim.route(villager).goal[0] > 10, 600)
    sim.spawn("zombie", at=(13.5, 0, 6.5))
    assert not opens(sim, GATE, 400)


def test_it_does_not_keep_walking_back_to_a_fright(scene):
    sim = scene(NIGHT + STATUE)
    sim.set_block((14, 0, 0), "red_bed[part=head]")
    villager = sim.spawn("villager", at=(-5.5, 0, 0.5))
    sim.spawn("statue", at=(15.5, 0, 3.5))
    activities = []
    for _ in range(200):
        sim.step(5)
        activities.append(sim.holds(villager, "brain.activity == 'panic'"))
    assert sum(now and not before for before, now in itertools.pairwise(activities)) == 1
    assert sim.holds(villager, "home")


def test_it_runs_out_of_a_yard_that_the_zombie_is_in(scene):
    escapes = 0
    for seed in range(6):
        sim = yard(scene, seed=seed)
        sim.spawn("villager", at=(2.5, 0, 0.5)), sim.spawn("zombie", at=(-3.5, 0, 0.5))
        escapes += opens(sim, GATE, 100)
    assert escapes >= 4


def test_it_opens_an_inner_door_with_the_zombie_outside(scene):
    sim = scene(NIGHT)
    sim.fill((-6, 0, -4), (6, 3, 4), "stone")
    sim.fill((-5, 0, -3), (-1, 2, 3), "air"), sim.fill((1, 0, -3), (5, 2, 3), "air")
    for x in (0, 6):
        sim.set_block((x, 0, 0), "oak_door[facing=east]"), sim.set_block((x, 1, 0), "oak_door[facing=east,half=upper]")
    sim.set_block((-4, 0, 0), "red_bed[part=head]")
    villager, _ = sim.spawn("villager", at=(2.5, 0, 0.5)), sim.spawn("zombie", at=(7.5, 0, 0.5))
    sim.until(lambda: sim.holds(villager, "pose.action == 'sleep'"), 300)


def test_it_does_not_flee_past_the_threat(scene):
    sim = scene(NIGHT + STATUE)
    sim.fill((-6, 0, -3), (4, 2, 3), "stone")
    sim.fill((-5, 0, -2), (4, 2, 2), "air")  # a dead end, open to the east
    villager, hurts = sim.spawn("villager", at=(-3.5, 0, 0.5)), sim.heard(Hurt)
    sim.spawn("statue", at=(0.5, 0, 0.5))
    for _ in range(100):
        sim.step(5)
        assert sim.at(villager)[0] < -0.5
    assert hurts == []


HAZARDS = ["lava", "fire", "magma_block", "sweet_berry_bush[age=3]", "campfire", "powder_snow", "air"]


def island(scene, hazard, **options):
    """Stone, 7 blocks square and at y = 8, in the middle of a hazard."""
    sim = scene(NIGHT + DUMMY, **options)
    if hazard != "air":
        is_floor = hazard in ("lava", "magma_block", "powder_snow")
        sim.fill((-8, 0, -8), (8, 7, 8), "netherrack" if hazard == "fire" else "dirt")
        sim.fill((-7, 8 - is_floor, -7), (7, 8 - is_floor, 7), hazard)
    sim.fill((-3, 0, -3), (3, 7, 3), "stone")
    sim.fill((-3, 8, -3), (3, 8, 3), "air")
    return sim


@pytest.mark.parametrize("hazard", HAZARDS)
@pytest.mark.parametrize("kind", ["cow", "armadillo", "villager", "skeleton", "spider", "slime", "breeze", "zombie"])
def test_no_fright_or_lure_drives_a_mob_into_a_hazard(scene, hazard, kind):
    sim = island(scene, hazard)
    sim.fill((5, 7, 0), (5, 7, 0), "stone"), sim.fill((5, 8, 0), (5, 8, 0), "air")
    player, it = sim.spawn("dummy", at=(5.5, 8, 0.5)), sim.spawn(kind, at=(0.5, 8, 0.5))
    sim.set(player, "Equipment", main_hand="wheat")
    hurts = sim.heard(Hurt)
    for _ in range(4):
        sim.set(it, "LastHurt", tick=sim.tick, by=player, cause="attack")
        sim.step(150)
    assert [hurt.cause for hurt in hurts if hurt.entity == it] == []


@pytest.mark.parametrize("kind", ["bee", "happy_ghast"])
def test_fliers_drift_clear_of_fire_and_water(scene, kind):
    sim = scene(NIGHT)
    sim.fill((-24, -1, -24), (-1, -1, 23), "magma_block"), sim.fill((0, -3, -24), (23, -1, 23), "water")
    for x in range(-20, 0, 6):
        for z in range(-20, 21, 6):
            sim.set_block((x, 0, z), "campfire")
    crowd, hurts = [sim.spawn(kind, at=(x, 3, z)) for x in (-12, 0) for z in (-12, 0, 12)], sim.heard(Hurt)
    starts = [sim.at(each) for each in crowd]
    sim.step(3000)
    assert hurts == [] and all(sim.at(each) != start for each, start in zip(crowd, starts, strict=True))


@pytest.mark.parametrize("short_by", [0.3, 0.6, 1.0, 1.4])
def test_it_does_not_open_a_gate_that_has_just_been_shut_on_a_zombie(scene, short_by):
    sim = yard(scene, NIGHT + STATUE)
    sim.fill(GATE, GATE, "oak_fence_gate[facing=east,open=true]")
    sim.set_block((9, 0, -9), "red_bed[part=head]")
    villager, _ = sim.spawn("villager", at=(0.5, 0, 0.5)), sim.spawn("statue", at=(7.5, 0, 14.5))
    sim.until(lambda: sim.at(villager)[0] > 5.07 - short_by, 400)
    sim.fill(GATE, GATE, "oak_fence_gate[facing=east]")
    assert not opens(sim, GATE, 60)


def test_one_that_is_walled_in_tries_other_ways_before_it_gives_up_fleeing(scene):
    sim = scene(NIGHT + STATUE)
    sim.fill((-1, 0, -1), (1, 2, 1), "stone")
    sim.fill((0, 0, 0), (0, 1, 0), "air")
    villager, statue = sim.spawn("villager", at=(0.5, 0, 0.5)), sim.spawn("statue", at=(5.5, 0, 0.5))
    stops = sim.heard(BehaviourStopped)
    sim.hurt(villager, 1, by=statue)
    sim.step(400)
    assert 5 < sum(stop.entity == villager and stop.behaviour == "flee" for stop in stops) < 400 / 20

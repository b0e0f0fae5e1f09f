"""Bodies that grow, appear or change posture end clear of blocks, on the side where they were."""

import math
import random

import pytest

from mobkit import Mob, Simulation, Task, behaviour
from mobkit.components import BoundingBox, Contact, Hurt

WALLS = ["oak_fence", "cobblestone_wall", "glass_pane", "stone"]
STILL = "".join(f"mobs.still_{mob} = {{ extends = '{mob}', goals = [] }}\n" for mob in ("cow", "horse", "turtle"))


def pen(sim, wall, inside=2):
    sim.fill((-inside - 1, 0, -inside - 1), (inside + 1, 1, inside + 1), wall)
    sim.fill((-inside, 0, -inside), (inside, 1, inside), "air")


def is_held(sim, mob, inside=2):
    x, _, z = sim.at(mob)
    return max(abs(x - 0.5), abs(z - 0.5)) < inside + 1 and not sim.world.get(mob, Contact).buried


def width(sim, mob):
    return sim.world.get(mob, BoundingBox).width


@pytest.mark.parametrize("wall", WALLS)
def test_babies_pressed_against_walls_and_corners_grow_up_inside(scene, wall):
    sim, luck = scene(f"max_cramming = 0\n{STILL}"), random.Random(1)
    pen(sim, wall)
    hurts = sim.heard(Hurt)
    herd = [sim.spawn(f"still_{mob}", (0.5, 0, 0.5), baby=True) for mob in ("cow", "horse", "turtle") * 8]
    for number, baby in enumerate(herd):
        sim.drive(baby, forward=1, yaw=number * 45 if number < 16 else luck.uniform(0, 360))
        sim.set(baby, "Age", ticks_to_adult=80)
    sim.step(80)
    assert [width(sim, mob) for mob in herd] == pytest.approx([0.9, 1.3965, 1.2] * 8)
    for _ in range(40):
        assert all(is_held(sim, mob) for mob in herd)
        sim.step()
    assert hurts == []


@pytest.mark.parametrize(("mob", "room"), [("still_cow", (0, 0, 0)), ("still_horse", (0, 2, 0))])
def test_a_baby_with_no_room_stays_a_baby_until_it_has(scene, mob, room):
    sim = scene(STILL)
    sim.fill((-1, 0, -1), (1, 3, 1), "stone")
    sim.fill((0, 0, 0), room, "air")
    baby, hurts = sim.spawn(mob, (0.5, 0, 0.5), baby=True), sim.heard(Hurt)
    sim.set(baby, "Age", ticks_to_adult=5)
    sim.step(100)
    assert sim.holds(baby, "baby and has_no_room") and sim.at(baby) == (0.5, 0, 0.5) and hurts == []
    sim.fill((-1, 0, -1), (1, 3, 1), "air")
    sim.step(11)
    assert sim.holds(baby, "not baby and not has_no_room") and width(sim, baby) >= 0.9


def test_a_calf_grows_away_from_fire_and_stays_on_its_ledge(scene):
    sim = scene(STILL)
    sim.fill((0, 4, 0), (1, 4, 0), "netherrack")
    sim.set_block((1, 5, 0), "fire")
    calf, hurts = sim.spawn("still_cow", (0.75, 5, 0.5), baby=True), sim.heard(Hurt)
    sim.set(calf, "Age", ticks_to_adult=2)
    sim.step(40)
    assert sim.at(calf) == pytest.approx((0.55, 5, 0.5)) and hurts == []


@pytest.mark.parametrize("wall", WALLS)
def test_a_wide_mob_that_is_spawned_in_a_corner_is_moved_clear(scene, wall):
    sim = scene()
    pen(sim, wall)
    mobs = [sim.spawn("big_slime", (x, 0, z)) for x, z in ((2.5, 2.5), (-2, -2), (3, -1.5))]
    sim.step()
    assert all(is_held(sim, mob) for mob in mobs)
    for mob in mobs:
        sim.hurt(mob, 99)
    sim.step(60)
    assert len(sim.all("slime")) >= 6 and all(is_held(sim, mob) for mob in sim.all("slime"))


def test_a_mob_whose_middle_is_in_a_block_still_chokes(meadow):
    walker = meadow.spawn("walker", (0.5, 0, 0.5))
    meadow.step()
    meadow.set_block((0, 1, 0), "sand")
    meadow.set_block((0, 0, 0), "stone")
    meadow.step(25)
    assert meadow.at(walker) == (0.5, 0, 0.5) and meadow.health(walker) == 17


def test_a_reload_to_a_larger_body_waits_for_room(tmp_path):
    text = "mobs.blob.body = {{ width = {0}, height = {0} }}"
    (path := tmp_path / "scene.toml").write_text(text.format(0.5))
    sim = Simulation.from_scene(path)
    sim.fill((-1, 0, -1), (1, 1, 1), "stone")
    sim.set_block((0, 0, 0), "air")
    shut_in, beside = sim.spawn("blob", (0.5, 0, 0.5)), sim.spawn("blob", (2.3, 0, 0.5))
    hurts = []
    sim.on(Hurt, hurts.append)
    path.write_text(text.format(1.7))
    sim.reload()
    assert (width(sim, shut_in), width(sim, beside)) == (0.5, 1.7)
    sim.step(30)
    sim.save(tmp_path / "waiting.mobkit")
    assert hurts == []
    sim = Simulation.load(tmp_path / "waiting.mobkit")
    sim.fill((-1, 0, -1), (1, 1, 1), "air")
    sim.step(11)
    assert width(sim, shut_in) == 1.7


def test_a_summons_comes_on_the_callers_side_of_the_fence(scene):
    sim = scene("mobs.caller.goals = [{ do = 'summon', mob = 'walker', count = 20, cap = 20, radius = 6 }]")
    pen(sim, "oak_fence")
    sim.spawn("caller", (0.5, 0, 0.5))
    sim.step(4)
    assert len(sim.all("walker")) > 5 and all(is_held(sim, mob) for mob in sim.all("walker"))


@behaviour
class Duck:
    """Keeps low for 40 ticks."""

    def start(self, mob: Mob, task: Task) -> None:
        mob.crouch(0.4)

    def tick(self, mob: Mob, task: Task) -> bool:
        return task.ticks < 40

    def stop(self, mob: Mob, task: Task, interrupted: bool) -> None:
        mob.stand_up()


def test_a_crouching_mob_uses_a_low_tunnel_and_stands_up_only_beyond_it(scene):
    sim = scene("mobs.crawler = { extends = 'walker', goals = [{ do = 'duck', cooldown = 1000 }] }")
    sim.fill((2, 1, -24), (9, 3, 23), "stone")
    crawler, hurts = sim.spawn("crawler", (0.5, 0, 0.5)), sim.heard(Hurt)
    sim.step(3)
    sim.walk_to(crawler, (13.5, 0, 0.5))
    sim.step(55)
    assert sim.holds(crawler, "has_no_room") and sim.world.get(crawler, BoundingBox).height == pytest.approx(0.78)
    sim.until(lambda: sim.route(crawler).status == "arrived", 150)
    box = sim.world.get(crawler, BoundingBox)
    assert (box.height, box.eye_height) == (1.95, 0.85 * 1.95) and hurts == []
    assert math.dist(sim.at(crawler), (13.5, 0, 0.5)) < 0.1


def test_a_block_that_is_laid_under_a_mob_lifts_it(scene):
    sim = scene(STILL)
    turtle = sim.spawn("still_turtle", (0.5, 0, 0.5))
    sim.step(2)
    sim.set_block((0, 0, 0), "turtle_egg")
    sim.step()
    assert sim.at(turtle) == (0.5, 7 / 16, 0.5)


def test_a_spider_that_is_shoved_against_a_wall_does_not_climb_it(scene):
    sim = scene("mobs.lurker = { extends = 'spider', goals = [] }")
    sim.fill((2, 0, -4), (2, 9, 4), "stone")
    spider = sim.spawn("lurker", (1.3, 0, 0.5))
    for _ in range(40):
        sim.set(spider, "Velocity", x=0.1)
        sim.step()
    assert sim.at(spider)[1] == 0

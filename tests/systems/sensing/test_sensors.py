import json

import pytest

from mobkit.app.authoring.listing import describe
from mobkit.components import Controls, Equipment, Position

STAND_INS = """villager iron_golem piglin piglin_brute hoglin zombified_piglin wither_skeleton pillager ravager
vindicator drowned cod cow warden"""
NAMES = """dummy nearest_items mobs nearest_players nearest_bed hurt_by villager_hostiles villager_babies secondary_pois
golem_detected armadillo_scare_detected piglin_specific_sensor piglin_brute_specific_sensor hoglin_specific_sensor
nearest_adult nearest_adult_any_type axolotl_attackables food_temptations frog_temptations nautilus_temptations
frog_attackables is_in_water warden_entity_sensor breeze_attack_entity_sensor"""


class Watch:
    """A mob at the origin with one sensor, among stand-ins that do nothing."""

    def __init__(self, scene, sensor, keys="", **placement):
        tables = "".join(f"[mobs.{name}]\n" for name in STAND_INS.split())
        tables += (
            '[mobs.zombie]\ntags = ["undead"]\n[mobs.slime]\nbody.width = 0.52\n[mobs.magma_cube]\nbody.width = 1.04\n'
        )
        self.sim = scene(f"{tables}[mobs.watcher]\nsensors = [{json.dumps(sensor)}]\n{keys}")
        self.mob = self.put("watcher", 0, **placement)

    def put(self, kind, x, z=0, y=0, **keys):
        return self.sim.spawn(kind, at=(x + 0.5, y, z + 0.5), **keys)

    def wall(self):
        """Hides whatever stands at x = -3 or less."""
        self.sim.fill((-2, 0, -8), (-2, 4, 8), "stone")

    def after(self, ticks=20):
        self.sim.step(ticks)
        return self.sim.explain(self.mob).memories

    def without(self, *entities):
        for entity in entities:
            self.sim.remove(entity)
        return self.after()


@pytest.fixture
def watch(scene):
    return lambda *args, **keys: Watch(scene, *args, **keys)


def test_all_of_the_games_sensors_are_listed():
    assert len(NAMES.split()) == 24
    assert {entry["name"] for entry in describe("sensors")} >= set(NAMES.split())


def test_dummy_writes_nothing(watch):
    w = watch("dummy")
    w.put("player", 2)
    assert w.after() == {}


def test_mobs_lists_a_box_by_distance_and_those_in_sight_within_range(watch):
    w = watch("mobs")
    w.wall()
    corner, hidden, near, _ = w.put("cow", 15, 15), w.put("cow", -5), w.put("player", 3), w.put("cow", 18)
    w.put("item", 2, item="bone")
    assert w.after() == {"mobs": [near, hidden, corner], "visible_mobs": [near]}
    assert w.sim.holds(w.mob, "mobs.count == 3 and mobs.kind == 'player'")
    assert w.without(corner, hidden, near) == {}


def test_a_list_keeps_the_nearest_thirty_two(watch):
    w = watch("mobs")
    cows = [w.put("cow", x, z) for x in range(-6, 8, 2) for z in range(2, 14, 2)]
    gaps = {cow: (w.sim.at(cow)[0] - 0.5) ** 2 + (w.sim.at(cow)[2] - 0.5) ** 2 for cow in cows}
    assert [gaps[cow] for cow in w.after()["mobs"]] == sorted(gaps.values())[:32]


def test_nearest_players_sorts_the_near_from_the_seen_from_the_attackable(watch):
    w = watch("nearest_players")
    w.wall()
    hidden, safe = w.put("player", -3), w.put("player", 5, components={"Health": {"invulnerable": True}})
    fair, unseen = w.put("player", 7), w.put("player", 9, effects={"invisibility": 1})
    w.put("player", 12, 12)
    assert w.after() == {
        "nearest_players": [hidden, safe, fair, unseen],
        "nearest_visible_player": safe,
        "nearest_visible_attackable_player": fair,
        "nearest_visible_attackable_players": [fair],
    }
    assert w.without(hidden, safe, fair, unseen) == {}


def test_nearest_items_finds_a_wanted_item_in_sight_within_thirty_two(watch):
    w = watch("nearest_items", 'picks_up = ["wheat"]')
    w.wall()
    w.put("item", 4, item="bone")
    w.put("item", -5, item="wheat")
    w.put("item", 23, 23, item="wheat")
    wheat = w.put("item", 21, 21, item="wheat")
    assert w.after() == {"nearest_visible_wanted_item": wheat}
    assert w.without(wheat) == {}


@pytest.mark.parametrize(("baby", "memories"), [(True, {"nearest_bed": (20, 0, 20)}), (False, {})])
def test_nearest_bed_is_for_babies(watch, baby, memories):
    w = watch("nearest_bed", baby=baby)
    w.sim.set_block((20, 0, 20), "red_bed[part=head]")
    assert w.after() == memories
    w.sim.set_block((20, 0, 20), "air")
    assert w.after() == {}


def test_hurt_by_forgets_the_cause_soon_and_the_attacker_at_its_death(watch):
    w = watch("hurt_by")
    player = w.put("player", 2)
    w.sim.attack(player, w.mob)
    assert w.after() == {"hurt_by": "attack", "hurt_by_entity": player}
    assert w.after(41) == {"hurt_by_entity": player}
    assert w.without(player) == {}


@pytest.mark.parametrize(("kind", "reach"), [("zombie", 8), ("vindicator", 10), ("ravager", 12), ("pillager", 15)])
def test_villager_hostiles_fears_each_kind_within_its_own_range(watch, kind, reach):
    w = watch("villager_hostiles")
    enemy = w.put(kind, reach - 0.1)
    assert w.after() == {"nearest_hostile": enemy}
    w.sim.world.get(enemy, Position).x += 0.2
    assert w.after() == {}


def test_villager_hostiles_picks_the_nearest_of_any_kind(watch):
    w = watch("villager_hostiles")
    _, ravager, _ = w.put("zombie", 7), w.put("ravager", 0, 4), w.put("pillager", -6)
    assert w.after() == {"nearest_hostile": ravager}


def test_villager_babies_lists_only_babies(watch):
    w = watch("villager_babies")
    w.put("villager", 2)
    far, near = w.put("villager", 8, baby=True), w.put("villager", 5, baby=True)
    assert w.after() == {"visible_villager_babies": [near, far]}
    assert w.without(far, near) == {}


@pytest.mark.parametrize(("job", "cells"), [("composter", [(-4, -2, 4), (4, -1, 0)]), ("loom", None)])
def test_secondary_pois_lists_a_farmers_farmland(watch, job, cells):
    w = watch("secondary_pois", 'brain.core = [{ do = "claim", memory = "job_site", site = "job_site" }]')
    w.sim.set_block((9, 0, 9), job)
    for cell in [(-4, -2, 4), (4, -1, 0), (5, -1, 0), (0, -3, 0)]:
        w.sim.set_block(cell, "farmland")
    assert w.after(85).get("secondary_job_site") == cells
    w.sim.fill((-4, -2, -4), (4, -1, 4), "dirt")
    assert "secondary_job_site" not in w.after(40)


def test_golem_detected_scans_rarely_and_remembers_for_599_ticks(watch):
    w = watch("golem_detected")
    w.wall()
    golem = w.put("iron_golem", -10)
    w.sim.until(lambda: w.after(0), 200)
    w.after(199)
    w.sim.remove(golem)
    assert w.after(399) == {"golem_detected_recently": True}
    assert w.after(1) == {}


@pytest.mark.parametrize("threat", ["undead", "attacker", "sprinter"])
def test_armadillo_scare_lasts_eighty_ticks(watch, threat):
    w = watch("armadillo_scare_detected", "attributes.knockback_resistance = 1")
    w.put("zombie", 9)
    other = w.put("player", 0, 6)
    assert w.after(5) == {}
    if threat == "undead":
        other = w.put("zombie", 7)
    elif threat == "attacker":
        w.sim.attack(other, w.mob)
    else:
        w.sim.drive(other, sprint=True)
        assert w.sim.world.get(other, Controls).sprint
    w.sim.until(lambda: w.after(0), 5)
    w.sim.remove(other)
    assert w.after(79) == {"danger_detected_recently": True}
    assert w.after(1) == {}


def test_armadillo_scare_is_erased_in_water(watch):
    w = watch("armadillo_scare_detected")
    w.put("zombie", 5)
    assert w.after(5) == {"danger_detected_recently": True}
    w.sim.set_block((0, 0, 0), "water")
    assert w.after(7) == {}


def test_the_piglin_sensor_sorts_friends_prey_enemies_and_gold(watch):
    w = watch("piglin_specific_sensor")
    w.wall()
    w.put("piglin", 2, 4, baby=True)
    hidden, brute, piglin = w.put("piglin", -4), w.put("piglin_brute", 5), w.put("piglin", 7)
    piglet, hoglin = w.put("hoglin", 0, 3, baby=True), w.put("hoglin", 0, 6)
    nemesis, zombified = w.put("wither_skeleton", 9), w.put("zombified_piglin", 11)
    gilded = w.put("player", 0, -3, equipment={"feet": "golden_boots"})
    trader = w.put("player", 0, -6, equipment={"off_hand": "gold_ingot"})
    w.sim.set_block((8, 0, 8), "soul_torch")
    w.sim.set_block((3, 0, -3), "soul_campfire[lit=false]")
    assert w.after() == {
        "nearest_visible_nemesis": nemesis,
        "nearest_visible_zombified": zombified,
        "nearest_visible_huntable_hoglin": hoglin,
        "nearest_visible_baby_hoglin": piglet,
        "nearest_targetable_player_not_wearing_gold": trader,
        "nearest_player_holding_wanted_item": trader,
        "nearest_visible_adult_piglins": [brute, piglin],
        "nearby_adult_piglins": [hidden, brute, piglin],
        "visible_adult_piglin_count": 2,
        "visible_adult_hoglin_count": 1,
        "nearest_repellent": (8, 0, 8),
    }
    w.sim.set_block((8, 0, 8), "air")
    left = w.without(hidden, brute, piglin, piglet, hoglin, nemesis, zombified, gilded, trader)
    assert left == {"visible_adult_piglin_count": 0, "visible_adult_hoglin_count": 0}


def test_repellents_tie_on_low_x_then_low_y_then_high_z(watch):
    w = watch("piglin_specific_sensor")
    in_order = [(3, 0, 0), (-2, 0, 2), (-2, 0, -2), (-2, 1, 1), (0, 0, 4), (8, 4, 8)]
    for cell in [*in_order, (9, 0, 0), (0, 5, 0)]:
        w.sim.set_block(cell, "soul_lantern")
    for cell in in_order:
        assert w.after()["nearest_repellent"] == cell
        w.sim.set_block(cell, "air")
    assert "nearest_repellent" not in w.after()


def test_the_brute_sensor_knows_its_nemesis_and_its_kin(watch):
    w = watch("piglin_brute_specific_sensor")
    w.wall()
    nemesis, piglin = w.put("wither_skeleton", 9), w.put("piglin", -5)
    assert w.after() == {"nearest_visible_nemesis": nemesis, "nearby_adult_piglins": [piglin]}
    assert w.without(nemesis, piglin) == {}


def test_the_hoglin_sensor_counts_both_sides(watch):
    w = watch("hoglin_specific_sensor")
    w.put("piglin", 2, baby=True)
    near, far, hoglin = w.put("piglin", 4), w.put("piglin", 6), w.put("hoglin", -5)
    w.sim.set_block((0, 0, 8), "respawn_anchor")
    assert w.after() == {
        "nearest_visible_adult_piglin": near,
        "nearest_visible_adult_hoglins": [hoglin],
        "visible_adult_piglin_count": 2,
        "visible_adult_hoglin_count": 1,
        "nearest_repellent": (0, 0, 8),
    }
    w.sim.set_block((0, 0, 8), "air")
    assert w.without(near, far, hoglin) == {"visible_adult_piglin_count": 0, "visible_adult_hoglin_count": 0}


@pytest.mark.parametrize(("sensor", "kind"), [("nearest_adult", "watcher"), ("nearest_adult_any_type", "cow")])
def test_the_adult_sensors_pass_over_babies_and_strangers(watch, sensor, kind):
    w = watch(sensor)
    w.put(kind, 2, baby=True)
    w.put("zombie", 4)
    adult = w.put(kind, 6)
    assert w.after() == {"nearest_visible_adult": adult}
    assert w.without(adult) == {}


def test_an_axolotl_leaves_prey_alone_during_its_hunting_cooldown(watch):
    w = watch(
        "axolotl_attackables", 'brain.core = [{ do = "remember", memory = "has_hunting_cooldown", when = "tick > 20" }]'
    )
    w.sim.fill((3, -1, 0), (12, -1, 0), "water")
    w.put("cod", 2)
    w.put("drowned", 10, y=-1)
    cod, drowned = w.put("cod", 4, y=-1), w.put("drowned", 7, y=-1)
    assert w.after(21)["nearest_attackable"] == cod
    assert w.after(21)["nearest_attackable"] == drowned
    assert "nearest_attackable" not in w.without(drowned)


@pytest.mark.parametrize(
    ("sensor", "item"),
    [("food_temptations", "wheat"), ("frog_temptations", "slime_ball"), ("nautilus_temptations", "cod")],
)
def test_temptations_need_the_right_item_within_ten_but_no_sight(watch, sensor, item):
    w = watch(sensor, 'food = ["wheat"]')
    w.wall()
    w.put("player", 2, equipment={"main_hand": "bone"})
    near, far = w.put("player", -9), w.put("player", 11)
    for player in (near, far):
        w.sim.world.get(player, Equipment).off_hand = item
    assert w.after() == {"tempting_player": near}
    w.sim.mount(near, w.mob)
    assert w.after(22) == {}


def test_a_rider_with_food_does_not_hide_another_who_tempts(watch):
    w = watch("food_temptations", 'food = ["wheat"]')
    rider, other = (w.put("player", x, equipment={"main_hand": "wheat"}) for x in (2, 6))
    w.sim.mount(rider, w.mob)
    assert w.after(22) == {"tempting_player": other}


def test_a_frog_wants_the_smallest_slimes_unless_it_has_found_them_out_of_reach(watch):
    note = '{ do = "notice", list = "unreachable_tongue_targets", source = "nearest_attackable", when = "tick == 20" }'
    w = watch("frog_attackables", f"brain.core = [{note}]")
    w.put("magma_cube", 2)
    w.put("slime", 11)
    near, far = w.put("slime", 5), w.put("slime", 9)
    assert w.after() == {"nearest_attackable": near}
    assert w.after(21) == {"nearest_attackable": far, "unreachable_tongue_targets": [near]}
    assert "nearest_attackable" not in w.without(far)


def test_is_in_water_follows_the_water(watch):
    w = watch("is_in_water")
    w.sim.set_block((0, -1, 0), "water")
    assert w.after(30) == {"is_in_water": True}
    w.sim.set_block((0, -1, 0), "air")
    assert w.after(22) == {}


def test_a_warden_senses_players_first_through_walls_and_never_its_own_kind(watch):
    w = watch("warden_entity_sensor")
    w.wall()
    warden, cow, player = w.put("warden", 2), w.put("cow", 4), w.put("player", -9, effects={"invisibility": 1})
    assert w.after() == {"mobs": [warden, cow, player], "visible_mobs": [warden, cow], "nearest_attackable": player}
    assert w.without(player)["nearest_attackable"] == cow
    assert "nearest_attackable" not in w.without(cow)


def test_a_breeze_wants_only_players_and_golems_in_sight(watch):
    w = watch("breeze_attack_entity_sensor")
    w.wall()
    cow, player, golem = w.put("cow", 2), w.put("player", -4), w.put("iron_golem", 8)
    assert w.after() == {"mobs": [cow, player, golem], "visible_mobs": [cow, golem], "nearest_attackable": golem}
    assert "nearest_attackable" not in w.without(golem)

"""Every shipped mob and thing, measured in scenes against the game's own figures. A new type needs a row here.

The figures are those of Java Edition 1.21.1, and none is read from our TOML.
"""

import functools
import itertools
import math
import re
from collections import defaultdict
from dataclasses import dataclass, field

import numpy as np
import pytest

from mobkit import components as c
from mobkit.ecs import symbol, symbol_name
from mobkit.mobs import Library
from mobkit.systems.combat.effects import EFFECTS

SHIPPED = Library()
DIFFICULTIES = ("peaceful", "easy", "normal", "hard")


@dataclass
class Hit:
    """One way in which a mob attacks."""

    amounts: object  # against a mob: a number, all that it can be, or "arrow"
    every: int = 20  # ticks between hits; 0 if there is no fixed time
    cause: str = "attack"
    holding: str = ""  # in place of what it spawns with
    effect: tuple = ()  # its name and level, and its ticks on easy, normal and hard
    only: str = ""  # the one sort of mob that it attacks
    out_of_reach: bool = False  # its victim must be so


@dataclass
class Mob:
    """A drop is `ITEM[|OTHER] [LEAST-MOST] [CHANCE%] [PK]`: PK needs a player's kill, and `RAW>COOKED` cooks."""

    size: tuple  # width, height, and the height of the eyes if that is not 0.85 of it
    health: object  # or the least and the most
    speed: object  # its attribute, of which a walker covers 43.17 times the square in a second
    hits: tuple = ()
    drops: str = ""
    xp: object = (1, 3)
    gear: str = ""  # what it spawns with. `+` gives 1 to 3 more experience, and `!` never drops
    armour: float = 0
    sight: float = 16  # its follow range
    steady: float = 0  # its knockback resistance
    moves: str = "walks"  # or hops, swims, flies, drifts or charges
    pace: float = 1  # at which its speed is measured
    swims: float = 0  # blocks a second
    baby: dict = field(default_factory=dict)  # `speed` times an adult's, its `xp`, and whether it `drops`
    panic: float = 0  # these two multiply its speed
    tempt: float = 0
    fall: object = 7  # what a drop of 10 blocks costs it


@dataclass
class Thing:
    size: tuple
    flight: tuple = ()  # the order of its steps, its gravity, and the share of its velocity that it keeps across and up
    health: float = 0  # one hit of more than this breaks it
    hit: object = None  # what it deals on striking at 3 blocks a tick
    drops: str = ""


def arrows(every, holding=""):
    return Hit("arrow", every, "projectile", holding)


def spread(least, count):
    return [least + step for step in range(count)]


MAN, PIGLIN = (0.6, 1.95, 1.74), (0.6, 1.95, 1.79)
UNDEAD = {"armour": 2, "sight": 35, "baby": {"speed": 1.5, "xp": 12, "drops": True}}
BOOM = Hit(10, 0, "sonic_boom", out_of_reach=True)

# ruff: noqa: E501
# fmt: off
TABLE = {
    "architect": Mob(MAN, 40, 0.25, [Hit(6, 0, effect=("slowness", 2, 60, 60, 60), only="player")], "", 10, armour=4, sight=96, steady=0.3),
    "armadillo": Mob((0.7, 0.65, 0.26), 12, 0.14, panic=2, tempt=1.25),
    "axolotl": Mob((0.75, 0.42, 0.2751), 14, 0.5 * 0.15 / 0.6, [Hit(2, 0, only="drowned")], pace=0.6, swims=19.6 * 0.6**2),
    "bee": Mob((0.7, 0.6, 0.3), 10, 0.6, [Hit(2, 0, effect=("poison", 1, 0, 200, 360))], sight=48, moves="flies", fall=0),
    "big_slime": Mob((2.08, 2.08, 1.3), 16, 0.6, [Hit(4, 0)], "", 4, moves="hops"),
    "breeze": Mob((0.6, 1.77, 1.3452), 30, 0.63, [Hit(1, 0, "projectile")], "breeze_rod 1-2 PK", 10, sight=24, fall=0),
    "chicken": Mob((0.4, 0.7, 0.644), 4, 0.25, [], "chicken>cooked_chicken; feather 0-2", fall=0, panic=1.4, tempt=1),
    "cod": Mob((0.5, 0.3, 0.195), 3, 0.7, [], "cod>cooked_cod; bone_meal 5%", moves="swims", swims=1.96 * 0.7),
    "cow": Mob((0.9, 1.4, 1.3), 10, 0.2, [], "beef>cooked_beef 1-3; leather 0-2", panic=2, tempt=1.25),
    "creeper": Mob((0.6, 1.7), 20, 0.25, [], "gunpowder 0-2", 5),  # test_blasts.py has its damage
    "dolphin": Mob((0.9, 0.6, 0.3), 10, 1.2, [Hit(3)], "cod>cooked_cod 0-1", moves="swims", swims=4 * 1.2),
    "drowned": Mob(MAN, 20, 0.23, [Hit(3), Hit(8, 40, "projectile", "trident")], "rotten_flesh 0-2; copper_ingot 11% PK", 5, **UNDEAD),
    "frog": Mob((0.5, 0.5), 10, 0.1, [Hit(10, 0, only="slime")], swims=3.92, fall=2, panic=2, tempt=1.25),
    "happy_ghast": Mob((4, 4, 2.6), 20, None, moves="drifts", fall=0),  # It is newer than 1.21.1, and has no known pace.
    "hoglin": Mob((1.3965, 1.4), 40, 0.3, [Hit(spread(3, 6), 41)], "porkchop>cooked_porkchop 2-4; leather 0-1", 5, steady=0.6, baby={"xp": 3}),
    "horse": Mob((1.3965, 1.6, 1.52), (15, 30), (0.1125, 0.3375), [], "leather 0-2", fall=2, panic=1.2, tempt=1.25),
    "iron_golem": Mob((1.4, 2.7), 100, 0.25, [Hit(spread(7.5, 15))], "iron_ingot 3-5; poppy 0-2", 0, steady=1, fall=0),
    "nautilus": Mob((0.875, 0.95, 0.2751), 15, 1.0, [Hit(3, 0)], "nautilus_shell 5% PK", steady=0.3, moves="swims", swims=196 * 0.011),
    "pig": Mob((0.9, 0.9), 10, 0.25, [], "porkchop>cooked_porkchop 1-3", panic=1.25, tempt=1.2),
    "piglin": Mob(PIGLIN, 16, 0.35, [Hit(8, 21), arrows(55, "crossbow")], "", 5, "golden_sword", baby={"speed": 1.2, "xp": 5}),
    "piglin_brute": Mob(PIGLIN, 50, 0.35, [Hit(13, 21)], "", 20, "golden_axe+"),
    "pillager": Mob((0.6, 1.95), 24, 0.35, [arrows(55)], "", 5, "crossbow+", sight=32),
    "player": Mob((0.6, 1.8, 1.62), 20, math.sqrt(0.1), [], "", 0, sight=32),  # Its pace goes with its speed, 0.1, unsquared.
    "ravager": Mob((1.95, 2.2), 100, 0.3, [Hit(12)], "saddle", 20, sight=32, steady=0.75),
    "sheep": Mob((0.9, 1.3, 1.235), 8, 0.23, [], "mutton>cooked_mutton 1-2; white_wool", panic=1.25, tempt=1.1),
    "skeleton": Mob((0.6, 1.99, 1.74), 20, 0.25, [arrows((60, 60, 40)), Hit(2, holding="stick")], "bone 0-2; arrow 0-2", 5, "bow+"),
    "slime": Mob((1.04, 1.04, 0.65), 4, 0.4, [Hit(2, 0)], "", 2, moves="hops"),
    "spider": Mob((1.4, 0.9, 0.65), 16, 0.3, [Hit(2)], "string 0-2; spider_eye 33.3% PK", 5),
    "strider": Mob((0.9, 1.7), 20, 0.175 * 0.66, [], "string 2-5", panic=1.65, tempt=1.4),  # It is cold off lava.
    "tiny_slime": Mob((0.52, 0.52, 0.325), 1, 0.3, [], "slime_ball 0-2", 1, moves="hops"),
    "turtle": Mob((1.2, 0.4), 30, 0.25, [], "seagrass 0-2", panic=1.2, tempt=1.1),
    "vex": Mob((0.4, 0.8, 0.51875), 14, 0.05, [Hit(9, 0)], "", 3, "iron_sword+!", moves="charges", fall=0),
    "villager": Mob((0.6, 1.95, 1.62), 20, 0.5, [], "", 0, sight=48, pace=0.5),
    "warden": Mob((0.9, 2.9), 500, 0.3, [Hit(30, 19), BOOM], "sculk_catalyst", 5, steady=1),
    "wither_skeleton": Mob((0.7, 2.4, 2.1), 20, 0.25, [Hit(8, effect=("wither", 1, 200, 200, 200))], "bone 0-2; coal 33.3%; wither_skeleton_skull 2.5% PK", 5, "stone_sword+"),
    "wolf": Mob((0.6, 0.85, 0.68), 8, 0.3, [Hit(4, 0)], panic=1.5),
    "zombie": Mob(MAN, 20, 0.23, [Hit(3), Hit(8, holding="iron_sword")], "rotten_flesh 0-2; iron_ingot|carrot|potato>baked_potato 2.5% PK", 5, **UNDEAD),
    "zombified_piglin": Mob(PIGLIN, 20, 0.23, [Hit(8)], "rotten_flesh 0-1; gold_nugget 0-1; gold_ingot 2.5% PK", 5, "golden_sword+", **UNDEAD),

    "area_effect_cloud": Thing((1, 0.5), ("pad", 0, 0, 0)),
    "armor_stand": Thing((0.5, 1.975), ("pad", 0.08, 0.91, 0.98), 20, drops="armor_stand"),
    "arrow": Thing((0.5, 0.5), ("pda", 0.05, 0.99, 0.99), hit=6),
    "boat": Thing((1.375, 0.5625), ("adp", 0.04, 0.9, 1), 4, drops="boat"),
    "experience_orb": Thing((0.5, 0.5), ("apd", 0.03, 0.98, 0.98), 4.99),
    "falling_block": Thing((0.98, 0.98), ("apd", 0.04, 0.98, 0.98)),
    "fireball": Thing((1, 1), ("pad", 0, 0.95, 0.95), hit=6),
    "item": Thing((0.25, 0.25), ("apd", 0.04, 0.98, 0.98), 4.99),
    "item_frame": Thing((0.75, 0.75), health=0.001, drops="item_frame"),
    "minecart": Thing((0.98, 0.7), ("apd", 0.04, 0.95, 0.95), 4, drops="minecart"),
    "potion": Thing((0.25, 0.25), ("pda", 0.05, 0.99, 0.99)),
    "snowball": Thing((0.25, 0.25), ("pda", 0.03, 0.99, 0.99), hit=0),
    "tnt": Thing((0.98, 0.98), ("apd", 0.04, 0.98, 0.98)),
    "trident": Thing((0.5, 0.5), ("pda", 0.05, 0.99, 0.99), hit=8),
    "wind_charge": Thing((0.3125, 0.3125), ("pad", 0, 1, 1), hit=1),
}
# fmt: on
TABLE["group_sheep"] = TABLE["sheep"]
TABLE["group_warden"] = Mob(**vars(TABLE["warden"]) | {"hits": [Hit(30), BOOM]})

MOBS = [name for name, row in TABLE.items() if isinstance(row, Mob)]
THINGS = [name for name, row in TABLE.items() if isinstance(row, Thing)]
HITS = {f"{name}-{hit.holding or hit.cause}": (name, hit) for name in MOBS for hit in TABLE[name].hits}

# Mobs that do nothing, and are taken for what their names say.
DUMMIES = """
mobs.dummy = { tags = ["iron_golem"], attributes = { health = 1e6, knockback_resistance = 1 }, immune = ["drown"] }
mobs.dummy_drowned = { extends = "dummy", tags = ["drowned"] }
mobs.dummy_slime = { extends = "dummy", tags = ["slime"], body = { width = 0.52, height = 0.52 } }
mobs.dummy_player = { extends = "player", attributes = { health = 1e6, knockback_resistance = 1 }, immune = ["drown"] }
"""


@pytest.fixture(scope="module")
def field_of(scene):
    """Makes flat ground at night, of a size, on which nothing is crammed."""

    def make(size=(16, 24, 16), difficulty="normal"):
        settings = f'time = "midnight"\ntime_rate = 0\ndifficulty = "{difficulty}"\nmax_cramming = 0\n{DUMMIES}'
        return scene(settings, f'{{ kind = "flat", origin = [0, -8, 0], size = {list(size)} }}')

    return make


def ends(value):
    return value if isinstance(value, tuple) else (value, value)


def test_every_shipped_type_has_a_row():
    assert set(SHIPPED.sources) == set(TABLE)


# Bodies


@pytest.fixture(scope="module")
def parade(field_of):
    return field_of()


@pytest.mark.parametrize("name", TABLE)
def test_size(parade, name):
    row, box = TABLE[name], parade.world.get(parade.spawn(name, at=(8, 0, 8)), c.BoundingBox)
    assert (box.width, box.height) == row.size[:2]
    assert name in THINGS or box.eye_height == pytest.approx([*row.size, 0.85 * box.height][2])


@pytest.mark.parametrize("name", MOBS)
def test_health_and_follow_range(parade, name):
    row, mobs = TABLE[name], parade.spawn_many(name, 1000 if isinstance(TABLE[name].health, tuple) else 1, at=(8, 0, 8))
    points = [parade.health(mob) for mob in mobs]
    assert (min(points), max(points)) == ends(row.health)
    assert np.mean(points) == pytest.approx(np.mean(row.health), rel=0.02)
    assert parade.world.get(mobs[0], c.Attributes).follow_range == row.sight


@pytest.mark.parametrize("name", MOBS)
def test_armour_and_knockback(parade, name):
    row, bully = TABLE[name], parade.spawn("dummy", at=(4, 0, 8))
    mob = parade.spawn(name, at=(8, 0, 8), components={"Health": {"points": 100}})
    parade.hurt(mob, 2, by=bully, cause="attack")
    assert 100 - parade.health(mob) == pytest.approx(2 * (1 - max(row.armour - 1, row.armour / 5) / 25))
    assert parade.speed(mob)[0] == pytest.approx(0.4 * (1 - row.steady))


@pytest.fixture(scope="module")
def falls(field_of):
    sim = field_of((40 * len(MOBS), 24, 16))
    mobs = {name: sim.spawn(name, at=(40 * lane + 20, 10, 8)) for lane, name in enumerate(MOBS)}
    hurts = sim.heard(c.Hurt)
    sim.step(25)
    return {name: next((hurt.amount for hurt in hurts if hurt.entity == mob), 0) for name, mob in mobs.items()}


@pytest.mark.parametrize("name", MOBS)
def test_fall_damage(falls, name):
    assert falls[name] == TABLE[name].fall


# Speed


@pytest.fixture(scope="module")
def races(field_of):
    """For each type, sort of run and age, what it covers in each tick. Each has a lane, far from the others."""
    runs = [(name, "land", False) for name in MOBS if TABLE[name].moves not in ("swims", "drifts")]
    runs += [(name, "land", True) for name in MOBS if "speed" in TABLE[name].baby]
    runs += [(name, "water", False) for name in MOBS if TABLE[name].swims]
    sim, racers = field_of((64, 16, 50 * len(runs))), {}
    for lane, (name, ground, baby) in enumerate(runs):
        row, z = TABLE[name], 50 * lane + 24.5
        y = -3 if ground == "water" else 2 if row.moves in ("flies", "charges") else 0
        if ground == "water":
            sim.fill((1, -5, int(z) - 2), (62, -1, int(z) + 2), "water")
        racers[name, ground, baby] = mob = sim.spawn(name, at=(4.5, y, z), baby=baby, yaw=-90)
        if row.moves in ("hops", "charges"):
            quarry = sim.spawn("dummy_player", at=(19.5, 0, z))
            sim.hurt(mob, 0, by=quarry if row.moves == "charges" else None)
        else:
            sim.walk_to(mob, (60.5, y, z), speed=row.pace)
    track = []
    for _ in range(90):
        track.append([sim.at(mob) for mob in racers.values()])
        sim.step()
    speeds = {run: sim.world.get(mob, c.Attributes).speed for run, mob in racers.items()}
    return {run: (np.diff(track, axis=0)[:, lane], speeds[run]) for lane, run in enumerate(racers)}


def hop_of(speed):
    """How far a slime goes between leaving the ground and landing."""
    gone, velocity = 0, 0.98 * speed**2
    for tick in range(12):
        gone, velocity = gone + velocity, velocity * (0.91 if tick else 0.546) + 0.0196 * speed
    return gone


@pytest.mark.parametrize("name", [name for name in MOBS if TABLE[name].moves not in ("swims", "drifts")])
def test_speed(races, name):
    row, (moves, attribute) = TABLE[name], races[name, "land", False]
    across = np.hypot(moves[:, 0], moves[:, 2])
    if row.moves == "hops":
        leaps = np.flatnonzero(np.isclose(moves[:-12, 1], 0.42))
        assert np.median([across[tick : tick + 12].sum() for tick in leaps]) == pytest.approx(
            hop_of(row.speed), rel=0.03
        )
    elif row.moves == "charges":
        assert np.linalg.norm(moves, axis=1).max() == pytest.approx(row.speed / 0.09, rel=0.03)
    elif row.moves == "flies":
        assert 20 * np.median(across[50:]) == pytest.approx(20 * 0.0196 * row.speed / 0.09, rel=0.02)
    else:
        least, most = ends(row.speed)
        speed = least if least == most else np.clip(attribute, least, most)
        assert 20 * np.median(across[10:50]) == pytest.approx(43.17 * (speed * row.pace) ** 2, rel=0.005)
    if "speed" in row.baby:
        hurried = np.median(races[name, "land", True][0][10:50, 0])
        assert 20 * hurried == pytest.approx(43.17 * (row.speed * row.baby["speed"]) ** 2, rel=0.005)


@pytest.mark.parametrize(
    ("name", "gait"), [(name, gait) for name in MOBS for gait in ("panic", "tempt") if getattr(TABLE[name], gait)]
)
def test_speed_in_a_panic_and_after_food(field_of, name, gait):
    sim, row = field_of((32, 12, 32)), TABLE[name]
    mob, track = sim.spawn(name, at=(16.5, 0, 16.5), on_ground=True), []
    if gait == "tempt":
        sim.spawn("player", at=(24.5, 0, 16.5), equipment={"main_hand": SHIPPED.definition(name).table.food[0]})
    for tick in range(70):
        if gait == "panic" and tick % 20 == 0:
            sim.hurt(mob, 0, cause="cactus")
        sim.step()
        track.append(sim.at(mob))
    speed = np.clip(sim.world.get(mob, c.Attributes).speed, *ends(row.speed)) * getattr(row, gait)
    assert 20 * np.linalg.norm(np.diff(track, axis=0), axis=1).max() == pytest.approx(43.17 * speed**2, rel=0.02)


@pytest.mark.parametrize("name", [name for name in MOBS if TABLE[name].swims])
def test_speed_in_water(races, name):
    assert 20 * np.median(races[name, "water", False][0][50:, 0]) == pytest.approx(TABLE[name].swims, rel=0.025)


@pytest.mark.parametrize("name", [name for name in THINGS if TABLE[name].flight])
def test_flight(field_of, name):
    sim, (order, gravity, keep_across, keep_up) = field_of((32, 40, 16)), TABLE[name].flight
    place, velocity = np.array([2.0, 25, 8]), np.array([0.3, 0.2, 0])
    thing = sim.spawn(name, at=place.tolist(), velocity=velocity.tolist())
    for step in order * 20:
        thrust = 0.1 * velocity / np.linalg.norm(velocity) if name == "fireball" else 0
        place += velocity * (step == "p")
        velocity += (thrust - np.array([0, gravity, 0])) * (step == "a")
        velocity *= (keep_across, keep_up, keep_across) if step == "d" else 1
    sim.step(20)
    assert sim.at(thing) == pytest.approx(place, abs=0.01)


# Damage


def against_player(amount, difficulty):
    return {"easy": min(amount, amount / 2 + 1), "normal": amount, "hard": 1.5 * amount}[difficulty]


@pytest.fixture(scope="module")
def fights(field_of):
    """Has every mob fight each sort of victim, from whole, central and random places. Gives the hits that landed."""

    @functools.cache
    def run(difficulty):
        bouts = [*itertools.product(HITS, ("player", "mob"), range(3))]
        side, random = math.isqrt(len(bouts)) + 1, np.random.default_rng(1)
        sim, pairs = field_of((56 * side, 24, 56 * side), difficulty), {}
        for number, (key, victim, start) in enumerate(bouts):
            (name, hit), x, z = HITS[key], 56 * (number // side) + 28, 56 * (number % side) + 28
            if hit.only and (victim == "player") != (hit.only == "player"):
                continue
            wet = TABLE[name].moves == "swims" or name == "axolotl"
            if wet:
                sim.fill((x - 5, -4, z - 5), (x + 6, -1, z + 5), "water")
            if hit.out_of_reach:
                sim.fill((x - 1, 0, z - 1), (x, 5, z), "stone")
            a, b, d, e = [(0, 0, 0, 0), (0.5,) * 4, random.random(4)][start]
            sort = "dummy_player" if victim == "player" else f"dummy_{hit.only}" if hit.only else "dummy"
            target = sim.spawn(sort, at=(x + a, 6 if hit.out_of_reach else -4 * wet, z + b))
            gear = {"main_hand": hit.holding} if hit.holding else {}
            pairs[sim.spawn(name, at=(x + 4 + d, -4 * wet, z + e), equipment=gear)] = (key, victim, target)
        landed = defaultdict(lambda: defaultdict(list))

        def note(hurt):
            key, victim, target = pairs.get(hurt.by, (0, 0, 0))
            if hurt.entity == target and hurt.cause == HITS[key][1].cause:
                landed[key, victim][hurt.by].append((sim.tick, hurt.amount))
                effects = sim.world.get(target, c.Effects) if sim.world.has(target, c.Effects) else None
                doses = (
                    [(symbol_name(e.name), e.level, e.ticks_left) for e in effects.active[: effects.count]]
                    if effects
                    else []
                )
                landed[key, victim, "effects"][hurt.by].append(doses)

        def note_aim(spawned):
            shot = spawned.entity
            owner = shot in sim.world and sim.world.has(shot, c.Projectile) and sim.world.get(shot, c.Projectile).owner
            if owner in pairs and sim.world.has(owner, c.Kind):
                (x, _, z), velocity = np.subtract(sim.at(pairs[owner][2]), sim.at(shot)), sim.speed(shot)
                landed[pairs[owner][0], "aim"][owner].append((x * velocity[2] - z * velocity[0]) / math.hypot(x, z))

        sim.on(c.Hurt, note)
        sim.on(c.Spawned, note_aim)
        for _ in range(1 if difficulty == "peaceful" else 3):
            for mob, (_, _, target) in pairs.items():
                if mob in sim.world:
                    sim.hurt(mob, 0, by=target)
            sim.step(250)
        return landed

    return run


def arrow_odds(difficulty, backs_off):
    """The chance of each amount. An arrow keeps 99% of its speed of 1.6 a tick, for 3 ticks or, from a bow, up to 9."""
    rates = 2 + 0.11 * DIFFICULTIES.index(difficulty) + 0.574 * np.subtract.outer(*[np.linspace(0, 1, 99)] * 2)
    speeds = np.linspace(1.45 if backs_off else 1.55, 1.6, 9)
    amounts, counts = np.unique(np.ceil(np.multiply.outer(rates, speeds)), return_counts=True)
    return dict(zip(amounts.tolist(), counts / counts.sum(), strict=True))


@pytest.mark.parametrize("difficulty", DIFFICULTIES[1:])
@pytest.mark.parametrize("key", HITS)
def test_damage(fights, key, difficulty):
    hit, landed = HITS[key][1], fights(difficulty)
    is_arrow, backs_off = hit.amounts == "arrow", HITS[key][0] == "skeleton"
    odds = arrow_odds(difficulty, backs_off) if is_arrow else dict.fromkeys(np.atleast_1d(hit.amounts), 1)
    for victim in ["player"] if hit.only == "player" else ["mob"] if hit.only else ["player", "mob"]:
        possible = [against_player(amount, difficulty) if victim == "player" else amount for amount in odds]
        bouts = landed[key, victim].values()
        amounts = [round(amount, 6) for bout in bouts for _, amount in bout]
        assert len(bouts) == 3 and set(amounts) <= set(possible)
        error = 4 * np.sqrt(np.cov(possible, aweights=[*odds.values()], ddof=0) / len(amounts))
        assert np.mean(amounts) == pytest.approx(np.average(possible, weights=[*odds.values()]), abs=error + 1e-9)
        if every := np.broadcast_to(hit.every, 3)[DIFFICULTIES.index(difficulty) - 1]:
            gaps = np.concatenate([np.diff([tick for tick, _ in bout]) for bout in bouts])
            usual, slack = (
                (gaps.min(), 5) if hit.cause == "projectile" else (np.median(gaps), 0)
            )  # Shots miss, and fly.
            assert usual == pytest.approx(every, abs=slack)
        ticks = hit.effect and hit.effect[1 + DIFFICULTIES.index(difficulty)]
        given = {dose for bout in landed[key, victim, "effects"].values() for doses in bout for dose in doses}
        assert {dose for dose in given if dose[0] != "darkness"} == ({(*hit.effect[:2], ticks)} if ticks else set())


@pytest.mark.parametrize(("difficulty", "inaccuracy"), [("easy", 10), ("normal", 6), ("hard", 2)])
@pytest.mark.parametrize(
    "key", [key for key, (_, hit) in HITS.items() if hit.amounts == "arrow" or hit.holding == "trident"]
)
def test_aim(fights, key, difficulty, inaccuracy):
    sideways = np.concatenate([*fights(difficulty)[key, "aim"].values()])
    assert len(sideways) > 60 and sideways.std() == pytest.approx(1.6 * 0.0172275 * inaccuracy / 6**0.5, rel=0.25)


def test_no_mob_harms_a_player_on_peaceful(fights):
    assert {key[1] for key, bouts in fights("peaceful").items() if bouts} == {"mob", "aim"}


@pytest.mark.parametrize("name", [name for name in THINGS if TABLE[name].hit is not None])
def test_what_a_projectile_deals(field_of, name):
    sim = field_of()
    victim, hurts = sim.spawn("dummy_player", at=(8, 0, 8)), sim.heard(c.Hurt)
    sim.spawn(name, at=(6, 1, 8), velocity=(3, 0, 0))
    sim.step()
    assert [hurt.amount for hurt in hurts if (hurt.entity, hurt.cause) == (victim, "projectile")] == [TABLE[name].hit]


@pytest.mark.parametrize("name", THINGS)
def test_what_breaks_a_thing_and_what_it_leaves(field_of, name):
    sim, row = field_of(), TABLE[name]
    whole, broken = (sim.spawn(name, at=(x, 10, 8)) for x in (2, 14))
    assert sim.world.has(whole, c.Health) == (row.health > 0)
    if row.health:
        sim.hurt(whole, row.health - 0.001 * (name == "armor_stand"))
        sim.hurt(broken, row.health + 0.01)
        assert sim.health(whole) > 0 == sim.health(broken)
        assert loot_of(sim) == ({row.drops: [1]} if row.drops else {})


def test_all_effects_fit_on_one_mob(parade):
    mob, lasting = parade.spawn("sheep", at=(8, 0, 8)), [name for name in EFFECTS if "instant" not in name]
    for name in lasting:
        parade.give_effect(mob, name)
    effects = parade.world.get(mob, c.Effects)
    assert [symbol_name(effect.name) for effect in effects.active[: effects.count]] == lasting and len(lasting) >= 18


# Drops


def loot_of(sim):
    """Run one tick. Gives the size of each new stack, by item, and of each new orb."""
    world, loot = sim.world, defaultdict(list)
    newest = max(world.ids(c.Kind))
    sim.step()
    stacks, orbs = (
        world.column(cls)[world.rows(cls)[np.array(world.ids(cls)) > newest]] for cls in (c.ItemStack, c.Experience)
    )
    for item, count in zip(stacks["item"].tolist(), stacks["count"].tolist(), strict=True):
        loot[symbol_name(item)].append(count)
    return dict(loot) | ({"xp": orbs["points"].tolist()} if len(orbs) else {})


def expected_drops(row, player_kill, burning):
    """For each item: the least and the most of it, and the chance that it is rolled."""
    drops = {}
    for entry in filter(None, row.drops.split("; ")):
        items, least, most, chance, needs = re.fullmatch(r"(\S+)(?: (\d+)-(\d+))?(?: (\S+)%)?( PK)?", entry).groups()
        for item in items.split("|") if player_kill or not needs else []:
            share = float(chance or 100) / 100 / len(items.split("|"))
            drops[item.split(">")[-burning]] = (int(least or 1), int(most or 1), share)
    return drops


DEATHS = [(name, death) for name in MOBS for death in ("killed", "crushed")]
DEATHS += [(name, "burning") for name in MOBS if ">" in TABLE[name].drops]
DEATHS += [(name, "baby") for name in MOBS if TABLE[name].baby or SHIPPED.definition(name).table.food]


@pytest.mark.parametrize(("name", "death"), DEATHS)
def test_drops_and_experience(field_of, name, death):
    row, player_kill, burning, baby = TABLE[name], death != "crushed", death == "burning", death == "baby"
    expected = expected_drops(row, player_kill, burning) if not baby or row.baby.get("drops") else {}
    gear = row.gear if not baby or row.baby.get("drops") else ""
    if gear and player_kill and "!" not in gear:
        expected[gear.strip("+")] = (1, 1, 0.085)
    deaths = 1500 if any(chance < 0.1 for *_, chance in expected.values()) else 200
    if xp := player_kill and (row.baby.get("xp", 0) if baby else row.xp):
        expected["xp"] = (*np.add(ends(xp), (1, 3) if "+" in gear else 0), 1)

    sim = field_of((128, 12, 128))
    killer = sim.spawn("player", at=(0, 0, 0)) if player_kill else 0
    place = {"at": (64, 0, 64)} if row.moves == "swims" else {}
    for mob in sim.spawn_many(name, deaths, baby=baby, components={"Burning": {"ticks_left": 99 * burning}}, **place):
        sim.world.emit(c.Damage(mob, killer, 1000, symbol("attack" if player_kill else "cramming")))
    loot = loot_of(sim)

    assert loot.keys() == expected.keys()
    for item, (least, most, chance) in expected.items():
        counts = np.arange(least, most + 1)
        assert set(loot[item]) == set(counts) - {0}, item
        mean = chance * counts.mean()
        error = 4 * math.sqrt((chance * (counts**2).mean() - mean**2) / deaths)
        assert sum(loot[item]) / deaths == pytest.approx(mean, abs=error + 1e-9), item

"""The worlds of the audit's sweep. Each is a scene's TOML that follows from a name and a seed.

python tests/lab/audit/worlds.py pens 7                  audits the sweep's world of pens with the seed 7
python tests/lab/audit/worlds.py pens 7 --plots 2        a small one
python tests/lab/audit/worlds.py pens 7 --write p.toml   for `mobkit view`, `mobkit audit --record` and the like
"""

import argparse
import json
import math
import random
import sys
from pathlib import Path

from mobkit import Simulation
from mobkit.app import built_in_scenes, load_scene
from mobkit.lab.audit import audit

SAMPLES = Path(__file__).resolve().parents[4] / "shared" / "samples"
BUILDS = {  # and how many mobs each gets
    "smallhouse1.schem": 40,
    "viking-house1.schematic": 40,
    "rose-farm.litematic": 24,
    "auto_register.schem": 12,
    "garden.nbt": 120,
    "island.litematic": 300,
    "r.0.0.mca": 300,
}
PLOTS, TICKS = 30, 6000  # In that time, the sun goes round once.
EDGE = 15  # A plot runs from -EDGE to EDGE, with a barrier round it and over it.
SIDE = 80  # from one plot to the next, so that no mob senses another plot through the barrier
FACINGS = ["east", "south", "west", "north"]

LIVESTOCK = ["cow", "sheep", "pig", "chicken", "horse", "group_sheep", "armadillo", "wolf"]
UNDEAD = ["zombie", "skeleton", "drowned"]
MONSTERS = ["zombie", "skeleton", "creeper", "spider", "slime", "pillager"]
JOBS = ["composter", "lectern", "barrel", "smoker", "loom", "grindstone", "stonecutter", "cauldron"]
HAZARDS = ["campfire", "sweet_berry_bush[age=3]", "cactus", "wither_rose", "fire", "magma_block", "powder_snow", "lava"]
RIDERS = [
    ("spider", "skeleton"),
    ("horse", "zombie"),
    ("horse", "skeleton"),
    ("pig", "villager"),
    ("ravager", "pillager"),
]

# Players have no minds of their own. This one walks about, to be followed and hunted, and does not die of it.
RAMBLER = {
    "extends": "player",
    "attributes": {"health": 1000},
    "components": {"Recovery": {"points": 1}},
    "goals": [{"do": "float", "priority": 0}, {"do": "stroll", "speed": 0.6, "interval": 100, "priority": 5}],
}


class Plot:
    """One square of a world, turned a random way. Its ground has its top at y = 0."""

    def __init__(self, scene, luck, x, z):
        self.scene, self.luck, self.x, self.z, self.turns = scene, luck, x, z, luck.randrange(4)
        self.pick, self.between = luck.choice, luck.randint

    def chance(self, probability):
        return self.luck.random() < probability

    def cell(self, x, y, z):
        for _ in range(self.turns):
            x, z = -z, x
        return [self.x + x, y, self.z + z]

    def fill(self, start, end, block):
        for number, facing in enumerate(FACINGS):
            block = block.replace(facing.upper(), FACINGS[(number + self.turns) % 4])
        self.scene["fill"].append({"from": self.cell(*start), "to": self.cell(*end), "block": block})

    def put(self, x, y, z, block):
        self.fill((x, y, z), (x, y, z), block)

    def ring(self, x0, z0, x1, z1, height, block):
        self.fill((x0, 0, z0), (x1, height - 1, z1), block)
        self.fill((x0 + 1, 0, z0 + 1), (x1 - 1, height - 1, z1 - 1), "air")

    def bed(self, x, y, z):
        self.put(x, y, z, "red_bed[part=foot,facing=EAST]")
        self.put(x + 1, y, z, "red_bed[part=head,facing=EAST]")

    def hazard(self, x, y, z):
        block = self.pick(HAZARDS)
        if block in ("magma_block", "powder_snow", "lava"):
            return self.put(x, y - 1, z, block)
        self.put(x, y - 1, z, {"cactus": "sand", "fire": "netherrack"}.get(block, "dirt"))
        self.put(x, y, z, block)

    def crowd(self, mob, count, start, end, **keys):
        keys = dressed(mob, self.luck) | keys
        self.scene["spawn"].append(
            {"mob": mob, "count": count, "from": self.cell(*start), "to": self.cell(*end)} | keys
        )

    def drop(self, mob, x, y, z, **keys):
        x, y, z = self.cell(x, y, z)
        self.scene["spawn"].append({"mob": mob, "at": [x + 0.5, y, z + 0.5]} | dressed(mob, self.luck) | keys)

    def herd(self, mob, count, start, end):
        """Adults, some in love, and young that grow up during the run."""
        young = self.between(0, count // 2)
        lovers = 2 * (count - young > 2 and mob != "villager" and self.chance(0.5))
        self.crowd(mob, count - young - lovers, start, end)
        self.crowd(mob, lovers, start, end, components={"Age": {"love_ticks": 600}})
        for _ in range(young):
            self.crowd(mob, 1, start, end, baby=True, components={"Age": {"ticks_to_adult": self.between(100, 4000)}})

    def riders(self, start, end):
        mount, rider = self.pick(RIDERS)
        self.crowd(mount, self.between(1, 2), start, end, passengers=[{"mob": rider} | dressed(rider, self.luck)])


def dressed(mob, luck):
    """Most of the undead wear a helmet, and so see the day out."""
    return {"equipment": {"head": "leather_helmet"}} if mob in UNDEAD and luck.random() < 0.8 else {}


def pens(plot):
    """Four pens of all sorts, with a lane between them."""
    for x0, z0 in ((-14, -14), (-14, 3), (3, -14), (3, 3)):
        x1, z1 = x0 + plot.between(5, 11), z0 + plot.between(5, 11)
        side, height = plot.pick(
            [("oak_fence", 1), ("oak_fence", 1), ("cobblestone_wall", 1), ("stone", 2), ("glass_pane", 2), ("stone", 3)]
        )
        plot.ring(x0, z0, x1, z1, height, side)
        if height == 1:
            plot.put(x0 + 2, 0, z1, f"oak_fence_gate[facing=SOUTH,open={str(plot.chance(0.15)).lower()}]")
        elif plot.chance(0.5):
            plot.fill((x0 + 2, 0, z1), (x0 + 2, 1, z1), "oak_door[facing=SOUTH]")
        if x1 - x0 > 6 and z1 - z0 > 6:
            plot.put(x0 + 3, 0, z0 + 3, plot.pick(["hay_block", "oak_slab", "cauldron", "oak_fence", "white_carpet"]))
            plot.fill((x1 - 2, -1, z0 + 1), (x1 - 1, -1, z0 + 2), plot.pick(["water", "mud", "grass_block"]))
            plot.fill((x0, 2, z0), (x0 + 2, 2, z1), plot.pick(["oak_planks", "oak_slab", "air"]))
        inside = (x0 + 1, 0, z0 + 1), (x1 - 1, 0, z1 - 1)
        mob = plot.pick([*LIVESTOCK, "cow", "sheep", "pig", "frog", "turtle", "hoglin", "villager"])
        room = (x1 - x0 - 1) * (z1 - z0 - 1) // (6 if mob in ("horse", "hoglin", "turtle") else 2)
        plot.herd(mob, min(plot.between(4, 12), room), *inside)
    lane = (-14, 0, -1), (14, 0, 1)
    plot.hazard(0, 0, plot.pick([-8, 8]))
    plot.crowd("rambler", plot.between(0, 1), *lane, equipment={"main_hand": plot.pick(["wheat", "carrot"])})
    plot.crowd(plot.pick(["villager", "wolf", "zombie", "chicken", "horse", "iron_golem"]), plot.between(1, 3), *lane)


def villages(plot):
    """Huts round a bell, with more villagers than good beds at times, and monsters at large."""
    for x, z in ((-14, -14), (-14, 7), (5, -14), (5, 7)):
        height, front = plot.between(2, 3), z + 6 * (z < 0)
        plot.fill((x, 0, z), (x + 7, height, z + 6), "oak_planks")
        plot.fill((x + 1, 0, z + 1), (x + 6, height - 1, z + 5), "air")
        plot.fill((x, 1, z + 2), (x, 1, z + 4), "glass_pane")
        door = plot.pick(["oak_door[facing=SOUTH]"] * 3 + ["oak_door[facing=NORTH,hinge=right]", "air", "iron_door"])
        plot.fill((x + 4, 0, front), (x + 4 + plot.chance(0.2), 1, front), door)
        for row in range(plot.between(2, 3)):
            plot.bed(x + 1, 0, z + 1 + 2 * row)
        plot.put(x + 6, 0, z + 3, plot.pick(JOBS))
        plot.put(x + 6, 0, z + 2, "lantern")
    plot.put(0, 0, 0, "bell")
    plot.hazard(plot.between(-2, 2), 0, plot.pick([-10, 10]))
    plot.ring(-13, -4, -6, 3, 1, "oak_fence")
    plot.put(-6, 0, 0, "oak_fence_gate[facing=EAST]")
    plot.put(-12, 0, -3, plot.pick(JOBS))
    plot.ring(8, -2, 11, 1, 1, "cobblestone")
    plot.fill((9, -3, -1), (10, 0, 0), "water")
    if plot.chance(0.4):
        plot.fill((3, 0, 3), (3, 3, 3), "oak_fence")
        plot.bed(3, 4, 3)
    green = (-4, 0, -5), (6, 0, 5)
    plot.herd("villager", plot.between(6, 12), *green)
    plot.crowd("villager", 2, (-12, 0, -3), (-7, 0, 2))
    plot.herd(plot.pick(LIVESTOCK[:4]), 4, (-12, 0, -3), (-7, 0, 2))
    plot.crowd("iron_golem", plot.between(0, 1), *green)
    if plot.chance(0.6):
        plot.crowd(plot.pick([*MONSTERS, "zombie", "zombie", "vex"]), plot.between(1, 3), (-4, 0, 12), (3, 0, 14))


def ponds(plot):
    """Water with a deck on it and a stream into it, and a meadow round it."""
    depth = plot.between(2, 5)
    plot.fill((-10, -depth - 1, -9), (10, -1, 9), "sand")
    plot.fill((-8, -1, -7), (8, -1, 7), "water")
    plot.fill((-7, -depth, -7), (8, -1, 6), "water")
    plot.fill(
        (plot.between(2, 6), -1, plot.between(-7, -1)), (8, -1, plot.between(0, 7)), plot.pick(["oak_planks", "ice"])
    )
    plot.fill((-2, 0, 3), (-1, 0, 9), plot.pick(["oak_slab", "oak_planks", "air"]))
    for _ in range(4):
        plot.put(plot.between(-7, 0), 0, plot.between(-6, 1), "lily_pad")
    for level in range(plot.between(0, 7)):
        plot.fill((-3, -1, -14 + level), (-2, -1, -14 + level), f"water[level={level}]")
    for _ in range(5):
        plot.put(plot.between(-14, 14), 0, plot.between(11, 14), plot.pick(["poppy", "dandelion"]))
    plot.put(13, 2, 12, "bee_nest")
    plot.hazard(13, 0, 0)
    water, shore = ((-6, -depth, -5), (1, -2, 5)), ((-14, 0, -8), (-9, 0, 9))
    plot.crowd("cod", plot.between(4, 10), *water)
    plot.crowd(plot.pick(["dolphin", "nautilus"]), plot.between(1, 3), *water)
    mob = plot.pick(["turtle", "frog", "axolotl", "drowned"])
    plot.herd(mob, 5, *shore) if mob != "drowned" else plot.crowd(mob, 3, *shore)
    plot.herd(plot.pick([*LIVESTOCK, "villager"]), 8, *shore)
    plot.herd("bee", 4, (-14, 0, 10), (14, 0, 14))
    plot.crowd(plot.pick(["happy_ghast", "tiny_slime", "rambler", "creeper"]), 1, (11, 0, -12), (13, 0, -4))
    for _ in range(2):  # These have fallen in.
        plot.drop(plot.pick([*LIVESTOCK, "villager"]), plot.between(-5, 6), -depth, plot.between(-4, 4))


def caves(plot):
    """Four chambers at different heights, with tunnels, ledges and pools of lava."""
    plot.fill((-EDGE, -6, -EDGE), (EDGE, 9, EDGE), "stone")
    floors = {(x, z): plot.between(-1, 1) for x in (-8, 8) for z in (-8, 8)}
    for (x, z), y in floors.items():
        for (far_x, far_z), far_y in floors.items():
            if (far_x - x, far_z - z) in ((16, 0), (0, 16)):
                width, height = plot.between(0, 2), plot.between(2, 3)
                for step in range(17):
                    rise = y + max(-1, min(1, far_y - y)) * min(abs(far_y - y), max(step - 5, 0) // 2)
                    a, b = x + step * (far_x > x), z + step * (far_z > z)
                    plot.fill((a, rise, b), (a + width * (far_x == x), rise + height, b + width * (far_z == z)), "air")
    for (x, z), y in floors.items():
        plot.fill((x - 5, y, z - 5), (x + 5, y + plot.between(3, 7), z + 5), "air")
        corner_x, corner_z = x + x // 2, z + z // 2
        pool = plot.pick(["lava", "lava", "water", "air", "magma_block"])
        plot.fill(
            (corner_x - 1, y - 5 if pool == "air" else y - 1, corner_z - 1), (corner_x + 1, y - 1, corner_z + 1), pool
        )
        plot.put(x - x // 2, y, z + z // 2, plot.pick(["cobweb", "pointed_dripstone", "cobblestone", "torch"]))
    rooms = [((x - 3, y, z - 3), (x + 3, y, z + 3)) for (x, z), y in floors.items()]
    dwellers = plot.pick(
        [
            ["zombie", "skeleton", "creeper", "spider"],
            ["zombie", "skeleton", "skeleton", "zombie"],
            ["big_slime", "slime", "tiny_slime", "breeze"],
            ["piglin", "piglin_brute", "hoglin", "strider"],
            ["zombified_piglin", "wither_skeleton", "strider", "zombified_piglin"],
            ["pillager", "ravager", "vex", "pillager"],
            ["warden", "group_warden", "architect", "creeper"],
        ]
    )
    for mob, room in zip(dwellers, rooms, strict=True):
        plot.crowd(mob, 1 if mob in ("warden", "group_warden", "architect", "ravager") else plot.between(3, 7), *room)
    if plot.chance(0.5):
        plot.crowd(plot.pick(["rambler", "rambler", "iron_golem"]), 1, *plot.pick(rooms))
    if "piglin" in dwellers:
        plot.crowd("item", 3, *plot.pick(rooms), item="gold_ingot")


def bridges(plot):
    """A gorge, with reasons to cross it: beds on one side and work on the other, or a foe."""
    half, depth = plot.between(2, 5), plot.between(5, 7)
    plot.fill((-half, -depth, -EDGE), (half, -1, EDGE), "air")
    plot.fill((-half, -depth, -EDGE), (half, -depth, EDGE), plot.pick(["air", "air", "water", "lava"]))
    for z in plot.pick([[0], [-7, 6]]):
        width = plot.between(1, 3)
        plot.fill((-half, -1, z), (half, -1, z + width - 1), plot.pick(["oak_planks", "oak_slab[type=top]", "stone"]))
        for rail in (z - 1, z + width) if plot.chance(0.3) else ():
            plot.fill((-half, 0, rail), (half, 0, rail), "oak_fence")
    west, east = ((-13, 0, -10), (-half - 2, 0, 10)), ((half + 2, 0, -10), (13, 0, 10))
    if plot.chance(0.5):
        for row in range(5):
            plot.bed(-15, 0, 2 * row - 4)
            plot.put(15, 0, 2 * row - 4, plot.pick(JOBS))
        plot.put(11, 0, 0, "bell")
        plot.herd("villager", 5, *west)
        plot.crowd("villager", 4, *east)
    else:
        plot.crowd(plot.pick(MONSTERS), plot.between(3, 6), *west)
        plot.crowd(plot.pick(["skeleton", "zombie", "pillager"]), plot.between(2, 4), *west)
        plot.crowd(plot.pick(["rambler", "rambler", "iron_golem"]), 1, *east)
    plot.herd(plot.pick(LIVESTOCK), 10, *east)
    plot.riders(*west)


GENERATORS = {generator.__name__: generator for generator in (pens, villages, ponds, caves, bridges)}
NAMES = [*GENERATORS, *BUILDS, *built_in_scenes()]


def _sky(luck, seed):
    scene = {"seed": seed, "time": luck.randrange(24_000), "time_rate": 24_000 / TICKS, "quirks": False}
    scene |= {"difficulty": luck.choice(["easy", "normal", "hard"]), "weather": luck.choice(["clear"] * 4 + ["rain"])}
    return scene | {"grass_regrowth": 2000, "mobs": {"rambler": RAMBLER}, "fill": [], "spawn": []}


def _generated(name, seed, plots):
    scene, across = _sky(random.Random(f"{name} {seed}"), seed), math.ceil(math.sqrt(plots))
    size = [SIDE * (across - 1) + 33, 24, SIDE * (math.ceil(plots / across) - 1) + 33]
    scene["terrain"] = {"kind": "flat", "origin": [-16, -8, -16], "size": size}
    for number in range(plots):
        x, z = SIDE * (number % across), SIDE * (number // across)
        plot = Plot(scene, random.Random(f"{name} {seed} {number}"), x, z)
        plot.fill((-16, -8, -16), (16, -8, 16), "bedrock")
        for start, end in (
            ((-16, -16), (16, -16)),
            ((-16, 16), (16, 16)),
            ((-16, -16), (-16, 16)),
            ((16, -16), (16, 16)),
        ):
            plot.fill((start[0], -7, start[1]), (end[0], 11, end[1]), "barrier")
        plot.fill((-16, 12, -16), (16, 12, 16), "barrier")
        GENERATORS[name](plot)
    return scene


def _filled_build(name, seed):
    luck = random.Random(f"{name} {seed}")
    scene, pad = _sky(luck, seed), {} if name.endswith(".mca") else {"pad": 6}
    plan = load_scene(SAMPLES / name, build=pad).table.terrain
    box = {"from": plan.corner, "to": [low + size - 1 for low, size in zip(plan.corner, plan.size, strict=True)]}
    scene["terrain"] = {"file": str(SAMPLES / name)} | pad
    shares = [("villager", 0.3), *((mob, 0.1) for mob in luck.sample(LIVESTOCK, 5))]
    for mob, share in [*shares, *((mob, 0.05) for mob in luck.sample(MONSTERS, 3)), ("iron_golem", 0.02)]:
        scene["spawn"].append({"mob": mob, "count": math.ceil(share * BUILDS[name])} | box | dressed(mob, luck))
    return scene


def _inline(value):
    if isinstance(value, dict):
        return "{ " + ", ".join(f"{key} = {_inline(member)}" for key, member in value.items()) + " }"
    return "[" + ", ".join(map(_inline, value)) + "]" if isinstance(value, list) else json.dumps(value)


def scene_text(name, seed, plots=PLOTS):
    if name in built_in_scenes():
        return built_in_scenes()[name].read_text()
    scene = _generated(name, seed, plots) if name in GENERATORS else _filled_build(name, seed)
    return "".join(f"{key} = {_inline(value)}\n" for key, value in scene.items())


def audit_world(name, seed, plots=PLOTS, ticks=TICKS):
    return audit(lambda seed: Simulation.from_toml(scene_text(name, seed, plots), seed), ticks, [seed])


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("name", choices=NAMES)
    parser.add_argument("seed", type=int)
    parser.add_argument("--plots", type=int, default=PLOTS)
    parser.add_argument("--ticks", type=int, default=TICKS)
    parser.add_argument("--write", type=Path, help="a new file for the scene, in place of auditing it")
    options = parser.parse_args()
    if options.write:
        with options.write.open("x") as file:
            file.write(scene_text(options.name, options.seed, options.plots))
        sys.exit()
    found = audit_world(options.name, options.seed, options.plots, options.ticks)
    print(*found.incidents, f"{len(found.incidents)} incidents in {found.mob_ticks:,} mob-ticks", sep="\n")
    sys.exit(bool(found.incidents))

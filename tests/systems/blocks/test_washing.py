"""What water and lava wash away, what holds them, and what they make when they meet."""

import pytest

from mobkit.terrain import parse_state
from mobkit.terrain.blocks.block import describe

# What each drops in water.
WASHED = {
    **{block: block for block in ("torch", "white_carpet", "stone_button", "lever", "poppy", "oak_sapling")},
    **{block: block for block in ("flower_pot", "repeater", "end_rod", "azalea", "skeleton_skull", "tripwire_hook")},
    **{"cobweb": "string", "wheat[age=7]": "wheat", "carrots": "carrot", "wall_torch": "torch", "tripwire": "string"},
    **dict.fromkeys(("short_grass", "fire", "snow", "snow[layers=6]", "powder_snow", "vine", "wheat[age=3]"), ""),
}
HOLDING = (
    *("sugar_cane", "oak_sign", "oak_wall_sign", "ladder", "oak_door[open=true]", "oak_fence_gate[open=true]", "rail"),
    *("oak_trapdoor[open=true]", "stone_pressure_plate", "white_banner", "scaffolding", "cactus", "turtle_egg"),
    *("nether_portal", "lantern", "candle", "glow_lichen", "sea_pickle[waterlogged=false]", "bamboo", "cake"),
)


@pytest.mark.parametrize("fluid", ["water", "lava"])
@pytest.mark.parametrize("from_above", [False, True])
def test_a_fluid_washes_away_what_it_does_in_the_game_and_only_water_drops_it(scene, items, name, fluid, from_above):
    cells = {block: (x, 0, z) for block, (x, z) in zip([*WASHED, *HOLDING], _places(), strict=False)}
    fills = ['{ from = [-24, 0, -24], to = [23, 2, 23], block = "glass" }']
    for block, (x, y, z) in cells.items():
        fills += [f'{{ from = [{x}, {y}, {z}], block = "{block}" }}']
    sim = scene(f"fill = [{', '.join(fills)}]")
    for x, y, z in cells.values():
        sim.set_block((x, y + 1, z) if from_above else (x - 1, y, z), fluid)
    sim.step(6 if fluid == "water" else 31)
    # Lava beside a cactus breaks it, and so does the loss of the block above half a door.
    broken = {"oak_door[open=true]"} if from_above else {"cactus"}
    assert {block for block, cell in cells.items() if name(sim, cell) == fluid} - broken == set(WASHED)
    dropped = {item for item in items(sim) if item not in ("oak_door", "cactus")}
    assert dropped == (set(WASHED.values()) - {""} if fluid == "water" else set())
    assert fluid == "lava" or items(sim)["torch"] == items(sim)["string"] == 2


def _places():
    return [(x, z) for x in range(-20, 20, 4) for z in range(-20, 20, 4)]


def test_every_block_of_the_game_without_a_box_gives_way_unless_it_is_of_a_kind_that_holds(vectors):
    holding = ("_pressure_plate", "_banner", "sugar_cane", "_portal", "end_gateway", "structure_void", "moving_piston")
    wet = ("water", "lava", "bubble_column", "kelp", "kelp_plant", "seagrass", "tall_seagrass")
    for entry in vectors("minecraft-data/1.21.1-blocks.json"):
        block = describe(parse_state(entry["name"]), 0)
        if any(state["name"] == "waterlogged" for state in entry["states"]) or entry["name"] in wet:
            assert not block.washes, entry["name"]
        elif not block.box_count:
            assert block.washes != entry["name"].endswith(holding), entry["name"]


@pytest.mark.parametrize(
    ("lava", "floor", "beside", "result"),
    [
        ("lava", "stone", "water", "obsidian"),
        ("lava[level=2]", "stone", "water", "cobblestone"),
        ("lava", "soul_soil", "blue_ice", "basalt"),
        ("lava", "stone", "blue_ice", "lava"),
        ("lava", "soul_soil", "packed_ice", "lava"),
    ],
)
def test_lava_hardens_at_once(scene, name, lava, floor, beside, result):
    sim = scene(f'fill = [{{ from = [0, -1, 0], block = "{lava}" }}, {{ from = [0, -2, 0], block = "{floor}" }}]')
    sim.set_block((1, -1, 0), beside)
    sim.step()
    assert name(sim, (0, -1, 0)) == result


def test_lava_that_falls_on_water_makes_stone(meadow, name):
    meadow.set_block((0, -1, 0), "water")
    meadow.set_block((0, 1, 0), "lava")
    meadow.step(62)
    assert name(meadow, (0, -1, 0)) == "stone"


def test_a_cobblestone_generator_goes_on_working(meadow, name):
    meadow.fill((0, -1, 0), (3, -1, 0), "air")
    meadow.set_block((1, -2, 0), "air")
    meadow.set_block((0, -1, 0), "water")
    meadow.set_block((3, -1, 0), "lava")
    for ticks in (32, 30, 30, 30, 30):
        assert meadow.until(lambda: name(meadow, (2, -1, 0)) == "cobblestone", 40) == ticks
        meadow.set_block((2, -1, 0), "air")
    assert meadow.terrain.block((3, -1, 0)) == "lava[level=0]"

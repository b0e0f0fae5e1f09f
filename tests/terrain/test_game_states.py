"""Every block state of two versions of the game, against PrismarineJS's minecraft-data."""

import functools
import itertools
import json
from pathlib import Path

import numpy as np
import pytest

from mobkit.terrain import Catalogue
from mobkit.terrain.blocks.block import describe

DATA = Path(__file__).resolve().parents[3] / "shared" / "vectors" / "minecraft-data"
pytestmark = pytest.mark.skipif(not DATA.is_dir(), reason="the game's block data is not beside this checkout")
VERSIONS = {"1.21.1": 26_684, "26.1": 29_873}
CATALOGUE = Catalogue()


def values_of(prop):
    return ["true", "false"] if prop["type"] == "bool" else prop["values"]


@functools.cache
def game(version):
    """Each block by name, with `all` its states in order, their `shapes`, and its `default`."""
    shapes = json.loads((DATA / f"{version}-blockCollisionShapes.json").read_text())
    blocks = {block["name"]: block for block in json.loads((DATA / f"{version}-blocks.json").read_text())}
    for name, block in blocks.items():
        block["values"] = {prop["name"]: values_of(prop) for prop in block["states"]}
        block["all"] = [
            dict(zip(block["values"], v, strict=True)) for v in itertools.product(*block["values"].values())
        ]
        numbers = np.broadcast_to(shapes["blocks"][name], len(block["all"]))
        block["shapes"] = [tuple(map(tuple, shapes["shapes"][str(number)])) for number in numbers]
        block["default"] = block["all"][block["defaultState"] - block["minStateId"]]
    return blocks


def parsed(name, properties):
    return CATALOGUE.parse_state(f"minecraft:{name}[{','.join(map('='.join, properties.items()))}]")


_described = {}


def described(name, properties):
    state = parsed(name, properties)
    if (text := str(state)) not in _described:
        _described[text] = tuple(state.boxes), describe(state, 0)
    return _described[text]


@functools.cache
def volume(boxes):
    """Which of the half-sixteenths in and round a cell the boxes cover."""
    covered = np.zeros((48, 56, 48), bool)
    for box in np.array(boxes).reshape(-1, 6) * 32 + 8:
        assert (box == box.round()).all() and box.min() >= 0
        covered[tuple(map(slice, box[:3].astype(int), box[3:].astype(int)))] = True
    return np.packbits(covered).tobytes()


def light_of(name, state, default):
    """The data gives the light of the default state alone. These are the game's rules for the others."""
    lit = state.get("lit") == "true"
    if name.endswith("copper_bulb"):
        ages = {"exposed": 12, "weathered": 8, "oxidized": 4}
        return lit * next((level for age, level in ages.items() if age in name), 15)
    if name.endswith(("candle", "candle_cake")):
        return lit * 3 * int(state.get("candles", 1))
    if "lit" in state:
        when_lit = {"furnace": 13, "smoker": 13, "redstone_ore": 9, "redstone_lamp": 15}
        return lit * next((level for ending, level in when_lit.items() if name.endswith(ending)), default)
    match name:
        case "sea_pickle":
            return (state["waterlogged"] == "true") * (3 + 3 * int(state["pickles"]))
        case "respawn_anchor":
            return int(state["charges"]) * 15 // 4
        case "light":
            return int(state["level"])
        case "cave_vines" | "cave_vines_plant":
            return 14 * (state["berries"] == "true")
        case "vault":
            return 6 if state["vault_state"] == "inactive" else 12
        case "trial_spawner":
            return {"inactive": 0, "cooldown": 0, "waiting_for_players": 4}.get(state["trial_spawner_state"], 8)
        case "glow_lichen":
            return 7  # The data's 0 is that of lichen on no face, which the game never leaves in a world.
    return default


def opacity_of(name, state, block):
    """The same for opacity, which follows the shape where a state fills its cell or stops doing so, and any water."""
    wet = state.get("waterlogged") == "true"
    if (name.endswith("_slab") and state["type"] == "double") or state.get("layers") == "8":
        return 15
    if state.get("extended") == "true":
        return 0
    if name in ("sculk_vein", "resin_clump") and "true" in state.values():
        return int(wet)  # On no face, as by default, the game takes it for a whole block.
    if name == "barrier":
        return 0  # Ours holds no water: it is the edge of the terrain too.
    return int(wet) if block["default"].get("waterlogged") == "true" else max(block["filterLight"], wet)


@pytest.mark.parametrize("version", VERSIONS)
def test_every_state_is_accepted_and_is_as_in_the_game(version):
    wrong, count = [], 0
    for name, block in game(version).items():
        for state, shape in zip(block["all"], block["shapes"], strict=True):
            if (name, state) == ("pitcher_crop", {"age": "0", "half": "upper"}):
                shape = game("1.21.1")[name]["shapes"][0]  # The versions differ here alone, and no crop grows so.
            boxes, ours = described(name, state)
            pairs = {
                "shape": (volume(boxes), volume(shape)),
                "opacity": (ours.opacity, opacity_of(name, state, block)),
                "light": (ours.light, light_of(name, state, block["emitLight"])),
                "hardness": (ours.hardness, block["hardness"]),
                "resistance": (ours.blast_resistance, block["resistance"]),
            }
            wrong += [(name, state, what) for what, (found, wanted) in pairs.items() if found != wanted]
            count += 1
    assert (wrong[:10], count) == ([], VERSIONS[version])


def test_the_rules_above_agree_with_the_data_on_every_default_state():
    for name, block in (game("26.1") | game("1.21.1")).items():
        assert opacity_of(name, block["default"], block) == block["filterLight"], name
        assert light_of(name, block["default"], block["emitLight"]) == block["emitLight"] or name == "glow_lichen"


def test_a_bare_name_is_the_default_state():
    for name, block in (game("26.1") | game("1.21.1")).items():
        default = dict(block["default"])
        if "rotation" in default:
            default["rotation"] = "0"  # as in 1.21.1; later, all signs and banners were turned round
        assert str(CATALOGUE.parse_state(name)) == str(parsed(name, default))


def test_no_block_ignores_a_property_or_a_value_that_it_lacks_in_the_game():
    for name, block in (game("1.21.1") | game("26.1")).items():
        for key, values in CATALOGUE.accepted(name).items():
            assert key in CATALOGUE.allowed(name) or set(values) == set(block["values"].get(key, ())), (name, key)

from pathlib import Path

import numpy as np
import pytest

from mobkit import Simulation
from mobkit.app import load_scene

SAMPLES = Path(__file__).resolve().parents[4] / "shared" / "samples"


@pytest.fixture
def sample():
    if not SAMPLES.is_dir():
        pytest.skip("the real builds are not beside this checkout")
    return lambda name, **build: Simulation(load_scene(SAMPLES / name, build=build))


@pytest.mark.parametrize(
    ("name", "size", "total", "commonest"),
    [
        ("smallhouse1.schem", (21, 28, 20), 3201, ("spruce_stairs", 513)),
        ("auto_register.schem", (3, 16, 5), 159, ("purple_wool", 48)),
        ("island.litematic", (91, 70, 76), 73_269, ("stone", 46_346)),
        ("rose-farm.litematic", (14, 18, 12), 979, ("glass", 277)),
        ("garden.nbt", (45, 10, 45), 3569, ("dirt", 1523)),
        ("viking-house1.schematic", (23, 35, 23), 2492, ("oak_stairs", 416)),
        ("r.0.0.mca", (96, 147, 96), 1_114_813, ("deepslate", 514_274)),
    ],
)
def test_a_real_build_has_its_known_counts_and_no_unknown_block(sample, name, size, total, commonest):
    terrain = sample(name).terrain
    counts = terrain.count_blocks()
    assert (terrain.size, sum(counts.values()), counts[commonest[0]]) == (size, total, commonest[1])
    assert not terrain.palette.extra


def walks_through(sim, door, start, goal, **keys):
    villager, opened = sim.spawn("villager", at=start, **keys), False
    sim.walk_to(villager, goal)
    while sim.route(villager).status in ("idle", "moving") and sim.tick < 900:
        sim.step()
        opened |= "open=true" in sim.terrain.block(door)
    return opened and sim.route(villager).status == "arrived"


def test_a_villager_walks_into_real_houses_by_their_doors(sample):
    assert walks_through(sample("viking-house1.schematic", pad=6), (11, 1, 7), (11.5, 1, -3.5), (10.5, 1, 10.5))
    assert walks_through(sample("island.litematic"), (61, 46, 35), (63.5, 46, 35.5), (59.5, 46, 35.5))


def test_a_carpet_inside_a_real_door_stops_a_grown_villager_as_in_the_game(sample):
    """1.95 on top of a sixteenth is more than the two blocks under the lintel."""
    trip = (10, 1, 5), (10.5, 1, 3.5), (10.5, 1, 7.5)
    assert walks_through(sample("smallhouse1.schem", pad=6), *trip, baby=True)
    sim = sample("smallhouse1.schem", pad=6)
    assert not sim.reach("villager", trip[2]).reached
    assert sorted(way.at for way in sim.reach("player", trip[2]).ways) == [(10, 1, 5), (10, 1, 13)]
    sim.set_block((10, 1, 6), "air")
    assert walks_through(sim, *trip)


def test_the_same_chunks_are_read_from_the_formats_of_later_versions(sample):
    def states(name):
        terrain = sample(f"versions/{name}").terrain
        cells = terrain.read(terrain.origin, (terrain.x1, terrain.y1, terrain.z1))
        return np.array([hash(str(state)) for state in terrain.palette.states])[cells]

    plain = states("plain")
    assert np.array_equal(states("world261"), plain) and np.array_equal(states("v263"), plain)
    assert sample("versions/s263.nbt").terrain.count_blocks() == {"stone": 57}


def test_a_real_chunk_of_1_17_is_read_among_newer_ones(sample):
    old, new = {"from": [0, -64, 0], "to": [15, 99, 15]}, {"from": [16, -64, 0], "to": [31, 99, 31]}
    assert (
        sample("versions/mixed", **new).terrain.count_blocks() == sample("versions/plain", **new).terrain.count_blocks()
    )
    terrain = sample("versions/mixed", **old).terrain
    assert terrain.y0 == 48 and terrain.count_blocks() and not terrain.palette.extra


@pytest.mark.parametrize(("name", "reached"), [("igloo112.nbt", False), ("dandelion.nbt", True), ("egg.nbt", True)])
def test_whether_a_zombie_gets_into_huts_of_other_versions(sample, name, reached):
    assert sample(f"versions/{name}", pad=6).reach("zombie", (2.5, 0, 2.5)).reached == reached

import numpy as np
import pytest

from mobkit.render.backend.texture_array import TextureArray
from mobkit.render.terrain.blocks import BlockLooks, DrawPass, block_quads
from mobkit.render.terrain.mesher import mesh_chunk
from mobkit.terrain import Terrain, block_names, fill, parse_state


def meshed(*fills, chunk=(0, 0), origin=(0, 0, 0)):
    terrain = Terrain(origin, (24, 12, 24))
    for start, end, block in fills:
        fill(terrain, np.add(start, origin), np.add(end, origin), block)
    looks = BlockLooks(TextureArray())
    looks.follow(terrain.palette)
    return mesh_chunk(terrain, looks, chunk)


def quad_count(mesh):
    return sum(len(vertices) for vertices in mesh.values()) // 4


def one(block, cell=(4, 4, 4)):
    return cell, cell, block


FLOOR = ((0, 0, 0), (23, 3, 23), "stone")


def test_an_empty_chunk_has_no_mesh():
    assert meshed() == {}


@pytest.mark.parametrize(("block", "quads"), [("stone", 54), ("glass", 54), ("water", 54), ("barrier", 0)])
def test_only_the_outside_of_a_lump_is_meshed(block, quads):
    assert quad_count(meshed(((4, 4, 4), (6, 6, 6), block))) == quads


def test_a_neighbour_in_the_next_chunk_hides_a_face():
    assert quad_count(meshed(((15, 4, 4), (16, 4, 4), "stone"))) == 5


def test_stone_shows_through_glass_and_beside_a_slab():
    mesh = meshed(one("stone"), one("glass", (5, 4, 4)), one("oak_slab", (3, 4, 4)))
    assert len(mesh[DrawPass.EAST]) == 4  # the stone's; the slab's is against the stone
    assert len(mesh[DrawPass.WEST]) == 8
    assert len(mesh[DrawPass.CUTOUT]) == 5 * 4


@pytest.mark.parametrize("block", ["snow", "oak_slab", "dirt_path", "white_carpet"])
def test_a_field_of_low_blocks_has_no_seams_inside(block):
    mesh = meshed(((4, 4, 4), (6, 4, 6), block))
    assert len(mesh[DrawPass.UP]) == 9 * 4
    assert len(mesh[DrawPass.EAST]) == len(mesh[DrawPass.NORTH]) == 3 * 4


def test_a_step_shows_above_the_stair_in_front_of_it_and_deep_snow_above_shallow():
    stairs = meshed(((4, 4, 4), (5, 4, 4), "oak_stairs[facing=east]"))[DrawPass.EAST]["vertex"]
    assert stairs[stairs[:, 0] == 5, 1].max() == 5
    assert len(meshed(one("snow[layers=5]"), one("snow", (5, 4, 4)))[DrawPass.EAST]) == 2 * 4


def test_every_quad_faces_outward():
    for group, vertices in meshed(FLOOR, one("oak_stairs"), one("oak_log[axis=x]", (8, 4, 8))).items():
        corners = vertices["vertex"].reshape(-1, 4, 3)
        normals = np.sign(np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0]))
        assert (normals == [(0, 0, -1), (1, 0, 0), (0, 0, 1), (-1, 0, 0), (0, -1, 0), (0, 1, 0)][group]).all()


def test_the_ground_is_darker_where_it_meets_a_block():
    tops = meshed(FLOOR, one("stone"))[DrawPass.UP]
    openness = {tuple(vertex["vertex"].tolist()): vertex["shade"][2] for vertex in tops}
    assert openness[4, 4, 4] == 191
    assert openness[3, 4, 4] == openness[4, 5, 4] == 255


def test_torchlight_fades_smoothly_over_the_ground():
    tops = meshed(FLOOR, one("torch"))[DrawPass.UP]
    lamp = {tuple(vertex["vertex"].tolist()): int(vertex["shade"][1]) for vertex in tops}
    assert [lamp[x, 4, 4] for x in range(5, 10)] == [13 * 17, 12 * 17, 11 * 17, 10 * 17, 9 * 17]


def test_water_slopes_down_its_levels():
    stream = [one(f"water[level={level}]", (4 + level, 4, 4)) for level in range(8)]
    corners = meshed(FLOOR, *stream)[DrawPass.WATER]["vertex"]
    heights = [corners[corners[:, 0] == x, 1].max() - 4 for x in range(4, 13)]
    assert heights == pytest.approx(np.array([8, 7.5, 6.5, 5.5, 4.5, 3.5, 2.5, 1.5, 1]) / 9, abs=1e-5)


def test_a_waterlogged_block_is_drawn_with_its_water():
    assert {DrawPass.WATER, DrawPass.UP} <= meshed(one("oak_slab[waterlogged=true]")).keys()


def test_the_cut_sides_of_the_world_are_lit():
    mesh = meshed(FLOOR)
    assert len(mesh[DrawPass.WEST]) == 16 * 4 * 4
    assert mesh[DrawPass.WEST]["shade"][:, 0].min() > 200
    assert len(mesh[DrawPass.DOWN]) == 4


def test_a_far_origin_costs_no_precision():
    near, far = (meshed(one("oak_fence"), origin=(x, 0, x))[DrawPass.UP] for x in (0, 29_000_000))
    assert near.tobytes() == far.tobytes()


def test_a_rail_climbs_to_the_side_that_it_names():
    [corners] = block_quads(parse_state("rail[shape=ascending_east]"), TextureArray())["corners"]
    assert corners[corners[:, 1] > 1, 0].tolist() == [1, 1]


def test_every_block_can_be_drawn():
    textures = TextureArray()
    unseen = {name for name in block_names() if not len(block_quads(parse_state(name), textures))}
    assert unseen == {
        "air",
        "cave_air",
        "void_air",
        "structure_void",
        "barrier",
        "light",
        "water",
        "lava",
        "bubble_column",
    }

"""The game's own blocks: an array, its collisions and its mesh. Nothing here knows of mobkit."""

import numpy as np
from panda3d.core import Geom, GeomNode, GeomTriangles, GeomVertexData, GeomVertexFormat

SIZE = (40, 20, 40)  # x, y (up), z
AIR, GRASS, DIRT, STONE, LOG, LEAVES, BRICKS = range(7)
PALETTE = ["air", "grass_block", "dirt", "stone", "oak_log", "oak_leaves", "cobblestone"]
COLOURS = np.array(
    [(0, 0, 0), (112, 178, 84), (146, 108, 74), (140, 142, 148), (112, 84, 52), (58, 128, 66), (206, 122, 92)]
)

# Each face: the way that it looks, how bright it is, and its corners.
FACES = [
    ((0, 1, 0), 1.0, [(0, 1, 0), (0, 1, 1), (1, 1, 1), (1, 1, 0)]),
    ((0, -1, 0), 0.5, [(0, 0, 0), (1, 0, 0), (1, 0, 1), (0, 0, 1)]),
    ((1, 0, 0), 0.7, [(1, 0, 0), (1, 1, 0), (1, 1, 1), (1, 0, 1)]),
    ((-1, 0, 0), 0.7, [(0, 0, 0), (0, 0, 1), (0, 1, 1), (0, 1, 0)]),
    ((0, 0, 1), 0.84, [(0, 0, 1), (1, 0, 1), (1, 1, 1), (0, 1, 1)]),
    ((0, 0, -1), 0.84, [(0, 0, 0), (0, 1, 0), (1, 1, 0), (1, 0, 0)]),
]


def make_island():
    x, y, z = np.indices(SIZE)
    bumps = np.sin(x / 4.5) + np.cos(z / 5.5)
    top = 5 + np.rint(bumps * np.clip(np.hypot(x - 20, z - 20) / 10 - 0.7, 0, 1))
    blocks = np.select([y < top - 2, y < top, y == top], [STONE, DIRT, GRASS]).astype(np.uint8)
    for a, c in [(8, 30), (30, 33), (13, 10), (33, 12), (17, 36)]:
        b = int(top[a, 0, c]) + 1
        blocks[a - 2 : a + 3, b + 3 : b + 5, c - 2 : c + 3] = blocks[a - 1 : a + 2, b + 5, c - 1 : c + 2] = LEAVES
        blocks[a, b : b + 4, c] = LOG
    return blocks


def collides(blocks, feet, width=0.6, height=1.8):
    low = np.floor(feet - (width / 2, 0, width / 2)).astype(int)
    high = np.floor(feet + (width / 2, height, width / 2)).astype(int) + 1
    outside = (low < 0).any() or high[0] > SIZE[0] or high[2] > SIZE[2]
    return outside or blocks[low[0] : high[0], low[1] : high[1], low[2] : high[2]].any()


def mesh(blocks):
    """A node with a coloured square for each face that touches air."""
    padded, corners, colours = np.pad(blocks, 1), [], []
    for normal, brightness, square in FACES:
        beyond = np.roll(padded, np.negative(normal), (0, 1, 2))[1:-1, 1:-1, 1:-1]
        cells = np.argwhere((blocks != AIR) & (beyond == AIR))
        grain = 0.9 + 0.1 * (np.sin(cells @ (12.9, 78.2, 37.7)) * 43758 % 1)
        corners.append((cells[:, None] + square).reshape(-1, 3))
        colours.append(np.repeat(COLOURS[blocks[tuple(cells.T)]] * grain[:, None] * brightness, 4, 0))
    x, y, z = np.concatenate(corners).T
    vertices = np.zeros(len(x), [("place", "f4", 3), ("colour", "u1", 4)])
    vertices["place"], vertices["colour"] = np.stack([x, -z, y], 1), 255
    vertices["colour"][:, :3] = np.concatenate(colours)
    data = GeomVertexData("blocks", GeomVertexFormat.get_v3c4(), Geom.UH_static)
    data.modify_array_handle(0).copy_data_from(vertices.view(np.uint8))
    triangles = GeomTriangles(Geom.UH_static)
    triangles.set_index_type(Geom.NT_uint32)
    indices = np.arange(0, len(x), 4)[:, None] + (0, 1, 2, 0, 2, 3)
    triangles.modify_vertices().modify_handle().copy_data_from(indices.astype(np.uint32))
    geom, node = Geom(data), GeomNode("blocks")
    geom.add_primitive(triangles)
    node.add_geom(geom)
    return node


def add_box(parent, block, size, lift=0.0):
    """A box that stands `lift` above its parent's origin. Its size is across, along and up."""
    box = parent.attach_new_node(mesh(np.full((1, 1, 1), block)))
    box.set_scale(*size)
    box.set_pos(-size[0] / 2, size[1] / 2, lift)
    return box

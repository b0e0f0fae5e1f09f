"""Writes base.schem: a hut in a walled yard, with a wooden door and a drain that nobody thought about."""

from pathlib import Path

import nbtlib
import numpy as np

# From one corner to the other, ends included. Later entries overwrite. Stairs and panes join up by themselves.
PLAN = [
    ((0, 0, 0), (16, 0, 16), "grass_block"),
    ((0, 1, 0), (16, 3, 16), "stone_bricks"),
    ((1, 1, 1), (15, 3, 15), "air"),
    ((8, 1, 16), (8, 1, 16), "oak_door[half=lower]"),
    ((8, 2, 16), (8, 2, 16), "oak_door[half=upper]"),
    ((16, 1, 11), (16, 1, 11), "air"),  # the drain
    ((8, 0, 9), (8, 0, 15), "gravel"),
    ((4, 0, 3), (12, 3, 8), "spruce_planks"),
    ((5, 1, 4), (11, 3, 7), "air"),
    ((7, 1, 8), (9, 2, 8), "air"),
    ((12, 2, 5), (12, 2, 6), "glass_pane"),
    *[
        side
        for step in range(3)
        for side in (
            ((3 + step, 4 + step, 2 + step), (13 - step, 4 + step, 9 - step), "bricks"),
            ((3 + step, 4 + step, 2 + step), (3 + step, 4 + step, 9 - step), "brick_stairs[facing=east]"),
            ((13 - step, 4 + step, 2 + step), (13 - step, 4 + step, 9 - step), "brick_stairs[facing=west]"),
            ((3 + step, 4 + step, 2 + step), (13 - step, 4 + step, 2 + step), "brick_stairs[facing=south]"),
            ((3 + step, 4 + step, 9 - step), (13 - step, 4 + step, 9 - step), "brick_stairs[facing=north]"),
        )
    ],
    ((5, 1, 4), (5, 1, 4), "red_bed[part=head]"),
    ((5, 1, 5), (5, 1, 5), "red_bed[part=foot]"),
    ((11, 1, 4), (11, 1, 4), "lantern"),
    ((2, 1, 13), (2, 1, 13), "lantern"),
    ((14, 1, 13), (14, 1, 13), "lantern"),
]


def schematic():
    """The plan as a Sponge schematic, version 2."""
    names = list(dict.fromkeys(["air", *(block for _, _, block in PLAN)]))
    blocks = np.zeros((17, 7, 17), np.int8)
    for (x0, y0, z0), (x1, y1, z1), block in PLAN:
        blocks[x0 : x1 + 1, y0 : y1 + 1, z0 : z1 + 1] = names.index(block)
    tags = {
        "Version": nbtlib.Int(2),
        "DataVersion": nbtlib.Int(3955),
        **dict(zip(("Width", "Height", "Length"), map(nbtlib.Short, blocks.shape), strict=True)),
        "PaletteMax": nbtlib.Int(len(names)),
        "Palette": nbtlib.Compound({f"minecraft:{name}": nbtlib.Int(number) for number, name in enumerate(names)}),
        "BlockData": nbtlib.ByteArray(blocks.transpose(1, 2, 0).ravel()),
    }
    return nbtlib.File(tags, gzipped=True, root_name="Schematic")


if __name__ == "__main__":
    schematic().save(Path(__file__).with_name("base.schem"))

"""Blocks and their shapes, voxel storage, light, rays and generation."""

from .blocks.block import LAVA, WATER, Block, PathType
from .blocks.catalogue import BlockType, Catalogue, State, Texture, block_names, block_type, parse_state
from .blocks.palette import AIR, Palette
from .build import Build
from .editing import fill, mend, paste, place, place_array
from .generation.generators import generate
from .generation.plan import TerrainPlan
from .geometry import (
    SIDE_X,
    SIDE_Z,
    Box,
    Cell,
    Vec,
    body_box,
    cell_of,
    clamp,
    distance,
    foot_of,
    grown,
    length,
    overlap,
    turned,
    yaw_of,
)
from .rays import MISS, Hit, cast_ray, hit_box, is_clear
from .voxels import MAX_COORDINATE, Terrain

__all__ = [
    "AIR",
    "LAVA",
    "MAX_COORDINATE",
    "MISS",
    "SIDE_X",
    "SIDE_Z",
    "WATER",
    "Block",
    "BlockType",
    "Box",
    "Build",
    "Catalogue",
    "Cell",
    "Hit",
    "Palette",
    "PathType",
    "State",
    "Terrain",
    "TerrainPlan",
    "Texture",
    "Vec",
    "block_names",
    "block_type",
    "body_box",
    "cast_ray",
    "cell_of",
    "clamp",
    "distance",
    "fill",
    "foot_of",
    "generate",
    "grown",
    "hit_box",
    "is_clear",
    "length",
    "mend",
    "overlap",
    "parse_state",
    "paste",
    "place",
    "place_array",
    "turned",
    "yaw_of",
]

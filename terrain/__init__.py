"""Blocks and their shapes, voxel storage, light, rays and generation."""

from .blocks.block import LAVA, WATER, Block, PathType
from .blocks.catalogue import BlockType, Catalogue, State, Texture, block_names, block_type, parse_state
from .blocks.palette import AIR, Palette
from .build import Build
from .editing import fill, mend, paste, place, place_array
from .generation.generators import generate
from .generation.plan import TerrainPlan
from .geometry import Box, Cell, Vec
from .rays import MISS, Hit, cast_ray, hit_box, is_clear
from .voxels import MAX_COORDINATE, Terrain

__all__ = [
    "AIR",
    "LAVA",
    "MAX_COORDINATE",
    "MISS",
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
    "cast_ray",
    "fill",
    "generate",
    "hit_box",
    "is_clear",
    "mend",
    "parse_state",
    "paste",
    "place",
    "place_array",
]

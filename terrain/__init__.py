"""Blocks and their shapes, voxel storage, light, rays and generation."""

import inspect
import typing

from .blocks.block import LAVA as LAVA
from .blocks.block import WATER as WATER
from .blocks.block import Block as Block
from .blocks.block import PathType as PathType
from .blocks.catalogue import BlockType as BlockType
from .blocks.catalogue import Catalogue as Catalogue
from .blocks.catalogue import State as State
from .blocks.catalogue import Texture as Texture
from .blocks.catalogue import block_names as block_names
from .blocks.catalogue import block_type as block_type
from .blocks.catalogue import parse_state as parse_state
from .blocks.palette import AIR as AIR
from .blocks.palette import Palette as Palette
from .build import Build as Build
from .editing import fill as fill
from .editing import mend as mend
from .editing import paste as paste
from .editing import place as place
from .editing import place_array as place_array
from .generation.generators import generate as generate
from .generation.plan import TerrainPlan as TerrainPlan
from .geometry import DOWN as DOWN
from .geometry import EPSILON as EPSILON
from .geometry import FACE_X as FACE_X
from .geometry import FACE_Y as FACE_Y
from .geometry import FACE_Z as FACE_Z
from .geometry import SIDE_X as SIDE_X
from .geometry import SIDE_Z as SIDE_Z
from .geometry import Box as Box
from .geometry import Cell as Cell
from .geometry import Vec as Vec
from .geometry import body_box as body_box
from .geometry import box_of_cell as box_of_cell
from .geometry import cell_of as cell_of
from .geometry import cells_of as cells_of
from .geometry import clamp as clamp
from .geometry import distance as distance
from .geometry import foot_of as foot_of
from .geometry import grown as grown
from .geometry import length as length
from .geometry import overlap as overlap
from .geometry import swept as swept
from .geometry import turned as turned
from .geometry import yaw_of as yaw_of
from .rays import MISS as MISS
from .rays import Hit as Hit
from .rays import cast_move as cast_move
from .rays import cast_ray as cast_ray
from .rays import hit_box as hit_box
from .rays import is_clear as is_clear
from .voxels import MAX_COORDINATE as MAX_COORDINATE
from .voxels import Terrain as Terrain

if not typing.TYPE_CHECKING:  # which goes by each `as`
    __all__ = [name for name, value in globals().items() if not (name.startswith("_") or inspect.ismodule(value))]

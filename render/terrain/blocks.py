"""What each block state looks like, as quads in its cell and as tables for the mesher."""

from enum import IntEnum
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ...terrain import LAVA, WATER, Palette, State, block_type
from ...terrain.blocks.block import describe
from ...terrain.blocks.shapes import covered_faces
from ...terrain.geometry import OPPOSITE, SIDES, UP
from ..backend.quads import NORMALS, UNIT_UV, Quads, box_quads, joined, placed, sheet, upright
from ..backend.texture_array import TextureArray

CELL = (0, 0, 0, 1, 1, 1)
_HUNG_FROM_THE_TOP = ("fringe", "torch")  # patterns whose top row belongs at the top of a box, however high
_AXIS_TURNS = {"x": (0, 0, 90), "z": (90, 0, 0)}
_ALL_FACES = 0b111111
# Beyond a bit for each closed face, a state's `hides` has one for what it is filled with.
_FILLED_WITH = {WATER: 1 << 6, LAVA: 1 << 7}
_GLAZED = 1 << 8


class DrawPass(IntEnum):
    """The parts of a chunk's mesh. Solid quads are grouped by face, so that those which look away can be left out."""

    NORTH = 0
    EAST = 1
    SOUTH = 2
    WEST = 3
    DOWN = 4
    UP = 5
    CUTOUT = 6
    WATER = 7


class Finish(IntEnum):
    """How a quad is lit, if not as one of the six faces. `terrain.vert` has the same numbers."""

    GLOWING = 6
    MOLTEN = 7


# A quad of one state, with what the mesher needs to cull it and light it.
FACET = np.dtype(
    [
        ("corners", "f4", (4, 3)),
        ("uv", "f4", (4, 3)),  # and the layer
        ("samples", "i1", (4, 4, 3)),  # for each corner, the four cells that light it
        ("weights", "f4", (4, 4)),
        ("toward", "i1", 3),  # the neighbour that may hide it
        ("hidden_by", "u2"),
        ("seam", "?"),  # a neighbour in the same state hides it too
        ("finish", "u1"),
        ("group", "u1"),
        ("fluid", "?"),
    ],
    align=True,
)


def block_quads(state: State, textures: TextureArray) -> Quads:
    """A block in the unit cube, without any fluid that it holds."""
    kind = state.type
    if state.family.drawn == "cross":
        layer = textures.of_texture(kind.texture)
        quads = joined([upright((0.1, z), (0.9, 1 - z), 1, layer) for z in (0.1, 0.9)])
    elif "rail" in kind.tags:
        quads = _rail(state, textures)
    elif state.family.drawn == "boxes":
        faces = [kind.texture] * 4 + [kind.bottom or kind.texture, kind.top or kind.texture]
        layers = [textures.of_texture(texture) for texture in faces]
        boxes = [box_quads(box, layers) for box in state.looks]
        if kind.texture.pattern in _HUNG_FROM_THE_TOP:
            for faces in boxes:
                faces["uv"][:4, :, 1] -= faces["uv"][0, 0, 1]
        quads = placed(joined(boxes), 0.5, _AXIS_TURNS.get(state.properties.get("axis", "y"), (0, 0, 0)))
    else:
        quads = joined([])
    quads["glows"] = describe(state, 0).light >= 7
    return quads


def _rail(state: State, textures: TextureArray) -> Quads:
    words = state.properties["shape"].split("_")
    sides = sorted(SIDES.index(word) for word in words if word in SIDES)
    texture, turns = state.type.texture, sides[0]
    if (sides[-1] - sides[0]) % 2:
        texture, turns = texture.model_copy(update={"pattern": "bend"}), 3 if sides == [0, 3] else sides[0]
    y, rise = state.looks[0].y1, "ascending" in words
    track = sheet([(0, y + rise, 0), (0, y, 1), (1, y, 1), (1, y + rise, 0)], textures.of_texture(texture))
    return placed(track, 0.5, (0, -90 * turns, 0))


class BlockLooks:
    """Tables, indexed by palette number, that follow a palette as it grows."""

    def __init__(self, textures: TextureArray) -> None:
        self.textures = textures
        self._described: dict[str, tuple[NDArray[Any], int]] = {}
        self._names: list[str] = []

    def follow(self, palette: Palette) -> None:
        if self._names == palette.names:
            return
        self._names = list(palette.names)
        blocks: Any = palette.blocks
        for name, state, block in zip(self._names, palette.states, blocks, strict=True):
            if name not in self._described:
                self._described[name] = self._describe(state, block)
        facets, hides = zip(*(self._described[name] for name in self._names), strict=True)
        self.facets = np.concatenate(facets, dtype=FACET)
        self.counts = np.array([len(own) for own in facets])
        self.firsts = np.cumsum(self.counts) - self.counts
        self.hides = np.array(hides, np.uint16)
        self.solid = self.hides & _ALL_FACES == _ALL_FACES
        self.fluid = blocks["fluid"].copy()
        self.depth = (blocks["fluid_amount"] / 9).astype(np.float32)

    def _describe(self, state: State, block: Any) -> tuple[NDArray[Any], int]:
        """A state's facets, and the bits by which it hides those of its neighbours."""
        quads = block_quads(state, self.textures)
        closed = covered_faces(state.looks) if state.family.drawn == "boxes" else 0
        has_holes = any(self.textures.layers[int(layer)][..., 3].min() < 1 for layer in set(quads["layer"]))
        # A whole block that dims light, as leaves do, is drawn solid: a forest then costs only its outside.
        if has_holes and not (closed == _ALL_FACES and block["opacity"]):
            hides = _GLAZED * (closed == _ALL_FACES)
            facets = _facets(quads, hides, DrawPass.CUTOUT)
        else:
            hides, facets = closed, _facets(quads, 0)
            facets["seam"] = _seams(facets)
        if fluid := int(block["fluid"]):
            hides |= _FILLED_WITH[fluid]
            facets = np.concatenate([facets, self._fluid(state, fluid)], dtype=FACET)
        return facets, hides

    def _fluid(self, state: State, fluid: int) -> NDArray[Any]:
        texture = (state.type if state.type.fluid else block_type("water")).texture
        quads = box_quads(CELL, self.textures.of_texture(texture))
        facets = _facets(quads, _FILLED_WITH[fluid], DrawPass.WATER if fluid == WATER else None)
        facets["hidden_by"][UP] = _FILLED_WITH[fluid]  # the surface lies lower than a block above it
        facets["fluid"] = True
        if fluid == LAVA:
            facets["finish"] = Finish.MOLTEN
        return facets


def _facets(quads: Quads, merges_with: int, group: DrawPass | None = None) -> NDArray[Any]:
    facets = np.zeros(len(quads), FACET)
    corners, face = quads["corners"], (quads["normal"] @ NORMALS.T).argmax(1)
    normal = NORMALS[face]
    flush = (((corners - 0.5) * normal[:, None]).sum(2) == 0.5).all(1)
    facets["corners"], facets["group"] = corners, face if group is None else group
    facets["uv"][..., :2], facets["uv"][..., 2] = quads["uv"], quads["layer"][:, None]
    facets["toward"] = normal * flush[:, None]
    facets["hidden_by"] = (1 << np.take(OPPOSITE, face) | merges_with) * flush
    facets["finish"] = np.where(quads["glows"], Finish.GLOWING, face)

    # A corner is lit by the four cells round it in the layer that the quad faces, the nearest weighing most.
    plane = np.eye(3)[np.argsort(abs(normal), kind="stable")[:, :2]]
    offset = (corners - 0.5) @ plane.transpose(0, 2, 1)
    steps = np.sign(offset)[:, :, None] * UNIT_UV
    facets["samples"] = steps @ plane[:, None] + facets["toward"][:, None, None]
    facets["weights"] = np.where(UNIT_UV, abs(offset)[:, :, None], 1 - abs(offset)[:, :, None]).prod(3)
    return facets


def _seams(facets: NDArray[Any]) -> NDArray[np.bool_]:
    """Which have their exact match on the far side of the cell, as the sides of a slab or of a layer of snow do."""
    bounds, toward = np.stack([facets["corners"].min(1), facets["corners"].max(1)], 1), facets["toward"]
    matches = ((bounds - toward[:, None])[:, None] == bounds).all((2, 3))
    return toward.any(1) & matches.any(1)

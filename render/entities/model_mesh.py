"""Builds the mesh of a model with all that it wears, holds and does."""

import itertools
from collections.abc import Callable
from typing import Any, NamedTuple, get_args

import numpy as np
from numpy.typing import NDArray

from ...mobs.definitions.models import Sketch
from ...terrain import Catalogue, Texture, block_type, parse_state
from ..backend.quads import UNIT_UV, Quads, box_quads, corner_uv, joined, placed, sheet, upright
from ..backend.texture_array import TextureArray
from ..models.loading import model_named
from ..models.model_keys import DRAWN_FACES, Axis, Bend, Cuboid, Joint, Model
from ..models.skins import Skin
from ..terrain.blocks import block_quads
from .items import item_drawing, runs_of

VERTEX = np.dtype(
    [
        ("vertex", "f4", 3),
        ("normal", "f4", 4),  # then 1 if it glows
        ("uv", "f4", 4),  # then the scale in the pose
        ("pivot", "f4", 4),  # then how far it follows the head
        ("rest", "f4", 4),  # then the swing
        ("pose_turn", "f4", 4),  # then the shake
        ("pose_shift", "f4", 4),  # then the spin
        ("rhythm", "f4", 4),  # the axis, the beat, and in radians its tempo and the lag
    ]
)
_STILL = Joint()


class Look(NamedTuple):
    """All that decides an entity's mesh. Entities that look alike are drawn in one call."""

    model: str | Sketch
    items: tuple[tuple[str, str], ...] = ()  # each slot that is filled, and its item or block state
    pose: str = ""
    sitting: bool = False
    blocks: Catalogue | None = None  # if its world has kinds of its own


class ModelMeshes:
    """Makes meshes: four vertices to a quad, in blocks, with the feet at 0."""

    def __init__(self, textures: TextureArray, colour_of: Callable[[str], str]) -> None:
        self.textures, self.colour_of = textures, colour_of

    def full(self, look: Look) -> NDArray[Any]:
        model, items = model_named(look.model), dict(look.items)
        parts: list[tuple[Quads, str]] = []
        skin = Skin(model, look.model.skin) if isinstance(look.model, Sketch) and look.model.skin else None
        for name, cuboid in model.boxes.items():
            if cuboid.worn in items:
                cuboid = cuboid.model_copy(update={"colour": self.colour_of(items[cuboid.worn])})
            elif cuboid.worn:
                continue
            for mirrored, joint in ((False, cuboid.joint), (True, cuboid.twin)):
                if joint:
                    parts.append((self._cuboid(cuboid, model, mirrored), joint))
                    if skin:
                        skin.dress(parts[-1][0], name, mirrored, self.textures)
        for name, slot in model.slots.items():
            if name in items:
                quads, is_block = self._item(items[name], name == "block", look.blocks)
                size = slot.block_size if is_block and slot.block_size else slot.size
                parts.append((placed(quads, np.divide(slot.at, 16), slot.turn, size / 16), slot.joint))
        meshes = [_vertices(quads, model.joint(joint), look) for quads, joint in parts]
        return np.concatenate([np.zeros(0, VERTEX), *meshes])

    def distant(self, look: Look) -> NDArray[Any]:
        """One box where the bulk of the model is, in the colour of its larger faces."""
        quads = self.full(look).reshape(-1, 4)
        if len(quads) <= 6:
            return quads.ravel()
        corners = quads["vertex"]
        areas = np.linalg.norm(np.cross(corners[:, 1] - corners[:, 0], corners[:, 3] - corners[:, 0]), axis=1)
        colours = [self.textures.layers[int(layer)][..., :3].mean((0, 1)) for layer in quads["uv"][:, 0, 2]]
        layer = self._plain(np.average(colours, 0, areas**2))
        middle = np.average(corners.mean(1), 0, areas)
        half = np.sqrt(np.average(((corners - middle) ** 2).mean(1), 0, areas)) * 1.1
        return _vertices(box_quads([*middle - half, *middle + half], layer))

    def flames(self) -> NDArray[Any]:
        """Fire round a bounding box of side 1."""
        layer = self.textures.of_texture(block_type("fire").texture)
        ring = [(-0.7, -0.7), (0.7, -0.7), (0.7, 0.7), (-0.7, 0.7), (-0.7, -0.7)]
        low = joined([upright(start, end, 0.55, layer) for start, end in itertools.pairwise(ring)])
        high = joined([upright((-0.85, z), (0.85, -z), 1.25, layer) for z in (-0.85, 0.85)])
        quads = joined([low, high])
        quads["glows"] = True
        return _vertices(quads)

    def shadow(self) -> NDArray[Any]:
        layer = self.textures.of_texture(Texture(pattern="blot", colour="#000000"))
        return _vertices(sheet([(x, 0.015, z) for x, z in (UNIT_UV - 0.5) * 1.55], layer))

    def _cuboid(self, cuboid: Cuboid, model: Model, mirrored: bool) -> Quads:
        x0, y0, z0, x1, y1, z1 = np.divide(cuboid.box, 16)
        box = (-x1, y0, z0, -x0, y1, z1) if mirrored else (x0, y0, z0, x1, y1, z1)
        quads = box_quads(box, self.textures.of_texture(cuboid.texture))
        for side, faces in DRAWN_FACES.items():
            if rows := getattr(cuboid, side):
                quads["layer"][faces] = self.textures.of_drawing(rows, model.inks, cuboid.texture)
                quads["uv"][faces] = corner_uv(len(rows[0]), len(rows))
        quads["uv"][3] = quads["uv"][3, ::-1]  # so that both sides have the same end to the front
        quads["glows"] = cuboid.glows
        if any(cuboid.turn):
            middle = quads["corners"].mean((0, 1))
            quads["corners"] += 0.5 - middle
            return placed(quads, middle, np.multiply(cuboid.turn, (1, -1, -1) if mirrored else 1).tolist())
        return quads

    def _item(self, name: str, is_state: bool, blocks: Catalogue | None) -> tuple[Quads, bool]:
        """An item in the unit cube, and whether it is shown as a block."""
        if not is_state and (rows := item_drawing(name, name in blocks if blocks else None)):
            return self._extruded(rows, self.colour_of(name)), False
        state = blocks.parse_state(name) if blocks else parse_state(name)
        return block_quads(state, self.textures), bool(state.boxes)

    def _extruded(self, rows: list[str], colour: str) -> Quads:
        side, boxes = len(rows), []
        for row, start, stop, ink in runs_of(rows, colour):
            box = (start / side, 1 - (row + 1) / side, 0.46, stop / side, 1 - row / side, 0.54)
            boxes.append(box_quads(box, self._plain(ink)))
        return joined(boxes)

    def _plain(self, colour: NDArray[Any]) -> int:
        name = "#" + np.rint(colour * 255).astype(np.uint8).tobytes().hex()
        return self.textures.of_texture(Texture(pattern="plain", colour=name))


def _vertices(quads: Quads, joint: Joint = _STILL, look: Look | None = None) -> NDArray[Any]:
    pose = joint.poses.get(look.pose if look else "") or Bend()
    seat = joint.poses.get("sit") if look and look.sitting else None
    vertices = np.zeros((len(quads), 4), VERTEX)
    shift = np.divide(seat.shift if seat else (0, 0, 0), 16)
    vertices["vertex"] = quads["corners"] + shift
    vertices["normal"] = np.column_stack([quads["normal"], quads["glows"]])[:, None]
    vertices["uv"][..., :2], vertices["uv"][..., 2] = quads["uv"], quads["layer"][:, None]
    vertices["uv"][..., 3] = pose.scale
    vertices["pivot"] = (*np.divide(joint.pivot, 16) + shift, joint.looks)
    vertices["rest"] = (*np.add(joint.rest, seat.turn), 0) if seat else (*joint.rest, joint.swing)
    vertices["pose_turn"] = (*pose.turn, pose.shake)
    vertices["pose_shift"] = (*np.divide(pose.shift, 16), joint.spin)
    vertices["rhythm"] = (get_args(Axis).index(joint.axis), joint.beat, 2 * np.pi / joint.period, 2 * np.pi * joint.lag)
    return vertices.ravel()

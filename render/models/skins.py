"""Cuts a PNG into the faces of a model's boxes, which are unwrapped as the game's are."""

import math
from collections.abc import Iterator, Sequence

import numpy as np

from ...mobs.definitions.skins import skin_pixels
from ..backend.quads import Quads, corner_uv
from ..backend.texture_array import TextureArray
from ..terrain.patterns import COLUMN, ROW, SIDE, Pixels
from .model_keys import DRAWN_FACES, Cuboid, Model, Patch, Unwrap

SHEET = 64  # the least width of a picture that is laid out for the user
_MIRRORED = (0, 3, 2, 1, 4, 5)  # the faces of a twin that has no patch of its own


def unwrap_of(model: Model) -> Unwrap:
    """The model's own, or else its boxes in rows, in the order written, at a pixel to a sixteenth."""
    if model.unwrap:
        return model.unwrap
    sizes = {
        name: [max(round(high - low), 1) for low, high in zip(cuboid.box[:3], cuboid.box[3:], strict=True)]
        for name, cuboid in model.boxes.items()
        if not cuboid.worn
    }
    width = max([SHEET, *(2 * (across + deep) for across, _, deep in sizes.values())])
    patches, x, y, bottom = {}, 0, 0, 1
    for name, (across, high, deep) in sizes.items():
        x, y = (0, bottom) if x + 2 * (across + deep) > width else (x, y)
        patches[name] = Patch.model_construct(at=[x, y], size=[across, high, deep])
        x, bottom = x + 2 * (across + deep), max(bottom, y + deep + high)
    return Unwrap.model_construct(size=[width, bottom], boxes=patches)


def _rectangles(at: Sequence[int], size: Sequence[int]) -> Iterator[tuple[int, int, int, int]]:
    """The left, top, width and height of each face, in the terrain's order: back, left, front, right, under, top."""
    (x, y), (across, high, deep) = at, size
    yield x + 2 * deep + across, y + deep, across, high
    yield x + deep + across, y + deep, deep, high
    yield x + deep, y + deep, across, high
    yield x, y + deep, deep, high
    yield x + deep + across, y, across, deep
    yield x + deep, y, across, deep


def _resized(pixels: Pixels, width: int, height: int) -> Pixels:
    rows, columns = (
        (np.arange(new) + 0.5) * old // new for new, old in zip((height, width), pixels.shape, strict=False)
    )
    return pixels[rows.astype(int)[:, None], columns.astype(int)]


class Skin:
    """A picture on one model. It may be larger than the layout, by the same factor each way."""

    def __init__(self, model: Model, png: bytes) -> None:
        self._unwrap, self._pixels = unwrap_of(model), skin_pixels(png)
        self._scale = self._pixels.shape[1] / self._unwrap.size[0]

    def dress(self, quads: Quads, name: str, mirrored: bool, textures: TextureArray) -> None:
        """Put the picture on the six faces of a box, if the layout has a patch for it."""
        if not (patch := self._unwrap.boxes.get(name)):
            return
        # The game's older skins are half as tall, and have only the right arm and leg.
        own = self._faces(patch.twin_at, patch.twin_overlay, patch.size) if mirrored else None
        faces = own or self._faces(patch.at, patch.overlay, patch.size)
        if faces and mirrored and not own:
            faces = [faces[index][:, ::-1] for index in _MIRRORED]
        for index, face in enumerate(faces or ()):
            face = _resized(face, min(face.shape[1], SIDE), min(face.shape[0], SIDE))
            quads["layer"][index] = textures.of_pixels(face[ROW % face.shape[0], COLUMN % face.shape[1]])
            quads["uv"][index] = corner_uv(face.shape[1], face.shape[0])

    def _faces(self, at: list[int] | None, overlay: list[int] | None, size: list[int]) -> list[Pixels] | None:
        faces, over = self._cut(at, size), self._cut(overlay, size)
        # An overlay with no gap in it is the unused black of an old skin, as the game too takes it to be.
        if faces and over and not all(face[..., 3].all() for face in over):
            tops = [_resized(top, *face.shape[1::-1]) for top, face in zip(over, faces, strict=True)]
            return [np.where(top[..., 3:] > 0.5, top, face) for top, face in zip(tops, faces, strict=True)]
        return faces

    def _cut(self, at: list[int] | None, size: list[int]) -> list[Pixels] | None:
        faces = []
        for x, y, width, height in _rectangles(at, size) if at else ():
            left, top = int(x * self._scale), int(y * self._scale)
            right, bottom = math.ceil((x + width) * self._scale), math.ceil((y + height) * self._scale)
            faces.append(self._pixels[top:bottom, left:right])
        return faces if faces and all(face.size for face in faces) else None


def template(model: Model) -> Pixels:
    """A picture to paint over, with each face in its place and in its present colours."""
    unwrap, textures = unwrap_of(model), TextureArray()
    sheet = np.zeros((unwrap.size[1], unwrap.size[0], 4))
    for name, patch in unwrap.boxes.items():
        for at in filter(None, (patch.at, patch.twin_at)):
            for index, (x, y, width, height) in enumerate(_rectangles(at, patch.size)):
                face = _resized(_face(model, model.boxes[name], index, textures), width, height)
                room = sheet[y : y + height, x : x + width]
                room[:] = (face[:, ::-1] if index == 3 else face)[: room.shape[0], : room.shape[1]]
    return sheet


def _face(model: Model, cuboid: Cuboid, index: int, textures: TextureArray) -> Pixels:
    drawings = [rows for side, faces in DRAWN_FACES.items() if index in faces and (rows := getattr(cuboid, side))]
    if not drawings:
        return textures.layers[textures.of_texture(cuboid.texture)]
    rows = drawings[-1]
    return textures.layers[textures.of_drawing(rows, model.inks, cuboid.texture)][: len(rows), : len(rows[0])]

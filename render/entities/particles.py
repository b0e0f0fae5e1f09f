"""Small boxes of flat colour: rain, snow, blasts and motes.

None keeps any state. Each is a function of the time, so they pause, step and rewind with the world.
"""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ...components import Weather
from ..backend import gpu
from ..backend.quads import box_quads
from ..frame import BLAST_TICKS, BlastMark, Frame
from ..models.loading import model_named
from ..terrain.patterns import rgb

PARTICLE = np.dtype([("middle", "f4", 3), ("size", "f4", 3), ("colour", "f4", 4), ("glow", "f4", (1,))])
_VERTEX = np.dtype([("vertex", "f4", 3), ("normal", "f4", 3)])
_CHANCE = np.random.default_rng(0).random((4096, 4), np.float32)
_SHOWER = np.array([44, 30, 44])  # the box in front of the eye in which rain and snow are drawn
_MOST_SOURCES = 32  # of motes, for each look


def particles(middle: NDArray[Any], size: Any, colour: Any, glow: Any = 0) -> NDArray[Any]:
    made = np.empty(len(middle), PARTICLE)
    made["middle"], made["size"], made["colour"], made["glow"] = middle, size, colour, glow
    return made


class Particles:
    def __init__(self, root: Any) -> None:
        quads = box_quads((-0.5, -0.5, -0.5, 0.5, 0.5, 0.5), 0)
        cube = np.empty((6, 4), _VERTEX)
        cube["vertex"], cube["normal"] = quads["corners"], quads["normal"][:, None]
        self._batch = gpu.Batch(root, cube.ravel(), PARTICLE)
        self._batch.path.set_shader(gpu.shader("particle", "flat"))
        gpu.blend(self._batch.path, 20)

    def draw(self, frame: Frame, blend: float, eye: NDArray[Any], ahead: NDArray[Any], roofs: NDArray[Any]) -> None:
        ticks = frame.tick - 1 + blend
        parts = [
            *_motes(frame, blend, ticks, eye),
            *(_blast(blast, ticks) for blast in frame.blasts),
            _shower(frame.weather, ticks, eye, ahead, roofs),
        ]
        made = np.concatenate(parts)
        self._batch.draw(made[np.argsort(-(made["middle"] @ ahead))])


def _shower(
    weather: Weather, ticks: float, eye: NDArray[Any], ahead: NDArray[Any], roofs: NDArray[Any]
) -> NDArray[Any]:
    """Drops fall through a box that tiles the world, and stop where the open sky does."""
    count = {Weather.CLEAR: 0, Weather.RAIN: 2400, Weather.THUNDER: 4000, Weather.SNOW: 3000}[weather]
    chance, snows = _CHANCE[:count], weather == Weather.SNOW
    places = chance[:, :3] * _SHOWER.astype(float)
    places[:, 1] -= ticks * (0.06 if snows else 0.9) * (0.8 + chance[:, 3] * 0.4)
    if snows:
        places[:, ::2] += 0.5 * np.sin(ticks / 20 + chance[:, 2:] * 40)
    corner = eye + (ahead * 0.45 - 0.5) * _SHOWER
    places = corner + (places - corner) % _SHOWER
    places = places[((places[:, ::2] >= 0) & (places[:, ::2] < roofs.shape)).all(1) & ((places - eye) @ ahead > 3)]
    places = places[places[:, 1] - (0 if snows else 0.4) > roofs[places[:, 0].astype(int), places[:, 2].astype(int)]]
    if snows:
        return particles(places, 0.075, (1, 1, 1, 0.9), 0.8)
    return particles(places, (0.025, 0.8, 0.025), (0.78, 0.86, 1, 0.55), 0.4)


def _blast(blast: BlastMark, ticks: float) -> NDArray[Any]:
    """A ball of fire that swells, cools into smoke, and thins out."""
    chance = np.roll(_CHANCE, blast.tick * 61, 0)[: int(24 + min(blast.power, 8) * 36)]
    way = chance[:, :3] - 0.5
    way *= chance[:, 3:] ** 0.4 / np.linalg.norm(way, axis=1, keepdims=True)
    age = ((ticks - blast.tick) / BLAST_TICKS / (1 - 0.5 * chance[:, :1])).clip(0, 1)
    places = blast.place + way * blast.power * 0.85 * (1 - (1 - age) ** 6) + age * (0, 1.5, 0)
    heat = (1.25 - age * 2.2 - chance[:, 3:] * 0.3 - chance[:, 2:3] * 0.5).clip(0, 1)[:, 0]
    ramp = np.array([(0.6, 0.59, 0.58), (0.86, 0.3, 0.08), (1, 0.7, 0.15), (1, 0.98, 0.8)])
    colour = [np.interp(heat, (0, 0.2, 0.5, 1), channel) for channel in ramp.T]
    size = (0.2 + blast.power * 0.1) * (0.4 + chance[:, 1:2]) * (1 - age**2)
    return particles(places, size, np.column_stack([*colour, 0.95 - age**2 * 0.6]), (heat[:, None] * 5).clip(0, 1))


def _motes(frame: Frame, blend: float, ticks: float, eye: NDArray[Any]) -> Iterator[NDArray[Any]]:
    poses = frame.poses
    for look, span in poses.looks:
        if motes := model_named(look.model).motes:
            places = poses.places(blend, span)
            nearest = np.argsort(np.linalg.norm(places - eye, axis=1))[:_MOST_SOURCES]
            chance = _CHANCE[(poses.ids[span][nearest, None] * 97 + np.arange(motes.count)) % len(_CHANCE)]
            age = (ticks / 30 + chance[..., 0]) % 1
            angle = chance[..., 1] * 2 * np.pi + age * 0.6
            radius = np.sqrt(chance[..., 2]) * poses.spread[span][nearest, None]
            offsets = np.stack([np.cos(angle) * radius, age * motes.rise / 16, np.sin(angle) * radius], -1)
            colour = rgb(motes.colour) * (0.75 + 0.4 * chance[..., 3].reshape(-1, 1))
            yield particles(
                (places[nearest, None] + offsets).reshape(-1, 3),
                0.16 * np.sin(age * np.pi).reshape(-1, 1),
                np.column_stack([colour, np.full(len(colour), 0.8)]),
                0.7,
            )

"""The sky, and the light that it gives at each time of day and in each weather."""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ...components import Weather
from ...terrain.generation.generators import smooth_noise
from ..backend import gpu
from ..backend.quads import UNIT_UV
from .patterns import rgb

_VERTEX = np.dtype([("vertex", "f4", 3), ("colour", "f4", 4), ("body", "f4", 2)])
_DOME, _ORB, _STAR, _CLOUD = range(4)  # as in sky.vert
_SOUTHING = 0.35  # how far the sun's path leans, so that walls are lit at noon too

# Colours by the height of the sun: deep night, twilight, sunset, golden hour, day.
_HEIGHTS = (-0.3, -0.1, 0.02, 0.2, 0.5)
_RAMPS = {
    "zenith": ("#0a1230", "#1a2454", "#3c5596", "#4a82d6", "#4688e6"),
    "horizon": ("#27396a", "#52497c", "#c9a0a0", "#d3d6dc", "#bfdcf7"),
    "ambient": ("#4e5e94", "#686890", "#988898", "#b2aab0", "#acb0bc"),
    "direct": ("#222c40", "#06070a", "#b85418", "#c08038", "#5e5038"),
}
_CHANNELS = {name: np.transpose([*map(rgb, ramp)]) for name, ramp in _RAMPS.items()}
_OVERCAST = {Weather.CLEAR: 0.0, Weather.SNOW: 0.7, Weather.RAIN: 0.85, Weather.THUNDER: 1.0}
_DIMMING = {Weather.CLEAR: 1.0, Weather.SNOW: 1.05, Weather.RAIN: 0.86, Weather.THUNDER: 0.62}


def lighting(sun_angle: float, weather: Weather) -> dict[str, Any]:
    """The values of the uniforms in `common.glsl` that follow from the sky."""
    angle = 2 * math.pi * sun_angle
    height, overcast = math.cos(angle), _OVERCAST[weather]
    sun = np.array([-math.sin(angle), height, height * _SOUTHING])
    sun /= np.linalg.norm(sun)
    colours = {}
    for name, channels in _CHANNELS.items():
        colour = np.array([np.interp(height, _HEIGHTS, channel) for channel in channels])
        grey = colour.mean() * np.array([0.95, 1, 1.08])
        colours[name] = (colour + (grey - colour) * overcast) * _DIMMING[weather]
    return {
        "sun": (*sun, max(1 - overcast * 1.5, 0)),
        "key": sun if height > _HEIGHTS[1] else -sun,
        "direct": colours["direct"] * (1 - overcast * 0.7),
        "ambient": colours["ambient"],
        "zenith": (*colours["zenith"], np.interp(height, (-0.25, 0.05), (1, 0))),
        "horizon": (*colours["horizon"], 0.7 - 0.55 * overcast),
        "dusk": (1, 0.52, 0.22, np.interp(height, (-0.25, -0.02, 0.1, 0.4), (0, 1, 0.85, 0)) * (1 - overcast)),
    }


class Sky:
    """The dome is drawn after all that is opaque, so that only the pixels which show it pay for it."""

    def __init__(self, root: Any) -> None:
        sky = root.attach_new_node("sky")
        sky.set_shader(gpu.shader("sky", "flat"))
        sky.set_two_sided(True)
        sky.set_depth_write(False)
        dome, self._stars, nearer = (
            sky.attach_new_node(gpu.never_cull(gpu.quad_node(vertices)))
            for vertices in (_dome(), _stars(), np.concatenate([_orbs(), _clouds()]))
        )
        dome.set_bin("fixed", -20)
        gpu.blend(self._stars, -15)
        gpu.blend(nearer, -10)

    def update(self, light: dict[str, Any]) -> None:
        """Stars that daylight or cloud would hide are not drawn at all."""
        darkness, clearness = light["zenith"][3], light["sun"][3]
        (self._stars.show if darkness and clearness else self._stars.hide)()


def _vertices(corners: NDArray[Any], colour: Any, body: int) -> NDArray[Any]:
    vertices = np.zeros(corners.shape[:-1], _VERTEX)
    vertices["vertex"], vertices["colour"], vertices["body"] = corners, colour, (body, 0)
    return vertices.ravel()


def _dome() -> NDArray[Any]:
    grid = np.mgrid[:24, :32].reshape(2, -1).T[:, None] + UNIT_UV
    rise = grid[..., 0] / 12 - 1
    pitch, yaw = rise * abs(rise) * np.pi / 2, grid[..., 1] * np.pi / 16  # rings crowd in at the horizon
    return _vertices(np.stack([np.cos(pitch) * np.cos(yaw), np.sin(pitch), np.cos(pitch) * np.sin(yaw)], -1), 1, _DOME)


def _stars() -> NDArray[Any]:
    random = np.random.default_rng(1)
    middles = random.normal(size=(900, 3))
    middles /= np.linalg.norm(middles, axis=1, keepdims=True)
    across = np.cross(middles, random.normal(size=middles.shape))
    across /= np.linalg.norm(across, axis=1, keepdims=True)
    brightness = random.random((len(middles), 1, 1)) ** 2
    corners = (UNIT_UV - 0.5) @ np.stack([across, np.cross(middles, across)], 1) * (0.0018 + brightness * 0.002)
    return _vertices(middles[:, None] + corners, (0.9, 0.94, 1, 0.45) + brightness * (0.1, 0.05, -0.1, 0.55), _STAR)


def _orbs() -> NDArray[Any]:
    def square(z: int, half: float, colour: str, alpha: float = 1, x: float = 0, y: float = 0) -> NDArray[Any]:
        corners = np.column_stack([(UNIT_UV * 2 - 1) * half + (x, y), np.full(4, z)])
        return _vertices(corners, (*rgb(colour), alpha), _ORB)

    sun = [square(1, half, "#ffe2a0", 0.16) for half in (0.09, 0.07, 0.054)] + [square(1, 0.042, "#fffbe6")]
    moon = [square(-1, half, "#a9bdf0", 0.08) for half in (0.07, 0.052)] + [square(-1, 0.04, "#e6ecf8")]
    craters = ((0.01, -0.018, 0.016), (0.007, 0.02, 0.004), (0.006, -0.004, -0.022))
    return np.concatenate(sun + moon + [square(-1, half, "#b6c0d8", 1, x, y) for half, x, y in craters])


def _clouds() -> NDArray[Any]:
    """Flat tiles, on a ceiling of side 16 that lies one unit above the eye. Each row's runs are one quad."""
    tiles, random = 96, np.random.default_rng(5)
    cover = smooth_noise(random, (tiles, tiles), (4, 5)) + smooth_noise(random, (tiles, tiles), (2, 2)) * 0.35 > 0.42
    edges = np.argwhere(np.diff(cover, axis=1, prepend=False, append=False))
    x, start, stop = edges[::2, 0], edges[::2, 1], edges[1::2, 1]
    z = np.where(UNIT_UV[:, 1], stop[:, None], start[:, None])
    corners = np.stack(np.broadcast_arrays(UNIT_UV[:, 0] * 16 / tiles, 1.0, z * 16 / tiles - 8), -1)
    vertices = _vertices(corners, 1, _CLOUD)
    vertices["body"][:, 1] = np.repeat(x * 16 / tiles, 4)
    return vertices

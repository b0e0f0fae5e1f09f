"""What the keys and the mouse do."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..components import DAY, Health
from ..terrain import MISS, Terrain, Vec, cast_ray
from .camera import Camera
from .display import Input
from .gui import WHEEL
from .ticker import Ticker

HELP = (
    ("Drag, wheel", "turn, zoom"),
    ("WASD  QE", "move; Shift is faster"),
    ("C", "orbit or fly"),
    ("Click, Esc", "select a mob, let go"),
    ("F  H", "follow it, hit it"),
    ("Space  N", "pause, step one tick"),
    ("-  =", "slower, faster"),
    ("T", "skip three hours"),
    ("F1", "hide these panels"),
)
HIT_DAMAGE = 2.0
TIME_SKIP = DAY // 8
_MOVES = {"d": (1, 0, 0), "a": (-1, 0, 0), "e": (0, 1, 0), "q": (0, -1, 0), "w": (0, 0, 1), "s": (0, 0, -1)}
_DEGREES_A_PIXEL = 0.25
_CLICK_SLACK = 4  # pixels; a press that moves further is a drag
_FLYING_SPEED = 14  # blocks a second


class Controls:
    """Moves the camera at once. Whatever changes the world goes through the ticker."""

    def __init__(self, ticker: Ticker, camera: Camera) -> None:
        self.ticker, self.camera = ticker, camera
        self.following = False
        self.shows_panels = True
        self._held: set[str] = set()
        self._pointer = (0.0, 0.0)
        self._dragged = 0.0
        self._keys: dict[str, Callable[[], object]] = {
            "space": ticker.toggle_pause,
            "n": ticker.step,
            "-": lambda: ticker.change_speed(-1),
            "=": lambda: ticker.change_speed(1),
            "+": lambda: ticker.change_speed(1),
            "t": lambda: ticker.act(self._skip_time),
            "h": lambda: ticker.act(self._hit),
            "escape": lambda: ticker.select(None),
            "c": lambda: setattr(camera, "flying", not camera.flying),
            "f": lambda: setattr(self, "following", not self.following),
            "f1": lambda: setattr(self, "shows_panels", not self.shows_panels),
        }

    def apply(self, given: Input, seconds: float, over_panel: bool) -> None:
        self._drag(given.pointer or self._pointer)
        for button, down in given.buttons:
            if not down:
                self._release(button)
            elif button in self._keys:
                self._keys[button]()
            elif not (over_panel and button.startswith(("mouse", "wheel"))):
                self._press(button)
        self._move(seconds)

    def _press(self, button: str) -> None:
        self._held.add(button)
        if button in WHEEL:
            self.camera.zoom(WHEEL[button])
        elif button == "mouse1":
            self._dragged = 0

    def _release(self, button: str) -> None:
        if button == "mouse1" and button in self._held and self._dragged <= _CLICK_SLACK:
            self._click()
        self._held.discard(button)

    def _click(self) -> None:
        frame, blend = self.ticker.showing()
        stances, terrain = frame.stances, self.ticker.sim.terrain
        picked = self.camera.pick(*self._pointer, stances.places(blend), stances.fields["size"])
        if picked is None:
            self.ticker.select(None)
            return
        entity, point, eye = int(stances.ids[picked[0]]), picked[1], self.camera.eye
        self.ticker.act(lambda: setattr(self.ticker, "selected", entity if _in_sight(terrain, point, eye) else None))

    def _drag(self, pointer: tuple[float, float]) -> None:
        across, down = pointer[0] - self._pointer[0], pointer[1] - self._pointer[1]
        self._pointer = pointer
        if self._held & {"mouse1", "mouse3"}:
            self._dragged += math.hypot(across, down)
            self.camera.turn(across * _DEGREES_A_PIXEL, down * _DEGREES_A_PIXEL)

    def _move(self, seconds: float) -> None:
        camera = self.camera
        if ways := [_MOVES[key] for key in self._held & _MOVES.keys()]:
            speed = _FLYING_SPEED if camera.flying else 4 + camera.distance * 0.7
            camera.move(*np.sum(ways, 0) * speed * seconds * (3 if "shift" in self._held else 1))
            self.following = False
        if self.following:
            frame, blend = self.ticker.showing()
            if (index := frame.stances.index_of(self.ticker.selected)) is not None:
                middle = frame.stances.places(blend, index) + (0, frame.stances.fields["size"][index, 1] / 2, 0)
                camera.focus = middle + (camera.focus - middle) * math.exp(-seconds * 8)

    def _hit(self) -> None:
        sim, entity = self.ticker.sim, self.ticker.selected
        if entity is not None and sim.world.has(entity, Health):
            sim.hurt(entity, HIT_DAMAGE)

    def _skip_time(self) -> None:
        sim = self.ticker.sim
        sim.set_time(int(sim.environment.time + TIME_SKIP) % DAY)


def _in_sight(terrain: Terrain, point: NDArray[Any], eye: NDArray[Any]) -> bool:
    """The ray runs towards the eye, which may be outside the terrain's sides. They stop rays but hide nothing."""
    start, end = (Vec(*np.add(place, terrain.origin).tolist()) for place in (point, eye))
    hit = cast_ray(terrain, start, end)
    return hit.fraction == MISS or not terrain.has_column(hit.x, hit.z)

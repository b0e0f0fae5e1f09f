"""What the keys and the mouse do."""

import math
from collections.abc import Callable
from functools import partial

import numpy as np

from ...app.scene import CameraTable
from ...components import DAY, TICKS_PER_SECOND, Health
from ...mobs.overlays.registry import DIGITS, overlay_keys
from ..backend.display import InputState
from ..backend.gui import WHEEL
from ..files import FileActions
from ..simulation_thread import LATEST, SimulationThread
from . import tools
from .aiming import Ray
from .camera import Camera
from .following import Follower
from .playing import KEYS, Pilot

HIT_DAMAGE = 2.0
TIME_SKIP = DAY // 8
LEAP = 5 * TICKS_PER_SECOND
DRAWERS = {"m": "mobs", "b": "blocks", "i": "items", "o": "overlays", "f3": "profiler", "f2": "controls"}
_PALETTES = ("mobs", "blocks", "items")
_MOVES = {"d": (1, 0, 0), "a": (-1, 0, 0), "e": (0, 1, 0), "q": (0, -1, 0), "w": (0, 0, 1), "s": (0, 0, -1)}
_TURNS = {"arrow_left": (-1, 0), "arrow_right": (1, 0), "arrow_up": (0, -0.6), "arrow_down": (0, 0.6)}
_NEVER_TYPED = ("escape", "f1", "f2", "f3", "f5", "f9")
_DEGREES_A_PIXEL, _DEGREES_A_SECOND = 0.25, 130
_CLICK_SLACK = 4  # pixels; a press that moves further is a drag
_FLYING_SPEED = 14  # blocks a second


class InputHandler:
    """Moves the camera at once. Whatever changes the world goes to its own thread."""

    def __init__(self, thread: SimulationThread, camera: Camera, files: FileActions) -> None:
        self.thread, self.sim, self.camera, self.files = thread, thread.sim, camera, files
        self.pilot, self.follower = Pilot(thread, camera), Follower(thread, camera)
        self.following = False
        self.shows_panels = True
        self.drawer = "controls"  # the panel on the left. While it is a palette, clicks use it
        self.overlays: set[str] = set()
        self.mob, self.block, self.baby, self.count = "zombie", "stone", False, 1
        self.carried: int | None = None
        self._held: set[str] = set()
        self._pointer, self._over_world = (0.0, 0.0), False
        self._dragged = 0.0
        self._is_moving = False  # the carried entity, on the other thread
        self.keys: dict[str, Callable[[], object]] = {
            **{key: partial(self.toggle_drawer, name) for key, name in DRAWERS.items()},
            **{key: partial(self._number, number) for number, key in enumerate(DIGITS)},
            "space": thread.toggle_pause,
            "k": thread.toggle_pause,
            "n": thread.step,
            ".": thread.step,
            ",": partial(thread.skip, -1),
            "[": partial(thread.skip, -LEAP),
            "]": partial(thread.skip, LEAP),
            "home": partial(thread.seek, 0),
            "end": partial(thread.seek, LATEST),
            "-": partial(thread.change_speed, -1),
            "=": partial(thread.change_speed, 1),
            "+": partial(thread.change_speed, 1),
            "t": partial(thread.act, self._skip_time),
            "h": partial(self._to_selected, self._hit),
            "delete": partial(self._to_selected, self.sim.remove),
            "x": partial(self._to_selected, self.sim.remove),
            "p": self.toggle_playing,
            "g": self.pilot.next_mode,
            "escape": self._back_out,
            "c": lambda: setattr(camera, "flying", not camera.flying),
            "f": lambda: setattr(self, "following", not self.following),
            "v": lambda: setattr(self.follower, "through_eyes", not self.follower.through_eyes),
            "r": lambda: files.record(self.view_for_recording()),
            "f1": lambda: setattr(self, "shows_panels", not self.shows_panels),
            "f5": files.save,
            "f9": files.load,
        }

    @property
    def subject(self) -> int | None:
        """Whom the camera keeps with."""
        if self.pilot.entity is not None:
            return self.pilot.entity
        return self.thread.selected if self.following or self.follower.through_eyes else None

    @property
    def inside(self) -> int | None:
        """Through whose eyes it looks."""
        return self.subject if self.follower.through_eyes else None

    @property
    def tool(self) -> str:
        """What a click does: "mobs", "blocks", "hands" or "select"."""
        if self.shows_panels and self.drawer in ("mobs", "blocks"):
            return self.drawer
        return "select" if self.pilot.entity is None else "hands"

    @property
    def pointing(self) -> tuple[Ray, str] | None:
        return (self._ray(), self.tool) if self._over_world and self.tool != "select" else None

    def viewpoint(self) -> CameraTable:
        eye, focus = (np.add(place, self.sim.terrain.origin).tolist() for place in (self.camera.eye, self.camera.focus))
        return CameraTable(at=eye, look_at=focus)

    def view_for_recording(self) -> dict[str, object]:
        """How the world is being looked at, for a recording."""
        return self.viewpoint().model_dump() | {"selected": self.thread.selected, "overlays": sorted(self.overlays)}

    def toggle_drawer(self, name: str) -> None:
        self.drawer, self.shows_panels = "" if self.drawer == name and self.shows_panels else name, True

    def toggle_playing(self) -> None:
        if self.pilot.entity is not None:
            self.pilot.let_go()
        else:
            self.pilot.take_over(self.thread.selected if "shift" in self._held else None)

    def give(self, item: str) -> None:
        """To the played mob, or else to the selected one."""
        mob = self.thread.selected if self.pilot.entity is None else self.pilot.entity
        if mob is None:
            self.thread.say("Select a mob first, or play one.")
        elif mob == self.pilot.entity and self.sim.item(item).worn_on == "main_hand":
            self.pilot.hold(self.pilot.slot, item)
        else:
            self.thread.act(lambda: tools.equip(self.sim, mob, item))

    def apply(self, given: InputState, seconds: float, over_panel: bool, typing: bool = False) -> None:
        self._over_world = given.pointer is not None and not over_panel
        self._drag(given.pointer or self._pointer)
        for button, down in given.buttons:
            typing = typing and self.drawer in _PALETTES  # the panels hear of an Esc a frame or two later
            is_for_panels = (
                over_panel if button.startswith(("mouse", "wheel")) else typing and button not in _NEVER_TYPED
            )
            if not down:
                self._release(button)
            elif not is_for_panels:
                self._press(button)
        self._carry()
        self._move(seconds)

    def _press(self, button: str) -> None:
        self._held.add(button)
        if self.pilot.entity is not None and button in KEYS:
            self.pilot.tap(button)
        elif button in self.keys:
            self.keys[button]()
        elif button in WHEEL and not self.follower.through_eyes:
            self.camera.zoom(WHEEL[button])
        elif button.startswith("mouse"):
            self._dragged = 0
            grabs = button == "mouse1" and self.tool == "select" and self.thread.selected is not None
            self.carried = self.thread.selected if grabs and self._pick().entity == self.thread.selected else None

    def _release(self, button: str) -> None:
        if button.startswith("mouse") and button in self._held:
            if self._dragged <= _CLICK_SLACK:
                self.thread.act(partial(self._click, button, self.tool, self._pick()))
            elif self.carried is not None:
                self.thread.act(partial(tools.move, self.sim, self._ray(), self.carried))
            self.carried = None
        self._held.discard(button)

    def _click(self, button: str, tool: str, click: tools.Click) -> None:
        sim, thread = self.sim, self.thread
        match tool, button:
            case ("select", "mouse1") | (_, "mouse2"):
                thread.select(click.entity_in_sight(sim))
            case ("select" | "mobs", "mouse3") if thread.selected is not None and thread.selected in sim.world:
                tools.send(sim, click.ray, thread.selected)
            case "mobs", "mouse1":
                thread.select(tools.spawn(sim, click.ray, self.mob, self.baby, self.count))
            case "blocks", "mouse1":
                tools.break_block(sim, tools.ground(sim, click.ray, firm=False))
            case "blocks", "mouse3":
                tools.place_block(sim, tools.ground(sim, click.ray, firm=False), click.ray, self.block)
            case "hands", "mouse1":
                self.pilot.hit(click)
            case "hands", "mouse3":
                self.pilot.use(click)
            case _:
                pass

    def _ray(self) -> Ray:
        way = self.camera.ray(*self._pointer)
        return Ray(tuple(self.camera.eye.tolist()), tuple((way / np.linalg.norm(way)).tolist()))

    def _pick(self) -> tools.Click:
        frame, blend = self.thread.showing()
        poses = frame.poses
        others = poses.ids != (self.inside or self.pilot.entity)
        picked = self.camera.pick(*self._pointer, poses.places(blend, others), poses.fields["size"][others])
        if picked is None:
            return tools.Click(self._ray(), None, None)
        index, point = picked
        return tools.Click(self._ray(), int(poses.ids[others][index]), point)

    def _drag(self, pointer: tuple[float, float]) -> None:
        across, down = pointer[0] - self._pointer[0], pointer[1] - self._pointer[1]
        self._pointer = pointer
        if self._held & {"mouse1", "mouse3"}:
            self._dragged += math.hypot(across, down)
            if self.carried is None and self._dragged > _CLICK_SLACK:
                self.camera.turn(across * _DEGREES_A_PIXEL, down * _DEGREES_A_PIXEL)

    def _carry(self) -> None:
        if (entity := self.carried) is None or self._dragged <= _CLICK_SLACK or self._is_moving:
            return
        self._is_moving, self.following, ray = True, False, self._ray()

        def move() -> None:
            self._is_moving = False
            tools.move(self.sim, ray, entity)

        self.thread.act(move)

    def _move(self, seconds: float) -> None:
        camera, playing = self.camera, self.pilot.entity is not None
        if turns := [_TURNS[key] for key in self._held & _TURNS.keys()]:
            camera.turn(*np.sum(turns, 0) * _DEGREES_A_SECOND * seconds)
        if playing:
            self.pilot.steer(self._held)
        elif ways := [_MOVES[key] for key in self._held & _MOVES.keys()]:
            speed = _FLYING_SPEED if camera.flying else 4 + camera.distance * 0.7
            camera.move(*np.sum(ways, 0) * speed * seconds * (3 if "shift" in self._held else 1))
            self.following = self.follower.through_eyes = False
        frame, blend = self.thread.showing()
        if self.subject is not None and (index := frame.poses.index_of(self.subject)) is not None:
            self.follower.follow(frame.poses, index, blend, seconds, playing)
            return
        self.follower.through_eyes = False
        self.follower.leave_head()
        if playing:
            self.pilot.entity = None
            self.thread.say("Your player is gone. P takes over another.")

    def _number(self, number: int) -> None:
        if self.pilot.entity is not None and self.drawer != "overlays":
            if number < len(self.pilot.hotbar):
                self.pilot.hold(number)
        elif name := overlay_keys().get(DIGITS[number]):
            self.overlays ^= {name}

    def _back_out(self) -> None:
        if self.drawer in _PALETTES:
            self.drawer = ""
        elif self.pilot.entity is not None:
            self.pilot.let_go()
        elif self.follower.through_eyes:
            self.follower.through_eyes = False
        else:
            self.thread.select(None)

    def _to_selected(self, action: Callable[[int], object]) -> None:
        if (entity := self.thread.selected) is not None:
            self.thread.act(lambda: entity in self.sim.world and action(entity))

    def _hit(self, entity: int) -> None:
        if self.sim.world.has(entity, Health):
            self.sim.hurt(entity, HIT_DAMAGE)

    def _skip_time(self) -> None:
        self.sim.set_time(int(self.sim.environment.time + TIME_SKIP) % DAY)

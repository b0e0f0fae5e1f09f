"""A camera that keeps with an entity: behind it, or in its head."""

import math
from concurrent.futures import Future

from ..entities.pose_buffer import PoseBuffer
from ..simulation_thread import SimulationThread
from .aiming import Aim, Ray, aim_at_blocks
from .camera import FIELD_OF_VIEW, Camera

_WIDE_VIEW = 70.0  # degrees, as in the game
_MARGIN = 0.4  # blocks between the camera and a wall
_EYE_LEVEL = 0.88  # of its height


class Follower:
    """Moves the camera each frame. It asks about walls between ticks, so it hears of one a frame or so late."""

    def __init__(self, thread: SimulationThread, camera: Camera) -> None:
        self.thread, self.camera = thread, camera
        self._wall: Future[Aim | None] | None = None
        self._boom = (0.0, 0.0)  # the distance that the user wants, and the one that walls allow
        self.through_eyes = False
        self._pitch_outside: float | None = None  # while the camera is in the head

    def follow(self, poses: PoseBuffer, index: int, blend: float, seconds: float, steers: bool) -> None:
        """With `steers`, the camera turns the head, and not the head the camera."""
        camera, fields = self.camera, poses.fields[index]
        feet, height = poses.places(blend, index), fields["size"][1]
        if not self.through_eyes:
            self.leave_head()
            middle = feet + (0, height * (1 if steers else 0.5), 0)
            camera.focus = middle + (camera.focus - middle) * math.exp(-seconds * (20 if steers else 8))
            if steers:
                self._keep_out_of_walls()
            return
        self._pitch_outside = self._pitch_outside or max(camera.pitch, 15)
        camera.field_of_view, camera.eye = _WIDE_VIEW, feet + (0, height * _EYE_LEVEL, 0)
        if not steers:
            ease, (head_yaw, pitch) = 1 - math.exp(-seconds * 15), fields["tilt"][2:].tolist()
            camera.yaw += math.remainder(float(fields["place"][3]) + head_yaw - camera.yaw, 360) * ease
            camera.pitch += (min(max(pitch, -89), 89) - camera.pitch) * ease

    def _keep_out_of_walls(self) -> None:
        """Behind a player, the camera comes in as far as it must to see it."""
        camera, (wanted, allowed) = self.camera, self._boom
        zoomed = camera.distance / (allowed or math.inf)  # since the last frame. A leap is a new start, not the wheel
        wanted = wanted * zoomed if 0.5 < zoomed < 2 else camera.distance
        allowed, focus = camera.distance, camera.focus
        if self._wall is None or self._wall.done():
            wall = self._wall and self._wall.result()
            room = min(max(wall.distance - _MARGIN, _MARGIN), wanted) if wall else wanted
            allowed = min(room, allowed + (room - allowed) * 0.25)
            ray, terrain = Ray(tuple(focus), tuple(-camera.axes[2])), self.thread.sim.terrain
            self._wall = self.thread.read(lambda: aim_at_blocks(terrain, ray, furthest=wanted))
        self._boom, camera.distance = (wanted, allowed), allowed
        camera.focus = focus

    def leave_head(self) -> None:
        if self._pitch_outside:
            camera, head = self.camera, self.camera.eye
            camera.field_of_view, camera.pitch = FIELD_OF_VIEW, self._pitch_outside
            camera.focus, self._pitch_outside = head, None

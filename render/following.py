"""A camera that keeps with an entity: behind it, or in its head."""

import math
from collections.abc import Iterator
from contextlib import contextmanager

from .camera import FIELD_OF_VIEW, Camera
from .stances import Stances

_WIDE_VIEW = 70.0  # degrees, as in the game
_EYE_LEVEL = 0.88  # of its height


class Follower:
    def __init__(self, camera: Camera) -> None:
        self.camera = camera
        self.through_eyes = False
        self._pitch_outside: float | None = None  # while the camera is in the head

    def follow(self, stances: Stances, index: int, blend: float, seconds: float, steers: bool) -> None:
        """With `steers`, the camera turns the head, and not the head the camera."""
        camera, fields = self.camera, stances.fields[index]
        feet, height = stances.places(blend, index), fields["size"][1]
        if not self.through_eyes:
            self.leave_head()
            middle = feet + (0, height * (1 if steers else 0.5), 0)
            camera.focus = middle + (camera.focus - middle) * math.exp(-seconds * (20 if steers else 8))
            return
        self._pitch_outside = self._pitch_outside or max(camera.pitch, 15)
        camera.field_of_view, camera.eye = _WIDE_VIEW, feet + (0, height * _EYE_LEVEL, 0)
        if not steers:
            ease, (head_yaw, pitch) = 1 - math.exp(-seconds * 15), fields["tilt"][2:].tolist()
            camera.yaw += math.remainder(float(fields["place"][3]) + head_yaw - camera.yaw, 360) * ease
            camera.pitch += (min(max(pitch, -89), 89) - camera.pitch) * ease

    def leave_head(self) -> None:
        if self._pitch_outside:
            camera, head = self.camera, self.camera.eye
            camera.field_of_view, camera.pitch = FIELD_OF_VIEW, self._pitch_outside
            camera.focus, self._pitch_outside = head, None


@contextmanager
def unseen(stances: Stances, entity: int | None) -> Iterator[None]:
    """Within this an entity has no size, so that it is not drawn round a camera in its head."""
    index = None if entity is None else stances.index_of(entity)
    if index is None:
        yield
        return
    size = stances.fields["size"][index].copy()
    stances.fields["size"][index] = 0
    yield
    stances.fields["size"][index] = size

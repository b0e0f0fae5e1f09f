"""A scene's keys, and finding, reading and checking one."""

from ...mobs.spawning.keys import Motion, Placement, Point
from .checks import check_corners, check_placement
from .keys import CameraTable, Fill, SceneTable, time_of_day
from .loading import Scene, built_in_scenes, load_scene, make_scene

__all__ = [
    "CameraTable",
    "Fill",
    "Motion",
    "Placement",
    "Point",
    "Scene",
    "SceneTable",
    "built_in_scenes",
    "check_corners",
    "check_placement",
    "load_scene",
    "make_scene",
    "time_of_day",
]

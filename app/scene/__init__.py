"""A scene's keys, and finding, reading and checking one."""

from .checks import check_corners, check_placement
from .keys import CameraTable, Fill, Motion, Placement, Point, Region, SceneTable, SpawnerTable, time_of_day
from .loading import Scene, built_in_scenes, load_scene, make_scene

__all__ = [
    "CameraTable",
    "Fill",
    "Motion",
    "Placement",
    "Point",
    "Region",
    "Scene",
    "SceneTable",
    "SpawnerTable",
    "built_in_scenes",
    "check_corners",
    "check_placement",
    "load_scene",
    "make_scene",
    "time_of_day",
]

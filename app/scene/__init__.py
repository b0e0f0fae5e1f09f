"""A scene's keys, and finding, reading and checking one."""

from .keys import CameraTable, SceneTable
from .loading import Scene, built_in_scenes, load_scene, make_scene

__all__ = ["CameraTable", "Scene", "SceneTable", "built_in_scenes", "load_scene", "make_scene"]

"""`Simulation`, scenes and plugins."""

from .measuring import measure
from .paths import Path, RouteReport
from .plugins import load_addons, load_plugin
from .scene import Scene, built_in_scenes, load_scene
from .simulation import Simulation
from .warmup import compile_all

load_addons()

__all__ = [
    "Path",
    "RouteReport",
    "Scene",
    "Simulation",
    "built_in_scenes",
    "compile_all",
    "load_plugin",
    "load_scene",
    "measure",
]

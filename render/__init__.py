"""The viewer. It reads a simulation and never changes it, but for what the user asks."""

from .backend.display import NoOpenGLError
from .embedding import MobRenderer
from .entities.pose_buffer import read_light
from .launch import view

KERNELS = [read_light]

__all__ = ["KERNELS", "MobRenderer", "NoOpenGLError", "view"]

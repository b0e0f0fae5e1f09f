"""The viewer. It reads a simulation and never changes it, but for what the user asks."""

from .backend.display import NoOpenGLError
from .embedding import MobRenderer
from .entities.pose_buffer import read_light
from .launch import view

KERNELS = [read_light]
"""What the viewer needs compiled. Give it to `Simulation` as `also_compile`, to have one progress bar for all."""

__all__ = ["KERNELS", "MobRenderer", "NoOpenGLError", "view"]

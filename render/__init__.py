"""The viewer. It reads a simulation and never changes it, but for what the user asks."""

from .display import NoOpenGLError
from .embedding import MobRenderer
from .launch import view
from .stances import read_light

KERNELS = [read_light]

__all__ = ["KERNELS", "MobRenderer", "NoOpenGLError", "view"]

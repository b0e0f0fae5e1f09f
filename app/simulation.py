"""The public face of the engine."""

from pathlib import Path as FilePath
from typing import Self

from ..ecs.documents import parse_toml
from .orders import Orders
from .questions import Questions
from .scene import load_scene, make_scene


class Simulation(Orders, Questions):
    """A world, its terrain and its systems. Units are blocks and ticks; entities are plain ints."""

    @classmethod
    def from_scene(
        cls,
        scene: str | FilePath = "village",
        seed: int | None = None,
        threads: int = 1,
        mobs: str | FilePath | None = None,
    ) -> Self:
        """Start a built-in scene or a scene file. `mobs` is a further folder of mob definitions."""
        return cls(load_scene(scene, mobs), seed, threads)

    @classmethod
    def from_toml(cls, text: str, seed: int | None = None, threads: int = 1) -> Self:
        """Start a scene from the text of one."""
        return cls(make_scene(parse_toml(text.removeprefix("\ufeff"), "scene"), "scene", "scene", []), seed, threads)

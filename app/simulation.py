"""The public face of the engine."""

import warnings
from collections.abc import Iterable, Mapping
from functools import partial
from pathlib import Path as FilePath
from typing import TYPE_CHECKING, Any, Self

import esper

from ..ecs import InputError, System
from ..ecs.threading.locking import locked
from ..mobs import Library
from ..schema.toml import parse_toml
from .embedding import Hosting
from .queries import Questions
from .saves.history import FIVE_MINUTES, History
from .scene import load_scene, make_scene

if TYPE_CHECKING:
    from .saves.playback import Recording


class Simulation(Hosting, Questions):
    """A world, its terrain and its systems. Units are blocks and ticks; entities are plain ints."""

    recording: "Recording | None" = None  # that it was opened from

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

    @classmethod
    def load(
        cls,
        path: str | FilePath,
        threads: int = 1,
        systems: Iterable[System | esper.Processor] = (),
        also_compile: Iterable[Any] = (),
    ) -> Self:
        """Go on from a save. It finds the systems that it had among `systems`, and among those declared."""
        from .saves import saving

        return saving.load(cls, FilePath(path), threads, systems, also_compile)

    @locked
    def save(self, path: str | FilePath) -> None:
        """Write the world, with its scene and definitions, to one file.

        An old file stays as it is until the new one has been written and read back. A world that would not
        load again is an `InputError` that names the cause.
        """
        from .saves import saving

        saving.save(self, FilePath(path))

    @locked
    def keep_history(self, ticks: int | None = FIVE_MINUTES, megabytes: float = 256) -> History:
        """Keep at least this many of the latest ticks from now on, or all, so that they can be sought and recorded."""
        if not ((ticks is None or ticks >= 0) and megabytes > 0):
            raise InputError(f"ticks must be 0 or more and megabytes more than 0, not {ticks} and {megabytes}")
        if self.history is None:
            self.require_pause("begin a history")
            self.world.require_whole()
            self.history = History(self, ticks, megabytes)
        return self.history

    @locked
    def record(
        self,
        folder: str | FilePath,
        camera: Any = None,
        notes: Any = None,
        attachments: Mapping[str, str | bytes] | None = None,
    ) -> None:
        """Write the history as a recording. `notes` go in its summary, and `attachments` are further files.

        It replaces an empty folder or another recording, and nothing else. If the history has let go of its oldest
        ticks, a warning says where the recording begins.
        """
        from .saves import playback, recording

        recording.record(self, FilePath(folder), camera, notes, attachments or {}, partial(playback.try_opening, self))
        if self.history and (lost := self.history.lost_start):
            warnings.warn(lost, stacklevel=3)

    @locked
    def reload(self, library: Library | None = None) -> list[str]:
        """Read the definitions again, or take those of a library, and change the living mobs to match.

        Returns the types that changed. A mistake raises `InputError`, and leaves everything as it was.
        """
        from .saves import reloading

        return reloading.reload(self, library or self.library.reread())

    def definition_files(self) -> list[FilePath]:
        """The files and folders that `reload` reads."""
        return list(dict.fromkeys(self.library.watched))

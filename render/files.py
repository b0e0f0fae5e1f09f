"""The viewer's dealings with files: saves, recordings, other scenes, and definitions that change on disk."""

import glob
import itertools
import re
import threading
from pathlib import Path
from typing import Any

from ..app import Simulation, built_in_scenes
from ..ecs import InputError
from .models.loading import check_looks
from .simulation_thread import SimulationThread
from .view_state import ViewState

SAVE_SUFFIX = ".mobkit"
_SETTLING = 60  # milliseconds in which an editor finishes writing


class FileActions:
    """All of it runs between ticks, and says what it did."""

    def __init__(self, thread: SimulationThread, state: ViewState) -> None:
        self.thread, self.sim = thread, thread.sim
        self.scenes = {name: name for name in built_in_scenes()}  # what to open for each
        if state.home and state.home not in self.scenes:
            self.scenes = {Path(state.home).name: state.home} | self.scenes
        self.successor: Simulation | None = None  # which is to take this one's place in the window
        self.keeps_camera = False
        self.mistake = ""  # in the definitions, as they are on disk
        self._opener = state.opener or self._open
        self._closing = threading.Event()
        self._watcher: threading.Thread | None = None

    def save(self) -> None:
        def save() -> None:
            self.sim.save(path := unused_path(self.sim.name, SAVE_SUFFIX))
            self.thread.say(f"Saved {path}. F9 loads it.")

        self.thread.act(save, shows=False)

    def load(self) -> None:
        """The latest save of this scene in the working folder."""

        def load() -> None:
            stem = _stem(self.sim.name)
            found = Path().glob(f"{glob.escape(stem)}*{SAVE_SUFFIX}")
            saves = [path for path in found if re.fullmatch(r"(-\d+)?", path.stem.removeprefix(stem))]
            if not saves:
                raise InputError(f"There is no {stem}{SAVE_SUFFIX} in this folder. F5 saves one.")
            latest = max(saves, key=lambda path: (path.stat().st_mtime_ns, len(path.name), path.name))
            self._succeed(str(latest), keeps_camera=True)

        self.thread.act(load, shows=False)

    def switch(self, scene: str) -> None:
        self.thread.act(lambda: self._succeed(self.scenes[scene], keeps_camera=False), shows=False)

    def record(self, camera: dict[str, Any]) -> None:
        def record() -> None:
            self.sim.record(folder := unused_path(self.sim.name, "-recording"), camera=camera)
            if self.sim.history and self.sim.history.lost_start:
                self.thread.say(self.sim.history.lost_start, is_fault=True)
            self.thread.say(f"Recorded the timeline. To open it: mobkit view {folder}")

        self.thread.act(record, shows=False)

    def watch(self) -> None:
        """Reload the definitions whenever one of their files changes."""
        if paths := [path.absolute() for path in self.sim.definition_files()]:
            self._watcher = threading.Thread(target=self._watch, args=(paths,), name="mobkit-watch", daemon=True)
            self._watcher.start()

    def close(self) -> None:
        self._closing.set()
        if self._watcher:
            self._watcher.join()

    def reload(self) -> None:
        try:
            check_looks(library := self.sim.library.reread())
            changed = self.sim.reload(library)
        except InputError as error:
            self.mistake = str(error)
        else:
            if changed or self.mistake:
                self.thread.say(
                    f"Reloaded {', '.join(changed[:6]) or 'the definitions'}{' and more' * (len(changed) > 6)}"
                )
            self.mistake = ""

    def _watch(self, paths: list[Path]) -> None:
        from watchfiles import watch

        def matters(_change: object, name: str) -> bool:
            path = Path(name)
            return path.resolve() in files or (path.suffix.lower() == ".toml" and path.parent.resolve() in folders)

        # Many editors save by putting a new file in the old one's place, which only its folder sees.
        files, folders = ({path.resolve() for path in paths if path.is_dir() == wanted} for wanted in (False, True))
        watched = [folder for folder in {*folders, *(path.parent for path in files)} if folder.is_dir()]
        try:
            options: Any = {"recursive": False, "step": _SETTLING, "debounce": 400, "raise_interrupt": False}
            for _ in watch(*watched, watch_filter=matters, stop_event=self._closing, **options):
                self.thread.act(self.reload)
        except (OSError, RuntimeError) as error:
            self.thread.say(f"Files are not being watched: {error}", is_fault=True)

    def _succeed(self, name: str, keeps_camera: bool) -> None:
        successor = self._opener(name)
        check_looks(successor.library)
        self.successor, self.keeps_camera = successor, keeps_camera

    def _open(self, name: str) -> Simulation:
        threads = len(self.sim.world.contexts)
        if name.endswith(SAVE_SUFFIX):
            return Simulation.load(name, threads)
        return Simulation.from_scene(name, threads=threads)


def unused_path(name: str, ending: str) -> Path:
    """A name in the working folder that is numbered, if need be, so that nothing is overwritten."""
    stem = _stem(name)
    paths = (Path(f"{stem}-{number}{ending}" if number > 1 else stem + ending) for number in itertools.count(1))
    return next(path for path in paths if not path.exists())


def _stem(name: str) -> str:
    return "mobkit-" + re.sub(r"[^\w.-]+", "_", name)[:100]

"""Running a case again with its history kept, for the viewer or for a recording."""

import re
import tempfile
from pathlib import Path

import numpy as np

from ...app.saves.recording import SUMMARY
from ...app.scene import CameraTable
from ...components import Position
from ...mobs.spawning.placing import Roster
from ..reports.results import Result
from ..wilderness import Pursuit
from .trial import Trial

_VANTAGE = (7, 14, 11)  # from an entity to the camera


def recording_of(trial: Trial | Pursuit, result: Result) -> dict[str, bytes]:
    """The files of a recording of a case that has just been set up. It must end as its `result` did."""
    relive(trial)
    if result.state_hash and trial.sim.state_hash() != result.state_hash:
        raise RuntimeError("a second run ended in another state: does a plugin keep state outside the world?")
    reasons = [_without_folders(reason) for reason in result.reasons]
    notes = {"case": result.case, "outcome": result.outcome, "reasons": reasons} | result.details
    attachments = trial.attachments() if isinstance(trial, Pursuit) else {}
    end = trial.failures[0].tick if trial.failures else trial.sim.tick
    camera = {"selected": spotlight(trial, 0, end), "overlays": ["trails"]}
    camera |= trial.sim.camera.model_dump() if trial.sim.camera else {}
    with tempfile.TemporaryDirectory() as folder:
        trial.sim.record(folder, camera, notes, attachments)
        files = sorted(Path(folder).iterdir(), key=lambda file: file.name == SUMMARY)  # It vouches for the rest.
        return {file.name: file.read_bytes() for file in files}


def _without_folders(text: str) -> str:
    """A recording is made to be shared, and an error may name a file by its whole path."""
    return re.sub(r"(?<![\w.)\]])(?:[A-Za-z]:)?(?:[/\\]+[^/\\\s:'\"][^/\\:'\"]*)+[/\\]+(?=[^\s/\\])", "", text)


def relive(trial: Trial | Pursuit) -> Exception | None:
    """Run a case that has just been set up to its end, and keep all of its history. Returns what it raised."""
    history = trial.sim.keep_history(None)
    try:
        trial.finish()
    except Exception as error:
        history.seek(min(trial.sim.tick, history.last))
        return error
    return None


def spotlight(trial: Trial | Pursuit, opening: int, end: int) -> int | None:
    """Rewind a case that has been relived, and aim its camera. Returns the entity to watch, if it is there by then."""
    sim, history = trial.sim, trial.sim.keep_history(None)
    watched = [
        *(entity for failure in trial.failures for entity in failure.entities),
        *sim.world.resource(Roster).ids.values(),
    ]
    for tick in (end, opening):
        history.seek(tick)
        watched = [entity for entity in watched if entity in sim.world] or watched
        if watched and watched[0] in sim.world and not sim.camera:
            feet = np.array([*sim.world.get(watched[0], Position)])  # pyright: ignore
            sim.camera = CameraTable(at=(feet + _VANTAGE).tolist(), look_at=feet.tolist())
    return watched[0] if watched and watched[0] in sim.world else None

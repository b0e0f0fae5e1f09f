"""What an audit finds."""

from dataclasses import dataclass
from pathlib import Path

from ...app import Simulation
from ...app.saves.recording import is_recording
from ...ecs import InputError

_VANTAGE = (5, 8, 7)  # from the mob to the camera


@dataclass(frozen=True)
class Incident:
    """One silly thing that one mob did or underwent. `str` gives it as a line.

    Attributes:
        kind: "fall", "drowning", "suffocation", "fire", "injury", "shove", "friendly_fire", "inside_block", "escape",
            "stuck", "spinning", "dithering", "retrying" or "opened_way".
        mob: Its type.
        entity: Its id.
        seed: Of the run.
        tick: What `sim.tick` was when it was seen.
        at: Where its feet were.
        explanation: What happened, in words.
    """

    kind: str
    mob: str
    entity: int
    seed: int
    tick: int
    at: tuple[float, float, float]
    explanation: str

    def __str__(self) -> str:
        place = ", ".join(f"{round(axis, 1):.10g}" for axis in self.at)
        return (
            f"seed {self.seed}, tick {self.tick}: {self.kind}: {self.mob} #{self.entity} at {place} {self.explanation}"
        )

    def record(self, sim: Simulation, folder: str | Path, overwrite: bool = False) -> None:
        """Write a recording that the viewer opens at this moment, with the mob selected.

        Args:
            sim: The simulation in which it happened. Its history must still hold the tick.
            folder: A new or empty folder.
            overwrite: Replace a recording that is there.

        Raises:
            InputError: The history lacks the tick, or the folder is taken.
        """
        if not (sim.history and sim.history.first <= self.tick <= sim.history.last):
            raise InputError(f"{folder}: no history holds tick {self.tick}; call keep_history() before the run")
        if is_recording(Path(folder)) and not overwrite:
            raise InputError(f"{folder}: this already holds a recording; name another folder, or overwrite it")
        camera = {"at": [axis + offset for axis, offset in zip(self.at, _VANTAGE, strict=True)], "look_at": [*self.at]}
        camera |= {"tick": self.tick, "selected": self.entity, "overlays": ["trails"]}
        sim.record(folder, camera, {"incident": str(self)})

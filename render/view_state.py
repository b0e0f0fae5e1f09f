"""How a viewer begins."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from ..app import Simulation
from ..app.scene import CameraTable
from ..mobs.overlays.registry import all_overlays
from ..schema.toml import Schema, validated


def overlays_at_first() -> list[str]:
    return [name for name, overlay in all_overlays().items() if overlay.on]


class _Recorded(Schema):
    """What `InputHandler.view_for_recording` puts in a recording."""

    selected: int | None = None
    overlays: list[str] = []
    tick: int | None = None  # at which it opens, if not its first


@dataclass(frozen=True)
class ViewState:
    camera: CameraTable | None = None  # in place of the scene's
    selected: int | None = None
    overlays: Sequence[str] = field(default_factory=overlays_at_first)
    panels: bool = False  # even offscreen
    zoom: float | None = None  # of the panels, in place of the screen's own
    ways: Sequence[tuple[str, Any]] = ()  # routes to show, each with a label
    opener: Callable[[str], Simulation] | None = None  # starts another scene, or a save
    home: str = ""  # what `opener` takes to start the user's own scene again
    drawer: str = "controls"  # the panel on the left, if any

    def as_recorded(self, sim: Simulation) -> "ViewState":
        """With the camera, the selection and the overlays of a recording, if the simulation is one.

        A recording that names a moment, as an incident's does, is wound on to it.
        """
        kept = sim.recording.camera if sim.recording and isinstance(sim.recording.camera, dict) else {}
        place = {key: kept[key] for key in ("at", "look_at") if key in kept}
        rest = validated(_Recorded, {key: kept[key] for key in _Recorded.model_fields if key in kept}, "camera")
        if rest.tick is not None and sim.history and sim.history.first == sim.tick < rest.tick <= sim.history.last:
            sim.history.seek(rest.tick)
        return replace(
            self,
            camera=validated(CameraTable, place, "camera") if place else self.camera,
            selected=self.selected or rest.selected,
            overlays=[name for name in all_overlays() if name in (*self.overlays, *rest.overlays)],
        )

"""What a mob that digs means to break and build, and what it decided against."""

import numpy as np

from ...app.digging import report_digging, searched_cells
from ...components import Position
from ..colours import BLUE, CYAN, GOLD, GREEN, ORANGE, PURPLE, RED, faded, tone_of_outcome
from .marks import Marks, ramp
from .scope import Scope

MOST_CELLS = 8192
_MOST_LABELS = 16
_STEPS = {"walk": CYAN, "breach": ORANGE, "dig_down": ORANGE, "scaffold_up": GREEN, "scaffold_bridge": GREEN}


def breaks(scope: Scope) -> Marks:
    marks, mob = scope.marks(), scope.chosen_has(Position)
    if mob is None or (report := report_digging(scope.sim.world, mob)) is None:
        return marks
    for number, (cell, intent, outcome) in enumerate((c.cell, c.intent, c.outcome) for c in report.candidates):
        tone = tone_of_outcome(outcome)
        marks.key({ORANGE: "chosen", PURPLE: "not evaluated", RED: "refused"}[tone], tone)
        marks.cells(cell, tone, 3 if tone == ORANGE else 1.5)
        if number < _MOST_LABELS:
            marks.label(
                np.add(cell, 0.5), f"{intent}\n{outcome.removesuffix('_after_selection')}".replace("_", " "), tone
            )
    if len(report.candidates) > _MOST_LABELS:
        marks.note(f"The first {_MOST_LABELS} have labels, and the inspector lists them all.")
    if report.mining is not None:
        inset = (1 - report.progress) / 2
        marks.boxes(np.add(report.mining, inset), np.add(report.mining, 1 - inset), marks.key("being mined", GOLD), 3)
    if len(report.ice):
        marks.cells(report.ice, faded(marks.key("built", BLUE), 0.7), 1.5)
    return marks


def add_steps(scope: Scope, mob: int, start: object, marks: Marks) -> bool:
    """The rest of a route that is yet to be dug or built. Says if there is any."""
    if (report := report_digging(scope.sim.world, mob)) and report.steps:
        points = np.array([start, *(np.add(step.place, (0, 0.08, 0)) for step in report.steps)])
        tones = [marks.key(step.kind.replace("_", " "), _STEPS.get(step.kind, CYAN)) for step in report.steps]
        marks.path(points, tones, 4)
        marks.squares(points[1:], 0.3, tones)
    return bool(report and report.steps)


def searched_by_digger(scope: Scope, mob: int) -> Marks | None:
    """The nodes of its D* Lite search, if it is on a route from one."""
    if not ((report := report_digging(scope.sim.world, mob)) and report.steps):
        return None
    marks, cells = scope.marks(), np.asarray(searched_cells(scope.sim.world, mob, MOST_CELLS), float).reshape(-1, 4)
    known = cells[np.isfinite(cells[:, 3])]
    dearest = known[:, 3].max(initial=1)
    tones = ramp(known[:, 3] / dearest, *(faded(tone, 0.6) for tone in (GREEN, GOLD, RED)))
    marks.squares(np.floor(known[:, :3]) + (0.5, 0, 0.5), 0.6, tones)
    marks.legend |= {"at the goal": GREEN, f"{dearest:.0f} from it, with digging": RED}
    marks.note(f"{len(known):,} nodes of its D* Lite search, as they stand.")
    if len(cells) == MOST_CELLS:
        marks.note(f"Nodes beyond the first {MOST_CELLS:,} were not sampled.")
    return marks

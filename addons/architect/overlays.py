"""What the viewer shows of a digger and of beliefs: what it will break and build, and what it thinks of players."""

from collections.abc import Iterator

import numpy as np

from mobkit import Canvas, InspectorRow, WorldView, inspector_section, overlay
from mobkit.components import Goals, Route, Status

from .digging.components import Digging
from .digging.report import DiggingReport, report_digging, searched_cells

MOST_CELLS = 8192
_MOST_LABELS = 16
_STEPS = {"breach": "orange", "dig_down": "orange", "scaffold_up": "green", "scaffold_bridge": "green"}


@overlay(title="Break candidates", on=True, key=6, of_selected=True)
def breaks(view: WorldView, draw: Canvas) -> None:
    if not (report := _report(view)):
        return
    for number, (cell, intent, outcome) in enumerate(report.candidates):
        meaning, colour = _meaning(outcome)
        draw.cell(cell, draw.key(meaning, colour), 3 if meaning == "chosen" else 1.5)
        if number < _MOST_LABELS:
            words = f"{intent}\n{outcome.removesuffix('_after_selection')}".replace("_", " ")
            draw.label(np.add(cell, 0.5), words, colour)
    if len(report.candidates) > _MOST_LABELS:
        draw.note(f"The first {_MOST_LABELS} have labels, and the inspector lists them all.")
    if report.mining is not None:
        inset = (1 - report.progress) / 2
        draw.box(np.add(report.mining, inset), np.add(report.mining, 1 - inset), draw.key("being mined", "gold"), 3)
    if report.ice:
        draw.cell(report.ice, draw.faded(draw.key("built", "blue"), 0.7), 1.5)


@overlay(extends="route")
def digging_route(view: WorldView, draw: Canvas) -> bool:
    """The rest of a route that is yet to be dug or built. That it cannot walk there is then no failure."""
    if not ((mob := view.selected) and (report := _report(view)) and report.steps):
        return False
    start = [view.feet(mob), *view.sim.route(mob).nodes][-1]
    points = np.add([start, *(step.place for step in report.steps)], (0, 0.08, 0))
    colours = [draw.key(step.kind.replace("_", " "), _STEPS.get(step.kind, "cyan")) for step in report.steps]
    draw.path(points, colours, 4)
    draw.tile(points[1:], colours, 0.3)
    return view.world.get(mob, Route).status != Status.MOVING


@overlay(extends="searched")
def digging_search(view: WorldView, draw: Canvas) -> bool:
    """The nodes of its D* Lite search, if it is on a route from one."""
    if not (view.selected and (report := _report(view)) and report.steps):
        return False
    cells = searched_cells(view.world, view.selected, MOST_CELLS)
    dearest = cells[:, 3].max(initial=1)
    stops = draw.key("at the goal", "green"), "gold", draw.key(f"{dearest:.0f} from it, with digging", "red")
    draw.tile(cells[:, :3] + (0.5, 0, 0.5), draw.gradient(cells[:, 3] / dearest, *stops, opacity=0.6), 0.6)
    draw.note(f"{len(cells):,} nodes of its D* Lite search, as they stand.")
    if len(cells) == MOST_CELLS:
        draw.note(f"Nodes beyond the first {MOST_CELLS:,} were not sampled.")
    return True


def _phase(view: WorldView, mob: int) -> str:
    return view.world.get(mob, Digging).phase.name.lower().replace("_", " ")


@inspector_section(Digging, summary=_phase, after="scores")
def break_candidates(view: WorldView, mob: int) -> Iterator[InspectorRow]:
    report = report_digging(view.world, mob)
    assert report
    if report.mining is not None:
        yield InspectorRow("mining", ", ".join(map(str, report.mining)), "orange", bar=report.progress)
    for cell, intent, outcome in report.candidates:
        yield InspectorRow(", ".join(map(str, cell)), f"{intent}: {outcome}".replace("_", " "), _meaning(outcome)[1])
    when = f"at tick {report.chosen_at:,}" if report.candidates else "none yet"
    yield InspectorRow("weighed", f"{when}; {report.broken} broken, {report.placed} placed", "dim")


@inspector_section(Goals, summary=lambda view, mob: str(len(view.explain(mob).beliefs) or "") or None, after="memories")
def beliefs(view: WorldView, mob: int) -> Iterator[InspectorRow]:
    for belief in view.explain(mob).beliefs:
        words = f"{belief.confidence:.2f}, acted on as {belief.acted_on:.2f}"
        yield InspectorRow(f"{belief.player}: {belief.name}", words, "purple", bar=belief.confidence)
        yield from (InspectorRow("", latest) for latest in belief.evidence[:1])


def _report(view: WorldView) -> DiggingReport | None:
    return report_digging(view.world, view.selected) if view.selected else None


def _meaning(outcome: str) -> tuple[str, str]:
    """What became of a break candidate, and its colour."""
    if outcome.startswith("selected"):
        return "chosen", "orange"
    return ("not evaluated", "purple") if outcome.startswith("not_evaluated") else ("refused", "red")

"""What the inspector shows, put into words between ticks. A section that is folded is not worked out."""

import functools
from collections.abc import Collection, Iterator
from typing import NamedTuple

from ...components import Goals, Health, Position
from ...mobs.overlays.colours import GREY, RED
from ...mobs.overlays.registry import InspectorRow, all_sections, checked_row
from ...mobs.overlays.world_view import WorldView
from .faults import FaultLog
from .formatting import clipped, title_of
from .sections import Fold, doing

_MOST_ROWS = 500  # of one section
_LONGEST_TEXT = 2000  # letters


class Section(NamedTuple):
    key: str
    title: str
    summary: str
    items: "list[InspectorRow | Section] | None"  # None while it is folded


class InspectorReport(NamedTuple):
    entity: int
    title: str
    is_mob: bool
    health: tuple[float, float] | None
    items: list[InspectorRow | Section]

    def section(self, key: str) -> Section | None:
        return next((item for item in self.items if isinstance(item, Section) and item.key == key), None)


def report(view: WorldView, entity: int, toggled: Collection[str], faults: FaultLog) -> InspectorReport:
    """`toggled` has the keys of the sections that the user has opened or shut."""
    world, items = view.world, list[InspectorRow | Section](_head(view, entity))
    for section in all_sections():
        try:
            summary = section.summary_for(view, entity)
        except (Exception, SystemExit) as error:
            items.append(Section(section.title, section.title, "", [_failure(error, faults)]))
            continue
        if summary is not None:
            # With no mind to show, an entity's components are all that there is to see.
            folded = section.folded and (world.has(entity, Goals) or section.title != "components")
            fold = Fold(section.title, summary, functools.partial(section.function, view, entity), folded)
            items.append(_section(fold, toggled, faults))
    health = world.get(entity, Health) if world.has(entity, Health) else None
    points = (health.points, health.maximum) if health else None
    return InspectorReport(entity, title_of(view.sim, entity), world.has(entity, Goals), points, items)


def _head(view: WorldView, entity: int) -> Iterator[InspectorRow]:
    if view.world.has(entity, Position):
        yield InspectorRow("at", "  ".join(f"{axis:.1f}" for axis in view.feet(entity)), GREY)
    if view.world.has(entity, Goals):
        target = view.explain(entity).target
        yield InspectorRow("doing", ", ".join(doing(view.sim, entity)) or "nothing", GREY)
        yield InspectorRow("target", title_of(view.sim, target) if target else "none", GREY, link=target)
        if trouble := view.explain(entity).route:
            yield InspectorRow("blocked", trouble, RED)


def _section(fold: Fold, toggled: Collection[str], faults: FaultLog) -> Section:
    key, title, summary = fold.within + fold.title, clipped(fold.title), clipped(fold.summary)
    if fold.folded != (key in toggled):
        return Section(key, title, summary, None)
    items: list[InspectorRow | Section] = []
    try:
        for item in fold.rows():
            if len(items) == _MOST_ROWS:
                items.append(checked_row(("…", f"only the first {_MOST_ROWS} rows are shown", "dim")))
                break
            items.append(_section(item, toggled, faults) if isinstance(item, Fold) else _shown(checked_row(item)))
    except (Exception, SystemExit) as error:
        items.append(_failure(error, faults))
    return Section(key, title, summary, items)


def _shown(row: InspectorRow) -> InspectorRow:
    return row._replace(label=clipped(row.label), text=clipped(row.text, _LONGEST_TEXT))


def _failure(error: BaseException, faults: FaultLog) -> InspectorRow:
    return _shown(InspectorRow("failed", faults.note(error), RED))

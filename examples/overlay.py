"""Show a component of your own in the viewer: an overlay draws it in the world, and a section lists it.

Run: mobkit view examples/overlay.toml --plugin examples/overlay.py --select ash
"""

import math
from collections.abc import Iterator

from mobkit import NOBODY, Canvas, InspectorRow, WorldView, component, inspector_section, overlay
from mobkit.components import Kind


@component
class Territory:
    """The ground that an animal calls its own."""

    x: float = 0.0
    z: float = 0.0
    radius: float = 5.0  # blocks


@overlay(on=True)
def territories(view: WorldView, draw: Canvas) -> None:
    at_home, strayed = draw.key("at home", "cyan"), draw.key("strayed", "orange")
    for mob in view.nearest(Territory):
        land, (x, y, z) = view.world.get(mob, Territory), view.feet(mob)
        den, beyond = (land.x, 0.05, land.z), math.hypot(x - land.x, z - land.z) - land.radius
        colour = strayed if beyond > 0 else at_home
        draw.ring(den, land.radius, colour, width=3)
        draw.tile(den, draw.faded(colour, 0.6))
        draw.arrow((x, y + 0.3, z), den, colour, follow=mob, end_follows=NOBODY)
        draw.label(view.top(mob), f"{beyond:.1f} blocks out" if beyond > 0 else "at home", colour, follow=mob)


@inspector_section(Territory)
def territory(view: WorldView, mob: int) -> Iterator[InspectorRow]:
    land, (x, _, z) = view.world.get(mob, Territory), view.feet(mob)
    distance = math.hypot(x - land.x, z - land.z)
    yield InspectorRow("from its den", f"{distance:.1f} of {land.radius:g} blocks", "cyan", bar=distance / land.radius)
    for other in view.within((land.x, 0, land.z), land.radius, Kind):
        if other != mob:
            yield InspectorRow("intruder", view.world.get(other, Kind).name, "red", link=other)

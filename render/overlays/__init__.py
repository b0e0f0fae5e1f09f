"""What can be drawn over the world. Each overlay is a function that reads it between ticks and returns marks."""

from collections.abc import Callable
from typing import NamedTuple

from . import bodies, digging, reaching, routes, senses
from .marks import Marks
from .scope import Scope


class Overlay(NamedTuple):
    title: str
    sample: Callable[[Scope], Marks]
    of_chosen: bool  # it is about the chosen mob, and not about everyone near the camera


OVERLAYS = {
    "route": Overlay("Route", routes.route, True),
    "searched": Overlay("Searched nodes", routes.searched, True),
    "reach": Overlay("Reach map", reaching.reach, True),
    "ranges": Overlay("Sense and reach ranges", senses.ranges, True),
    "sight": Overlay("Sight lines", senses.sight, True),
    "breaks": Overlay("Break candidates", digging.breaks, True),
    "boxes": Overlay("Collision boxes", bodies.boxes, False),
    "trails": Overlay("Trails", bodies.trails, False),
    "labels": Overlay("Labels", bodies.labels, False),
    "targets": Overlay("Who hunts whom", bodies.targets, False),
}
AT_FIRST = ("route", "breaks")

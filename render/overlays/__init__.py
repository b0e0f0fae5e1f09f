"""The shipped overlays, which importing declares, and the drawing of what any overlay puts on its canvas."""

from . import bodies, reaching, routes, senses  # noqa: F401

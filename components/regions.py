"""What a scene's `[[region]]` and `[[spawner]]` entries keep on entities."""

from ..ecs import NOBODY, Symbol, component, event


@component
class Visitor:
    """A mob that has been in a region. Each field has a bit for each region, in the scene's order."""

    inside: int = 0
    visited: int = 0


@component
class Spawnling:
    """An entity that a spawner made."""

    spawner: int = 0  # counted from 0, in the scene's order


@event
class Entered:
    """A mob is in a region, and was not in the tick before."""

    entity: int = NOBODY
    region: Symbol = 0

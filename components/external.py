"""Entities that belong to the user's own game."""

from ..ecs import NOBODY, component, event


@component
class External:
    """The user's game moves this entity, and removes it. Mobs sense it, chase it and hurt it."""

    tracked: bool = False  # it has been seen on an earlier tick,
    x: float = 0.0  # here
    y: float = 0.0
    z: float = 0.0
    step_x: float = 0.0  # how far it had come since the tick before
    step_y: float = 0.0
    step_z: float = 0.0


@event
class Shoved:
    """What knockback, blasts and pushing would have added to the velocity of an external entity."""

    entity: int = NOBODY
    x: float = 0.0  # blocks a tick
    y: float = 0.0
    z: float = 0.0

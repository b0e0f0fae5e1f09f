"""What only mobs that keep count of their anger, or that hear vibrations, carry."""

from mobkit import NOBODY, Column, Int32, component, fixed, record

MAX_SUSPECTS = 16


@record
class Suspect:
    entity: int = NOBODY
    anger: Int32 = 0


@component
class Anger:
    """How angry a mob is with each of those that have disturbed it."""

    most: Int32 = 150
    angry_from: Int32 = 80
    suspects: Column[Suspect] = fixed(MAX_SUSPECTS)


@component
class Listener:
    """A mob's hearing. One vibration at a time is on its way to it."""

    noise: float = 0.0  # the packed cell of the nearest blast or changed block in the last tick
    cell: float = 0.0  # where the vibration set out from; 0 if there is none
    source: int = NOBODY
    shot: bool = False  # a projectile made it, and `source` is the shooter
    arrives: int = 0  # the tick
    deaf_until: int = 0

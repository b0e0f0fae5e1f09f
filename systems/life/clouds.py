"""Effects that reach all who are near: lingering clouds, and the splash of a potion."""

from ...components import TICKS_PER_SECOND, Attributes, Cloud, Projectile
from ...ecs import Column, Phase, Rows, kernel, system
from ...terrain.geometry import grown, length, overlap
from ..body import Body
from .effects import Dose, give_effects

_SMALLEST = 0.5  # radius


@system(Phase.LIFE, before=give_effects)
def linger(rows: Rows, bodies: Column[Body], clouds: Column[Cloud]) -> None:
    for row in rows:
        body, cloud = bodies[row], clouds[row]
        if body.has(Projectile):
            continue
        cloud.radius = max(cloud.radius - cloud.shrink, 0.0)
        if cloud.radius < _SMALLEST:
            body.remove()
        elif (body.clock.tick + body.id) % TICKS_PER_SECOND == 0:
            dose_around(body, cloud.radius, False)


@kernel
def dose_around(body: Body, radius: float, splash: bool) -> None:
    """Give a body's `Cloud` effect to the living near it. A splash lasts less the further away they are."""
    cloud, reach = body.get(Cloud), grown(body.bounds, radius, 2.0 if splash else 0.0, radius)
    for near in body.grid.near(reach):
        other = body.at(near.row)
        gap = length(other.position.x - body.position.x, 0.0, other.position.z - body.position.z)
        if cloud.effect and other.has(Attributes) and gap < radius and overlap(reach, other.bounds):
            dose = body.emit(Dose)
            dose.target, dose.effect, dose.level = other.id, cloud.effect, cloud.level
            dose.ticks = int(cloud.ticks * (1 - gap / radius) + 0.5) if splash else cloud.ticks

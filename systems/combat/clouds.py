"""Effects that reach all who are near: lingering clouds, and the splash of a potion."""

from ...components import TICKS_PER_SECOND, Attributes, Cloud, Dose, Projectile
from ...ecs import NOBODY, Column, Phase, Rows, kernel, system
from ...terrain.geometry import grown, length, overlap
from ..api.body import Body
from .effects import give_effects

_SMALLEST = 0.5  # radius
_LINGERING = 0.5  # the share of an instant effect that a cloud gives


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
            _dose_those_in(body, cloud)


@kernel
def _dose_those_in(body: Body, cloud: Cloud) -> None:
    reach = grown(body.bounds, cloud.radius, 0.0, cloud.radius)
    for near in body.grid.near(reach):
        other = body.at(near.row)
        gap = length(other.position.x - body.position.x, 0.0, other.position.z - body.position.z)
        if gap < cloud.radius and overlap(reach, other.bounds):
            _dose(other, cloud, cloud.ticks, _LINGERING, NOBODY)


@kernel
def splash(potion: Body, struck: int) -> None:
    """Give a projectile's `Cloud` effect to those near: in full to the row `struck`, and else less by distance."""
    cloud = potion.get(Cloud)
    reach = grown(potion.bounds, cloud.radius, 2.0, cloud.radius)
    for near in potion.grid.near(reach):
        other = potion.at(near.row)
        gap = 0.0 if other.row == struck else potion.distance_to(other.feet)
        if gap < cloud.radius and overlap(reach, other.bounds):
            share = 1 - gap / cloud.radius
            _dose(other, cloud, int(cloud.ticks * share + 0.5), share, potion.get(Projectile).owner)


@kernel
def _dose(mob: Body, cloud: Cloud, ticks: int, strength: float, by: int) -> None:
    if cloud.effect and mob.has(Attributes):
        dose = mob.emit(Dose)
        dose.target, dose.effect, dose.level = mob.id, cloud.effect, cloud.level
        dose.ticks, dose.strength, dose.by = ticks, strength, by

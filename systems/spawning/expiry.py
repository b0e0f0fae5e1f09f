"""What time does by itself: some things vanish, and some mend."""

from ...components import Health, Lifetime, Projectile, Recovery
from ...ecs import Column, Phase, Rows, system
from ..api.body import Body
from ..combat.death import die
from ..physics.riding import first_rider


@system(Phase.LIFE)
def expire(rows: Rows, bodies: Column[Body], lifetime: Column[Lifetime]) -> None:
    """The clock stands still for riders and the ridden, and for an arrow until it sticks."""
    for row in rows:
        body = bodies[row]
        in_flight = body.has(Projectile) and body.get(Projectile).sticks and not body.get(Projectile).stuck
        if not (in_flight or body.contact.carried or first_rider(body).exists):
            lifetime[row].ticks_left -= 1
            if lifetime[row].ticks_left <= 0:
                body.remove()


@system(Phase.LIFE, after=die)
def recover(rows: Rows, health: Column[Health], recovery: Column[Recovery]) -> None:
    for row in rows:
        if 0 < health[row].points < health[row].maximum:
            health[row].points = min(health[row].points + recovery[row].points, health[row].maximum)

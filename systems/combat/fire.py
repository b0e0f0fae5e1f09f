"""Catching fire and burning."""

from ...components import TICKS_PER_SECOND, Sunburn
from ...ecs import Column, Phase, Rows, symbol, system
from ..api.body import Body
from ..api.mob import Mob
from ..physics.surroundings import block_of
from ..sky import brightness_around, is_day, is_wet, sees_sky
from .damage import FIRE, deal_damage

ON_FIRE = symbol("on_fire")


@system(Phase.LIFE, before=deal_damage)
def burn(rows: Rows, bodies: Column[Body]) -> None:
    """Fire hurts once a second until it runs out, or water, rain or powder snow puts it out."""
    for row in rows:
        body = bodies[row]
        fire = body.burning
        if fire.ticks_left <= 0:
            continue
        if is_wet(body) or block_of(body).freezes or body.is_immune(FIRE):
            fire.ticks_left = 0
            continue
        if fire.ticks_left % TICKS_PER_SECOND == 0 and body.contact.lava_depth == 0:
            body.hurt(1.0, ON_FIRE)
        fire.ticks_left -= 1


@system(Phase.LIFE, before=burn, threads=True)
def catch_sun(rows: Rows, mobs: Column[Mob], sunburn: Column[Sunburn]) -> None:
    for row in rows:
        mob = mobs[row]
        if not is_day(mob.environment):
            return
        if mob.equipment.head == 0 and sees_sky(mob):
            brightness = brightness_around(mob, mob.eyes)
            if brightness > 0.5 and mob.chance((brightness - 0.4) / 15) and not is_wet(mob):
                mob.burning.ticks_left = max(mob.burning.ticks_left, sunburn[row].burn_ticks)

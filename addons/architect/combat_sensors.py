"""What a mob knows of a fight: whether it can come to blows, and what has been done to it."""

import math
from typing import Any

from mobkit import ATTACK_TARGET, Distance, Holds, Mob, Ticks, kernel, memory, sensor, symbol
from mobkit.terrain import length

MELEE_POSSIBLE = memory("melee_possible", Holds.FLAG)
ENGAGED = memory("engaged", Holds.FLAG)
OUT_OF_REACH = memory("out_of_reach", Holds.FLAG)
RANGED_HITS = memory("ranged_hits", Holds.NUMBER)
BURST_DAMAGE = memory("burst_damage", Holds.NUMBER)
UNDER_FIRE = memory("under_fire", Holds.FLAG)
SHOT_BY_TARGET = memory("shot_by_target", Holds.FLAG)
STRUCK_BY_TARGET = memory("struck_by_target", Holds.FLAG)
WOUNDED_AT = memory("wounded_at", Holds.NUMBER)

ATTACK, PROJECTILE = symbol("attack"), symbol("projectile")
LEEWAY = 0.5  # added to both limits once a melee has begun
CLOSE_ACROSS, CLOSE_UP = 2.25, 1.25  # this near, it need not be able to walk there
FRESH_TICKS = 5  # time enough for an attacker to become the target


@sensor(scan_rate=1, reads=[ATTACK_TARGET, OUT_OF_REACH], writes=[MELEE_POSSIBLE, ENGAGED])
class MeleeRange:
    """Remembers `melee_possible` while its target is near, in sight and a clear walk away, and `engaged` for longer."""

    range: Distance = 4.75  # sideways
    height: Distance = 1.75
    engaged_ticks: Ticks = 12

    def sense(self, mob: Mob) -> None:
        leeway = LEEWAY * mob.remembers(MELEE_POSSIBLE)
        if mob.target.alive and _can_close(mob, mob.target, self.range + leeway, self.height + leeway):
            mob.remember(MELEE_POSSIBLE)
            mob.remember(ENGAGED, 1.0, self.engaged_ticks)
        elif leeway:
            mob.forget(MELEE_POSSIBLE)

    @staticmethod
    def memory_bounds(keys: dict[str, Any]) -> dict[str, Any]:
        reach = math.hypot(keys["range"] + LEEWAY, keys["height"] + LEEWAY)
        return {"melee_possible": f"target.visible and target.distance <= {reach}"}


@kernel
def _can_close(mob: Mob, target: Mob, most_across: float, most_up: float) -> bool:
    here, there = mob.feet, target.feet
    across, up = length(there.x - here.x, 0.0, there.z - here.z), abs(there.y - here.y)
    if across > most_across or up > most_up or not mob.can_see(target):
        return False
    close = across <= CLOSE_ACROSS and up <= CLOSE_UP
    return close or (not mob.remembers(OUT_OF_REACH) and mob.can_walk_straight_to(there))


@sensor(
    scan_rate=1,
    reads=[ATTACK_TARGET],
    writes=[RANGED_HITS, BURST_DAMAGE, UNDER_FIRE, SHOT_BY_TARGET, STRUCK_BY_TARGET, WOUNDED_AT],
)
class Wounds:
    """Remembers `ranged_hits`, `burst_damage`, `under_fire`, `shot_by_target` and `struck_by_target`."""

    ticks: Ticks = 60  # without damage, that end a burst; and without a shot, that end being under fire

    def sense(self, mob: Mob) -> None:
        hurt = mob.last_hurt
        if mob.clock.tick - hurt.tick > FRESH_TICKS:
            return
        if not mob.remembers(WOUNDED_AT) or mob.recall(WOUNDED_AT) != hurt.tick:
            mob.remember(WOUNDED_AT, hurt.tick, FRESH_TICKS)
            burst = mob.recall(BURST_DAMAGE) + mob.health.last_damage / mob.health.maximum
            mob.remember(BURST_DAMAGE, burst, self.ticks)
            if hurt.cause == PROJECTILE:
                mob.remember(RANGED_HITS, mob.recall(RANGED_HITS) + 1)
                mob.remember(UNDER_FIRE, 1.0, self.ticks)
        if hurt.by and hurt.by == mob.recall(ATTACK_TARGET) and hurt.cause in (PROJECTILE, ATTACK):
            mob.remember(SHOT_BY_TARGET if hurt.cause == PROJECTILE else STRUCK_BY_TARGET, 1.0, 0)

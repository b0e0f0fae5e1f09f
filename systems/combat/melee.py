"""One mob hitting another."""

import math

from ...components import Blow, Damage, Difficulty
from ...ecs import kernel, symbol
from ...terrain.geometry import grown
from ..api.body import Body
from ..api.memories import Holds, memory
from ..api.mob import Mob
from ..physics.boxes import touches
from .breath import Chill

REACH = 0.828  # sideways, beyond the attacker's own box
SWING_TICKS = 6

ATTACK, STRENGTH, WEAKNESS = map(symbol, ("attack", "strength", "weakness"))
HAS_STRUCK = memory("has_struck", Holds.FLAG)


@kernel
def in_reach(mob: Mob, other: Body) -> bool:
    return touches(other, grown(mob.bounds, REACH, 0.0, REACH))


@kernel
def strike(mob: Mob, other: Body) -> None:
    """Hit with whatever is in the main hand."""
    amount = mob.attributes.attack_damage + mob.rules.item(mob.equipment.main_hand).damage
    hit = other.hurt(max(amount + 3 * mob.effect(STRENGTH) - 4 * mob.effect(WEAKNESS), 0.0), ATTACK)
    blame(hit, mob, other)
    hit.knockback = mob.attributes.attack_knockback
    mob.show(ATTACK, SWING_TICKS)
    if mob.has(Blow):
        blow = mob.get(Blow)
        hit.lift = blow.lift
        if blow.wild:
            hit.amount = hit.amount / 2 + int(mob.random() * hit.amount)
        hit.effect, hit.effect_level = blow.effect, blow.level
        hit.effect_ticks = _effect_ticks(blow, mob.environment.difficulty)
        if blow.frost:
            chill = mob.emit(Chill)
            chill.target, chill.ticks = other.id, blow.frost
        mob.remember(HAS_STRUCK)


@kernel
def _effect_ticks(blow: Blow, difficulty: int) -> int:
    if difficulty == Difficulty.NORMAL:
        return blow.ticks
    ticks = blow.hard_ticks if difficulty == Difficulty.HARD else blow.easy_ticks
    return blow.ticks if ticks < 0 else ticks


@kernel
def blame(hit: Damage, attacker: Body, victim: Body) -> None:
    """Say who dealt a hit. It knocks the victim away from them."""
    hit.by = attacker.id
    hit.away_x, hit.away_z = victim.position.x - attacker.position.x, victim.position.z - attacker.position.z
    if hit.away_x**2 + hit.away_z**2 < 1e-8:
        yaw = math.radians(attacker.rotation.yaw)
        hit.away_x, hit.away_z = -math.sin(yaw), math.cos(yaw)


@kernel
def hurt_by(victim: Body, amount: float, cause: int, by: int) -> None:
    """Queue damage from the entity with an id, if there is one."""
    hit = victim.hurt(amount, cause)
    if victim.find(by).exists:
        blame(hit, victim.find(by), victim)

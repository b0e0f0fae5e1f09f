"""One mob hitting another."""

import math

from ...components import Blow, Damage, Difficulty
from ...ecs import kernel, symbol
from ...terrain.geometry import grown
from ..api.base_body import BaseBody
from ..api.base_mob import BaseMob
from ..api.memories import Holds, memory
from ..physics.boxes import touches
from .breath import Chill

REACH = 0.828  # sideways, beyond the attacker's own box
SWING_TICKS = 6

ATTACK, STRENGTH, WEAKNESS = map(symbol, ("attack", "strength", "weakness"))
HAS_STRUCK = memory("has_struck", Holds.FLAG)


@kernel
def in_reach(mob: BaseMob, other: BaseBody) -> bool:
    """Whether another is near enough to `strike`: within 0.83 blocks of its box, sideways."""
    return touches(other, grown(mob.bounds, REACH, 0.0, REACH))


@kernel
def strike(mob: BaseMob, other: BaseBody) -> None:
    """Hit another with its attack damage and whatever is in its main hand. No reach or cooldown is checked."""
    amount = mob.attributes.attack_damage + mob.rules.item(mob.equipment.main_hand).damage
    damage = hit(mob, other, max(amount + 3 * mob.effect(STRENGTH) - 4 * mob.effect(WEAKNESS), 0.0), ATTACK)
    damage.knockback = mob.attributes.attack_knockback
    mob.show(ATTACK, SWING_TICKS)
    if mob.has(Blow):
        blow = mob.get(Blow)
        damage.lift = blow.lift
        if blow.wild:
            damage.amount = damage.amount / 2 + int(mob.random() * damage.amount)
        damage.effect, damage.effect_level = blow.effect, blow.level
        damage.effect_ticks = _effect_ticks(blow, mob.environment.difficulty)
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
def hit(attacker: BaseBody, victim: BaseBody, amount: float, cause: int) -> Damage:
    """As `victim.hurt(amount, cause)`, but this entity gets the blame, and knocks the victim away from itself."""
    damage = victim.hurt(amount, cause)
    damage.by = attacker.id
    damage.away_x, damage.away_z = victim.position.x - attacker.position.x, victim.position.z - attacker.position.z
    if damage.away_x**2 + damage.away_z**2 < 1e-8:
        yaw = math.radians(attacker.rotation.yaw)
        damage.away_x, damage.away_z = -math.sin(yaw), math.cos(yaw)
    return damage


@kernel
def swing(mob: BaseMob) -> None:
    """Be seen to swing its arm, as `strike` does."""
    mob.show(ATTACK, SWING_TICKS)


@kernel
def hurt_by(victim: BaseBody, amount: float, cause: int, by: int) -> None:
    """Queue damage from the entity with an id, if there is one."""
    if victim.find(by).exists:
        hit(victim.find(by), victim, amount, cause)
    else:
        victim.hurt(amount, cause)

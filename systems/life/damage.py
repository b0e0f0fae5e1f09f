"""A hit passes through immunity, the hurt cooldown, armour, resistance and absorption, and then costs health."""

from ...components import Attributes, Damage, Difficulty, GameMode, Goals, Health, Hurt, LastHit, LastHurt, Player
from ...components.living import Flammable
from ...ecs import Column, Phase, Requests, kernel, symbol, system
from ...terrain.geometry import clamp, length
from ..mob import Mob
from ..rules import Cause

HURT_TICKS = 20
KNOCKBACK = 0.4

FIRE, FIRE_RESISTANCE, RESISTANCE = map(symbol, ("fire", "fire_resistance", "resistance"))


@system(Phase.LIFE)
def deal_damage(hits: Requests[Damage], entities: Column[Mob]) -> None:
    for hit in hits:
        victim = entities[0].find(hit.target)
        if victim.alive:
            _take(victim, hit, victim.rules.cause(hit.cause))


@kernel
def _take(victim: Mob, hit: Damage, cause: Cause) -> None:
    health, living = victim.health, victim.has(Attributes)
    creative = victim.has(Player) and victim.get(Player).game_mode != GameMode.SURVIVAL
    if ((health.invulnerable or creative) and not cause.unstoppable) or victim.is_immune(hit.cause):
        return
    if not victim.is_immune(FIRE):
        victim.burning.ticks_left = max(victim.burning.ticks_left, hit.burn_ticks)
    if cause.fire and (victim.is_immune(FIRE) or victim.effect(FIRE_RESISTANCE)):
        return
    scale = victim.get(Flammable).factor if cause.fire and victim.has(Flammable) else 1.0
    amount = full = _by_difficulty(victim, hit) * scale
    if amount < 0:
        return
    if living and health.hurt_ticks > HURT_TICKS // 2:
        amount -= health.last_damage
        if amount <= 1e-6:
            return
    else:
        health.hurt_ticks = HURT_TICKS
        if living and (hit.away_x or hit.away_z):
            knock_back(victim, KNOCKBACK, hit.away_x, hit.away_z)
            knock_back(victim, hit.knockback / 2, hit.away_x, hit.away_z)
            victim.velocity.y += hit.lift * (1 - victim.attributes.knockback_resistance)
    health.last_damage = full
    if living and not cause.unstoppable:
        amount = _soften(victim, amount, cause)
    health.points = max(health.points - amount, 0.0)
    last, news = victim.get(LastHurt), victim.emit(Hurt)
    last.tick, last.by, last.cause = victim.clock.tick, hit.by, hit.cause
    news.entity, news.by, news.amount, news.cause = hit.target, hit.by, amount, hit.cause
    attacker = victim.find(hit.by)
    if attacker.exists and attacker.has(LastHit):
        attacker.get(LastHit).tick, attacker.get(LastHit).victim = victim.clock.tick, hit.target


@kernel
def _by_difficulty(victim: Mob, hit: Damage) -> float:
    """What a mob's hit is worth against a player. Below 0, it does not land at all."""
    attacker, difficulty = victim.find(hit.by), victim.environment.difficulty
    by_mob = attacker.exists and attacker.has(Goals) and not attacker.species.is_player
    if not (victim.species.is_player and by_mob) or difficulty == Difficulty.NORMAL:
        return hit.amount
    if difficulty == Difficulty.PEACEFUL:
        return -1.0
    return min(hit.amount, hit.amount / 2 + 1) if difficulty == Difficulty.EASY else hit.amount * 1.5


@kernel
def _soften(victim: Mob, amount: float, cause: Cause) -> float:
    if cause.armour:
        armour, toughness = armour_of(victim)
        amount *= 1 - clamp(armour - amount / (2 + toughness / 4), min(armour / 5, 20.0), 20.0) / 25
    amount *= max(1 - 0.2 * victim.effect(RESISTANCE), 0.0)
    absorbed = min(amount, victim.get(Health).absorption)
    victim.get(Health).absorption -= absorbed
    return amount - absorbed


@kernel
def armour_of(mob: Mob) -> tuple[float, float]:
    """Its armour and toughness, with what it wears."""
    armour, toughness, worn = mob.attributes.armour, mob.attributes.armour_toughness, mob.equipment
    for name in (worn.head, worn.chest, worn.legs, worn.feet):
        piece = mob.rules.item(name)
        armour, toughness = armour + piece.armour, toughness + piece.toughness
    return armour, toughness


@kernel
def knock_back(mob: Mob, strength: float, x: float, z: float) -> None:
    strength *= 1 - mob.attributes.knockback_resistance
    if strength > 0:
        velocity, scale = mob.velocity, strength / length(x, 0.0, z)
        velocity.x, velocity.z = velocity.x / 2 + x * scale, velocity.z / 2 + z * scale
        if mob.contact.on_ground:
            velocity.y = min(0.4, velocity.y / 2 + strength)

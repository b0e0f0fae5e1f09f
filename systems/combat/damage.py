"""A hit passes through immunity, difficulty, `damage_taken`, the hurt cooldown, armour, resistance and absorption."""

import math

from ...components import Attributes, Damage, Difficulty, Dose, GameMode, Goals, Health, Hurt, LastHit, LastHurt, Player
from ...components.living import Flammable
from ...ecs import Column, Phase, Requests, kernel, symbol, system
from ...terrain.geometry import clamp, length
from ..api.base_body import BaseBody
from ..api.base_mob import BaseMob
from ..conditions.machine import holds
from ..rules import Cause
from ..sensing.allies import owner_of
from ..species_registry import EMPTY_LIST, NO_CONDITION

HURT_TICKS = 20
KNOCKBACK = 0.4

FIRE, FIRE_RESISTANCE, RESISTANCE = map(symbol, ("fire", "fire_resistance", "resistance"))
MOST_DAMAGE = 1e30  # An infinite hit kills, and must leave only finite numbers behind.


@system(Phase.LIFE)
def deal_damage(hits: Requests[Damage], entities: Column[BaseMob]) -> None:
    for hit in hits:
        victim = entities[0].find(hit.target)
        if victim.alive:
            take_hit(victim, hit)


@kernel
def take_hit(victim: BaseMob, hit: Damage) -> None:
    """Deal damage at once. Only a system that is not on threads may: others queue it with `hurt`."""
    health, living, cause = victim.health, victim.has(Attributes), victim.rules.cause(hit.cause)
    creative = victim.has(Player) and victim.get(Player).game_mode != GameMode.SURVIVAL
    if ((health.invulnerable or creative) and not cause.unstoppable) or victim.is_immune(hit.cause):
        return
    if not victim.is_immune(FIRE):
        victim.burning.ticks_left = max(victim.burning.ticks_left, hit.burn_ticks)
    if cause.fire and (victim.is_immune(FIRE) or victim.effect(FIRE_RESISTANCE)):
        return
    amount = _by_difficulty(victim, hit, cause)
    if not amount >= 0:  # NaN is no damage.
        return
    amount = min(amount, MOST_DAMAGE)
    amount = full = amount if cause.unstoppable else _by_type(victim, amount, cause)
    if living and health.hurt_ticks > HURT_TICKS // 2:
        amount -= health.last_damage
        if amount <= 1e-6 * full:  # `last_damage` is single precision.
            return
    else:
        health.hurt_ticks = HURT_TICKS
        if living and (hit.away_x or hit.away_z):
            _throw(victim, hit)
    health.last_damage = full
    if living and not cause.unstoppable:
        amount = _soften(victim, amount, cause)
    health.points = max(health.points - amount, 0.0)
    _record(victim, hit, amount)
    if hit.effect and hit.effect_ticks > 0:
        dose = victim.emit(Dose)
        dose.target, dose.effect, dose.level, dose.ticks = hit.target, hit.effect, hit.effect_level, hit.effect_ticks
        dose.by = hit.by


@kernel
def _record(victim: BaseMob, hit: Damage, amount: float) -> None:
    last, news, tick = victim.get(LastHurt), victim.emit(Hurt), victim.clock.tick
    last.tick, last.by, last.cause = tick, hit.by, hit.cause
    news.entity, news.by, news.amount, news.cause = hit.target, hit.by, amount, hit.cause
    attacker, condition = victim.find(hit.by), victim.relations.loot[victim.kind.species].player_kill_when
    if condition != NO_CONDITION and holds(victim, condition):
        last.player_tick = tick
    if not attacker.exists:
        return
    if attacker.has(LastHit):
        attacker.get(LastHit).tick, attacker.get(LastHit).victim = tick, hit.target
    credited = attacker.find(owner_of(attacker)) if attacker.kin.is_pet else attacker
    if credited.exists and credited.species.is_player:
        last.player_tick = tick


@kernel
def is_mob(attacker: BaseBody) -> bool:
    """Whether an entity exists, and is a mob other than a player."""
    return attacker.exists and attacker.has(Goals) and not attacker.species.is_player


@kernel
def _by_difficulty(victim: BaseMob, hit: Damage, cause: Cause) -> float:
    """What a mob's hit, or a blast, is worth against a player. Below 0, it does not land at all."""
    difficulty = victim.environment.difficulty
    if difficulty == Difficulty.NORMAL or not (
        victim.species.is_player and (cause.scales or is_mob(victim.find(hit.by)))
    ):
        return hit.amount
    if difficulty == Difficulty.PEACEFUL:
        return -1.0
    return min(hit.amount, hit.amount / 2 + 1) if difficulty == Difficulty.EASY else hit.amount * 1.5


@kernel
def _by_type(victim: BaseMob, amount: float, cause: Cause) -> float:
    if cause.fire and victim.has(Flammable):
        amount *= victim.get(Flammable).factor
    for index in range(victim.kin.first_damage_rule, victim.kin.first_damage_rule + victim.kin.damage_rules):
        rule = victim.relations.damage_rules[index]
        covers_cause = rule.causes == EMPTY_LIST or victim.registry.lists_name(rule.causes, cause.name)
        if covers_cause and holds(victim, rule.when):
            amount = max(amount - rule.minus, 0.0) * rule.times
            amount = float(math.ceil(amount - 1e-9)) if cause.whole and rule.causes != EMPTY_LIST else amount
    return amount


@kernel
def _soften(victim: BaseMob, amount: float, cause: Cause) -> float:
    if cause.armour:
        armour, toughness = armour_of(victim)
        amount *= 1 - clamp(armour - amount / (2 + toughness / 4), min(armour / 5, 20.0), 20.0) / 25
    amount *= max(1 - 0.2 * victim.effect(RESISTANCE), 0.0)
    absorbed = min(amount, victim.get(Health).absorption)
    victim.get(Health).absorption -= absorbed
    return amount - absorbed


@kernel
def armour_of(mob: BaseMob) -> tuple[float, float]:
    """Its armour and toughness, with what it wears."""
    armour, toughness, worn = mob.attributes.armour, mob.attributes.armour_toughness, mob.equipment
    for name in (worn.head, worn.chest, worn.legs, worn.feet):
        piece = mob.rules.item(name)
        armour, toughness = armour + piece.armour, toughness + piece.toughness
    return armour, toughness


@kernel
def _throw(victim: BaseMob, hit: Damage) -> None:
    velocity, worn, resistance = victim.velocity, victim.equipment, victim.attributes.knockback_resistance
    for name in (worn.head, worn.chest, worn.legs, worn.feet):
        resistance += victim.rules.item(name).knockback_resistance
    share, gap = max(1 - resistance, 0.0), length(hit.away_x, 0.0, hit.away_z)
    x, z = hit.away_x / gap, hit.away_z / gap
    for strength in (KNOCKBACK * share, hit.knockback / 2 * share):
        if strength > 0:
            velocity.x, velocity.z = velocity.x / 2 + x * strength, velocity.z / 2 + z * strength
            if victim.contact.on_ground:
                velocity.y = min(0.4, velocity.y / 2 + strength)
    velocity.x, velocity.z = velocity.x + x * hit.push * share, velocity.z + z * hit.push * share
    velocity.y += hit.lift * share

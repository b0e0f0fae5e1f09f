"""Status effects: giving them, and those that act as time passes. The rest are read where they matter."""

from ...components import FOREVER, Attributes, Dose, Effects, Health
from ...components.living import MAX_EFFECTS
from ...ecs import Column, Phase, Requests, Rows, World, kernel, symbol, system, unknown
from ...schema.toml import normal_name
from ..api.body import Body
from ..api.mob import Mob
from .damage import deal_damage

EFFECTS = (
    *("absorption", "darkness", "dolphins_grace", "fire_resistance", "health_boost", "instant_damage"),
    *("instant_health", "invisibility", "jump_boost", "levitation", "poison", "regeneration", "resistance"),
    *("slow_falling", "slowness", "speed", "strength", "water_breathing", "weakness", "wither"),
)

ABSORPTION, HEALTH_BOOST, INSTANT_DAMAGE, INSTANT_HEALTH, POISON, REGENERATION, WITHER, MAGIC = map(
    symbol,
    ("absorption", "health_boost", "instant_damage", "instant_health", "poison", "regeneration", "wither", "magic"),
)


def effect_symbol(name: str) -> int:
    if normal_name(name) not in EFFECTS:
        raise unknown("effect", name, EFFECTS)
    return symbol(normal_name(name))


@system(Phase.LIFE, after=deal_damage)
def give_effects(doses: Requests[Dose], world: World) -> None:
    """A mob gets its `Effects` with its first dose, so those that never had one cost nothing."""
    for target in dict.fromkeys(doses["target"].tolist()):
        if world.has(target, Attributes) and not world.has(target, Effects):
            world.add(target, Effects())
    world.sync()
    _give_all(doses[:], world.view(Mob))


@kernel
def _give_all(doses: Column[Dose], mobs: Mob) -> None:
    for dose in doses:
        mob = mobs.find(dose.target)
        if not (mob.alive and mob.has(Effects)):
            continue
        if dose.effect == INSTANT_HEALTH or dose.effect == INSTANT_DAMAGE:
            # The undead, who are immune to healing, take these the other way round.
            harms = (dose.effect == INSTANT_HEALTH) == mob.is_immune(INSTANT_HEALTH)
            points = ((6 if harms else 4) * 2.0 ** (dose.level - 1) * (dose.level > 0) * dose.strength + 0.5) // 1
            if harms and points > 0:
                mob.hurt(points, MAGIC).by = dose.by
            elif not harms:
                heal(mob, points)
        elif not mob.is_immune(dose.effect):
            _give(mob, dose)


@kernel
def _give(mob: Mob, dose: Dose) -> None:
    """A stronger dose replaces a weaker one, and an equal one may lengthen it."""
    effects, index = mob.get(Effects), 0
    while index < effects.count and effects.active[index].name != dose.effect:
        index += 1
    if index < effects.count:
        old = effects.active[index]
        if dose.level and (dose.level < old.level or (dose.level == old.level and dose.ticks <= old.ticks_left)):
            return
        _end(mob, index)
    if dose.level and dose.ticks > 0:
        if effects.count == MAX_EFFECTS:
            raise OverflowError("a mob has more status effects than it has room for")
        new = effects.active[effects.count]
        new.name, new.level, new.ticks_left = dose.effect, dose.level, dose.ticks
        effects.count += 1
        mob.health.maximum += 4 * dose.level * (dose.effect == HEALTH_BOOST)
        if dose.effect == ABSORPTION:
            mob.health.absorption = 4 * dose.level


@kernel
def _end(mob: Mob, index: int) -> None:
    effects, health = mob.get(Effects), mob.health
    ended, last = effects.active[index], effects.active[effects.count - 1]
    if ended.name == HEALTH_BOOST:
        health.maximum -= 4 * ended.level
        health.points = min(health.points, health.maximum)
    elif ended.name == ABSORPTION:
        health.absorption = 0.0
    ended.name, ended.level, ended.ticks_left = last.name, last.level, last.ticks_left
    effects.count -= 1


@kernel
def heal(body: Body, amount: float) -> None:
    health = body.get(Health)
    health.points = max(health.points, min(health.points + amount, health.maximum))


@system(Phase.LIFE, before=deal_damage)
def run_effects(rows: Rows, mobs: Column[Mob], effects: Column[Effects]) -> None:
    for row in rows:
        mob = mobs[row]
        for index in range(effects[row].count - 1 if mob.alive else -1, -1, -1):
            effect = effects[row].active[index]
            count = mob.clock.tick if effect.ticks_left == FOREVER else effect.ticks_left
            if effect.name == REGENERATION and _is_due(count, 50, effect.level):
                heal(mob, 1.0)
            elif effect.name == POISON and _is_due(count, 25, effect.level) and mob.health.points > 1:
                mob.hurt(1.0, MAGIC)
            elif effect.name == WITHER and _is_due(count, 40, effect.level):
                mob.hurt(1.0, WITHER)
            effect.ticks_left -= effect.ticks_left != FOREVER
            if effect.ticks_left <= 0:
                _end(mob, index)


@kernel
def _is_due(count: int, period: int, level: int) -> bool:
    return count % max(period >> min(level - 1, 30), 1) == 0

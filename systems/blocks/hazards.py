"""Reactions by which a block acts on a body."""

from ...components import Attributes, Difficulty, Health
from ...ecs import kernel
from ...terrain import LAVA
from ..api.body import Body
from ..api.mob import Mob
from ..api.parameters import BlockState, Chance, DamageCause, Distance, EffectName, Points, Ticks, written
from ..combat.effects import Dose
from ..physics.surroundings import is_sneaking
from .parameters import Count
from .reaction import BY_BODIES, reaction
from .tables import ReactingBlock

LEAST_MOVE = 0.003  # blocks a tick


@kernel
def _is_below(body: Body, block: ReactingBlock, height: float) -> bool:
    """Whether a body reaches into what a cauldron holds. Nothing that is under its bottom does."""
    return not height or (body.position.y < block.y + height and body.bounds.y1 > block.y + 0.25)


@reaction(inline=True, name="hurt")
class HurtReaction:
    """Hurts the body, at most twice a second as with any damage. The key `harm` stands for this."""

    damage: Points = 1.0
    cause: DamageCause = written("generic")
    burn_ticks: Ticks = 0
    living: bool = False  # it spares items, boats and the like
    moving: bool = False  # it spares a body that keeps still
    sneaking: bool = True  # with false, it spares a body that sneaks
    below: Chance = 0.0  # if not 0, it spares a body whose feet are higher than this in the cell

    def react(self, body: Body, block: ReactingBlock) -> None:
        if not body.has(Health) or (self.living and not body.has(Attributes)) or not _is_below(body, block, self.below):
            return
        if (self.moving and block.moved < LEAST_MOVE) or (not self.sneaking and is_sneaking(body)):
            return
        if body.terrain.palette.blocks[block.state].fluid != LAVA or body.contact.lava_depth > 0:
            body.hurt(self.damage, self.cause).burn_ticks = self.burn_ticks


@reaction(inline=True, name="give_effect")
class GiveEffectReaction:
    """Gives a mob a status effect."""

    effect: EffectName
    level: Count = 1
    ticks: Ticks = 40
    peaceful: bool = True  # with false, it does nothing on that difficulty

    def react(self, body: Mob, block: ReactingBlock) -> None:
        if self.peaceful or body.environment.difficulty != Difficulty.PEACEFUL:
            dose = body.emit(Dose)
            dose.target, dose.effect, dose.level, dose.ticks = body.id, self.effect, self.level, self.ticks


@reaction(on=BY_BODIES)
class Extinguish:
    """Puts out a burning body, and is used up a little by it."""

    into: BlockState = written("[]")  # what it then becomes
    below: Chance = 0.0  # if not 0, the body's feet must be lower than this in the cell

    def react(self, body: Body, block: ReactingBlock) -> None:
        if body.burning.ticks_left > 0 and _is_below(body, block, self.below):
            body.burning.ticks_left = 0
            block.become(self.into)


@reaction(on="on_land", inline=True)
class FallDamage:
    """Changes the damage of landing on it, as a stalagmite does."""

    extra_distance: Distance = 0.0  # added to the fall
    factor: Distance = 1.0  # in place of the block's `fall_factor`
    only_sneaking: bool = False

    def react(self, body: Body, block: ReactingBlock) -> None:
        if not self.only_sneaking or is_sneaking(body):
            block.fall_distance += self.extra_distance
            block.fall_factor = self.factor


@reaction(on="on_step", inline=True)
class Drag:
    """Slows a body that walks on it and does not sneak, as slime does."""

    keep: Chance = 0.4  # the share of its speed that is left each tick

    def react(self, body: Body, block: ReactingBlock) -> None:
        velocity = body.velocity
        if abs(velocity.y) < 0.1 and not is_sneaking(body):
            share = self.keep + 0.2 * abs(velocity.y)
            velocity.x, velocity.z = velocity.x * share, velocity.z * share


@reaction(on="on_touch", inline=True)
class Slide:
    """Lets a body that falls past its side slide down unhurt, as honey does."""

    speed: Chance = 0.05  # blocks a tick

    def react(self, body: Body, block: ReactingBlock) -> None:
        velocity, top = body.velocity, block.y + body.terrain.palette.blocks[block.state].top
        if not body.contact.on_ground and velocity.y < -0.08 and body.position.y < top:
            share = -self.speed / velocity.y if velocity.y < -0.13 else 1.0
            velocity.x, velocity.y, velocity.z = velocity.x * share, -self.speed, velocity.z * share
            body.contact.fall_distance = 0.0


@reaction(on="on_touch", inline=True)
class Bubble:
    """Lifts a body, or with `drag=true` pulls it down. Both are stronger where there is air above."""

    def react(self, body: Body, block: ReactingBlock) -> None:
        velocity, at_top = body.velocity, body.terrain.block_at(block.x, block.y + 1, block.z).air
        if body.terrain.palette.blocks[block.state].bubbles_sink:
            velocity.y = max(velocity.y - 0.03, -0.9 if at_top else -0.3)
        else:
            velocity.y = min(velocity.y + (0.1 if at_top else 0.06), 1.8 if at_top else 0.7)

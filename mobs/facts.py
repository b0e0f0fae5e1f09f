"""The built-in facts."""

from mobkit import NOBODY, Body, Mob, Symbol, Vec, fact, mix
from mobkit.components import Age, Allegiance, Controls, Difficulty, Health, Weather
from mobkit.terrain import cell_of


@fact
def health(body: Body) -> float:
    """The share of its health that it has left, from 0 to 1."""
    return body.get(Health).points / body.get(Health).maximum if body.alive else 0.0


@fact
def alive(body: Body) -> bool:
    """It has health left."""
    return body.alive


@fact
def burning(body: Body) -> bool:
    """It is on fire."""
    return body.burning.ticks_left > 0


@fact
def on_ground(body: Body) -> bool:
    """It stands on something."""
    return body.contact.on_ground


@fact
def in_water(body: Body) -> bool:
    """It touches water."""
    return body.contact.water_depth > 0


@fact
def in_lava(body: Body) -> bool:
    """It touches lava."""
    return body.contact.lava_depth > 0


@fact
def in_block(body: Body) -> bool:
    """It overlaps a block's collision box."""
    return body.contact.buried


@fact
def moving(body: Body) -> bool:
    """Its last move took it sideways."""
    return body.contact.moving


@fact
def riding(body: Body) -> bool:
    """It sits on another entity."""
    return body.contact.carried


@fact
def open_sky(body: Body) -> bool:
    """Nothing shades its eyes from above."""
    return body.sees_sky()


@fact
def light(body: Body) -> int:
    """The light where it stands, from 0 to 15, allowing for the time of day."""
    return body.light_at(body.feet)


@fact
def block_light(body: Body) -> int:
    """The light of torches, lamps and lava where it stands, from 0 to 15. The sky adds nothing."""
    return body.terrain.light_at(*cell_of(body.feet))[1]


@fact
def day(body: Body) -> bool:
    """The sun is high enough to burn the undead."""
    return body.is_day


@fact
def night(body: Body) -> bool:
    """It is not day."""
    return not body.is_day


@fact
def time(body: Body) -> float:
    """Ticks into the day: 6000 is noon."""
    return body.environment.time


@fact
def random(body: Body) -> float:
    """A number from 0 up to 1, which is new for each entity in each tick. `random < 0.01` holds once in 100 ticks."""
    return mix(mix(body.clock.seed, body.clock.tick), body.id) / 2**32


@fact
def tick(body: Body) -> int:
    """Ticks since the world began."""
    return body.clock.tick


@fact
def weather(body: Body) -> Weather:
    """One of "clear", "rain", "thunder" and "snow"."""
    return body.environment.weather


@fact
def difficulty(body: Body) -> Difficulty:
    """One of "peaceful", "easy", "normal" and "hard"."""
    return body.environment.difficulty


@fact
def kind(body: Body) -> Symbol:
    """The name of its type."""
    return body.kind.name


@fact
def block(body: Body) -> Symbol:
    """The name of the block that its feet are in."""
    return body.terrain.block_around(body.feet).name


@fact
def floor(body: Body) -> Symbol:
    """The name of the block just under its feet."""
    return body.terrain.block_around(Vec(body.position.x, body.position.y - 0.2, body.position.z)).name


@fact
def held(mob: Mob) -> Symbol:
    """The item in its main hand, or ""."""
    return mob.equipment.main_hand


@fact
def armour(mob: Mob) -> float:
    """Its points of armour, with what it wears."""
    return mob.armour


@fact
def ticks_since_hurt(mob: Mob) -> int:
    """How long ago it last took damage."""
    return mob.clock.tick - mob.last_hurt.tick


@fact
def just_hit(mob: Mob) -> bool:
    """Another entity hurt it in the last tick. This holds for one tick."""
    return mob.last_hurt.by != NOBODY and mob.clock.tick - mob.last_hurt.tick == 1


@fact
def baby(body: Body) -> bool:
    """It has not grown up."""
    return body.is_baby


@fact
def in_love(body: Body) -> bool:
    """It has been fed, and looks for a mate."""
    return body.has(Age) and body.get(Age).love_ticks > 0


@fact
def tame(body: Body) -> bool:
    """It has an owner."""
    return body.has(Allegiance) and body.get(Allegiance).owner != 0


@fact
def sitting(body: Body) -> bool:
    """Its owner has told it to sit."""
    return body.has(Allegiance) and body.get(Allegiance).sitting


@fact
def sprinting(body: Body) -> bool:
    """It holds the sprint key down."""
    return body.has(Controls) and body.get(Controls).sprint


@fact
def sneaking(body: Body) -> bool:
    """It holds the sneak key down."""
    return body.has(Controls) and body.get(Controls).sneak

"""Whom a mob would not mean to hit, and whether any of them is in the way of a shot."""

from ...components import Mode, Rider
from ...ecs import NO_ROW, cold_kernel, kernel, symbol
from ...terrain import MISS, Box, Vec, cast_move, distance, hit_box
from ...terrain.geometry import clamp, grown, length, overlap, point_box, swept
from ..api.base_body import BaseBody
from ..api.base_mob import AnyMob, BaseMob
from ..physics.ballistics import aim, position_after
from ..physics.boxes import box_count, nth_box
from ..physics.leaps import meeting_place
from ..physics.moving import FALL
from ..sensing.allies import are_allies
from ..sensing.targeting import can_attack
from ..species_registry import Spawnable

PROJECTILE = symbol("projectile")
GENEROSITY = 0.3  # to a projectile, an entity's boxes count as this much bigger all round
LONGEST_FLIGHT, FURTHEST = 100, 64.0  # ticks; blocks
WANDER = 0.12  # blocks a tick, by which a mob may stray from its course
MOST_STRAYING = 5.0  # blocks, from where it is
JUMP, SPRING = 1.25, 0.42  # the height of a jump, and how far its first tick goes


@kernel
def spares(mob: BaseMob, other: BaseMob) -> bool:
    """Whether another is a living mob that it would not mean to harm. With `friendly_fire`, nobody is.

    It means harm to its target, and to those that it may attack if they are of its target's type or side, ride
    with its target, have just hurt it, or are of a type that it always hunts. Its own type is spared, unless one is on
    its target's side.
    """
    target = mob.target
    if mob.kin.friendly_fire or not (other.is_mob and other.alive) or other.row in (mob.row, target.row):
        return False
    is_foe = other.is_one_of(mob.kin.prey) or (
        other.id == mob.last_hurt.by and mob.clock.tick < mob.last_hurt.tick + 100
    )
    is_foe |= target.exists and (other.kind.species == target.kind.species or rides_with(target, other))
    is_foe &= other.kind.species != mob.kind.species
    return not ((is_foe or (target.exists and are_allies(other, target))) and can_attack(mob, other))


@kernel
def rides_with(body: BaseBody, other: BaseBody) -> bool:
    """Whether one of two sits on the other, or both sit on one vehicle."""
    seat, other_seat = (body.get(Rider).vehicle if body.has(Rider) else body.id), other.id
    if other.has(Rider):
        other_seat = other.get(Rider).vehicle
    return seat in (other.id, other_seat) or other_seat == body.id


@kernel
def launch_toward(kind: Spawnable, start: Vec, at: Vec, speed: float) -> tuple[bool, Vec]:
    return aim(Vec(at.x - start.x, at.y - start.y, at.z - start.z), speed, kind.gravity, kind.keep, kind.order)


@kernel
def mark_on(mob: BaseMob, other: BaseMob, speed: float) -> Vec:
    """The point to shoot at: another's middle or, if that has jumped or been thrown, where the shot will find it.

    Args:
        other: It need not be a mob.
        speed: Of the shot, in blocks a tick.
    """
    x, y, z = meeting_place(other, mob.eyes, speed)
    return Vec(x, y + other.box.height / 2, z)


@kernel
def in_line_of_fire(mob: AnyMob, projectile: int, at: Vec, speed: float, feet: Vec) -> AnyMob:
    """Someone that it `spares`, and that a true shot might hit or catch in its burst. Ask whether it `exists`.

    Those beyond the point count too, and so do those who could walk into the line before the shot has passed.

    Args:
        projectile: As for `shoot`, and so are `at` and `speed`.
        feet: Where it would stand to shoot, such as `mob.feet`.
    """
    kind, start = mob.registry.kinds[projectile], Vec(feet.x, feet.y + mob.box.eye_height, feet.z)
    reaches, velocity = launch_toward(kind, start, at, speed)
    return mob.at(bystander_row(mob, kind, start, velocity, at) if reaches else NO_ROW)


@cold_kernel
def bystander_row(mob: BaseMob, kind: Spawnable, start: Vec, velocity: Vec, at: Vec) -> int:
    """Follow a shot until it meets a block, as if it missed whoever stands `at` its mark."""
    place, has_passed = start, False
    keep = 1.0 if kind.thrust > 0 and not kind.gravity else kind.keep
    for tick in range(1, 1 + LONGEST_FLIGHT * (not mob.kin.friendly_fire)):
        carry = position_after(tick, 1.0, 0.0, keep, kind.order)
        drop = position_after(tick, 0.0, -kind.gravity, keep, kind.order)
        end = Vec(start.x + velocity.x * carry, start.y + velocity.y * carry + drop, start.z + velocity.z * carry)
        move = Vec(end.x - place.x, end.y - place.y, end.z - place.z)
        wall = cast_move(mob.terrain, place, move)
        if wall != MISS:
            end = Vec(place.x + move.x * wall, place.y + move.y * wall, place.z + move.z * wall)
        is_passing = not has_passed and distance(start, end) >= distance(start, at)
        row = _near_leg(mob, kind, place, end, at, tick, is_passing or wall != MISS)
        if row != NO_ROW or wall != MISS or distance(start, end) > FURTHEST:
            return row
        place, has_passed = end, has_passed or is_passing
    return NO_ROW


@kernel
def _near_leg(mob: BaseMob, kind: Spawnable, start: Vec, end: Vec, at: Vec, tick: int, bursts: bool) -> int:
    """The row of one who may be on one tick's leg of a shot by then, or near enough to it if it bursts."""
    reach = GENEROSITY + MOST_STRAYING + max(kind.burst, kind.gust) * bursts
    leg = swept(point_box(start), end.x - start.x, end.y - start.y, end.z - start.z)
    for near in mob.grid.near(grown(leg, reach, reach, reach)):
        other = mob.at(near.row)
        size = max(kind.burst, kind.gust * (not other.is_immune(FALL))) if bursts else 0.0
        if not other.is_mob or (not size and other.is_immune(PROJECTILE)):
            continue
        size, is_strange = max(size, GENEROSITY), other.kind.species != mob.kind.species
        for number in range(box_count(other)):
            box = grown(_where_it_may_be(other, nth_box(other, number), tick, is_strange), size, size, size)
            if hit_box(start, end, box) != MISS and spares(mob, other) and not rides_with(mob, other):
                if mob.target.alive or not overlap(grown(other.bounds, 0.01, 0.01, 0.01), point_box(at)):
                    return other.row  # With no target, whoever stands at the mark is meant to get it.
    return NO_ROW


@kernel
def _where_it_may_be(other: BaseMob, box: Box, ticks: int, is_strange: bool) -> Box:
    """The space that one of its boxes may take up within some ticks, whether it goes on, stops or sets out.

    A shooter knows the ways of its own type. One that `is_strange` may also spring at any moment.
    """
    velocity, moves, flies = other.velocity, other.attributes.speed > 0, other.navigator.mode == Mode.FLY
    wander = clamp((SPRING if flies else WANDER) * ticks, SPRING * is_strange, MOST_STRAYING / 2) * moves
    rise = wander if flies else min(SPRING * (ticks + is_strange) * moves, JUMP)
    # Drag has taken nearly half of its last step from its velocity, if that was on the ground.
    ahead = min(
        ticks * (1.83 if other.contact.on_ground else 1.1),
        MOST_STRAYING / 2 / max(length(velocity.x, 0.0, velocity.z), 1e-6),
    )
    drop, climb = wander if flies else min(wander, JUMP), 0.0
    if not other.contact.on_ground:
        drop, climb = max(drop, min(other.attributes.gravity * ticks**2 / 2, MOST_STRAYING / 2)), velocity.y * ahead
    way = grown(swept(box, velocity.x * ahead, climb, velocity.z * ahead), wander, 0.0, wander)
    return swept(swept(way, 0.0, rise, 0.0), 0.0, -drop, 0.0)

"""Bodies that overlap shove each other apart, and too many in one place are crushed."""

import numpy as np

from ...components import (
    Attributes,
    BoundingBox,
    Contact,
    Damage,
    Environment,
    Health,
    Kind,
    Navigator,
    Position,
)
from ...ecs import (
    Array,
    Cache,
    Column,
    Entity,
    Int8,
    Phase,
    Requests,
    Rows,
    fixed,
    kernel,
    layout_of,
    record,
    request,
    symbol,
    system,
)
from ...ecs.declarations.records import enlarged
from ...ecs.jit.prefetching import prefetch
from ...terrain.geometry import overlap
from ..api.body import Body
from ..api.mob import Mob
from ..combat.damage import take_hit
from ..navigation.traffic.ledges import overshoots
from ..navigation.traffic.right_of_way import is_under_way, meet, shove_of
from ..sensing.neighbour_grid import Grid, Neighbour, box_of, sort_neighbours
from .riding import first_rider
from .travel import is_aloft, travel

CRAMMING = symbol("cramming")
# Far beyond what cramming lets live. It keeps the cost of a packed pen in proportion to its size.
MOST_FELT = 64
AIR_SHARE = 0.2  # the drag of the air, over that of the ground
LEAD = 300  # bodies: in a large crowd, those in the next strip of the grid are about this far ahead


@request
class Crush:
    """Damage that lands only if its target is still crammed."""

    hit: Column[Damage] = fixed(1)


@record
class Shove:
    x: float = 0.0
    z: float = 0.0
    meetings: Int8 = 0  # a bit for each sort of `Meeting` that it has had
    settles: bool = False  # traffic has found that those whom it joins leave it no room nearer its goal


class Jostling(Cache):
    """For each row, how many bodies pressed on it as the tick began and, if any did, the sum of their pushes."""

    crowds: Array[np.int32]
    shoves: Column[Shove]

    def __init__(self) -> None:
        self.crowds, self.shoves = np.zeros(0, np.int32), layout_of(Shove).zeros(0)

    def reserve(self, rows: int) -> None:
        self.crowds, self.shoves = enlarged(self.crowds, rows), enlarged(self.shoves, rows)

    def rows_moved(self) -> None:
        self.crowds[:] = 0


class Jostled(Entity):
    """Whatever is in the grid."""

    kind: Kind
    position: Position
    box: BoundingBox
    grid: Grid
    environment: Environment
    jostling: Jostling


@system(Phase.INPUT, after=sort_neighbours, threads=True)
def find_jostled(rows: Rows, bodies: Column[Jostled], grid: Grid) -> None:
    """It goes in the grid's order, which is fast however the rows are mixed. Each thread takes its share of that."""
    first = grid.ranks[rows[0]]
    for index in range(first, min(first + len(rows), grid.count)):
        _expect(bodies[grid.bodies[min(index + LEAD, grid.count - 1)].row])
        if grid.bodies[index].pushable:
            _feel_neighbours(bodies[grid.bodies[index].row], grid.bodies[index])


@system(Phase.PHYSICS, before=travel, threads=True)
def push(rows: Rows, bodies: Column[Body], jostling: Jostling) -> None:
    for row in rows:
        body, crowd, shove = bodies[row], jostling.crowds[row], jostling.shoves[row]
        if crowd:
            jostling.crowds[row] = 0
            if not (body.contact.rider and first_rider(body).exists):
                _take_shove(body, shove)
            if 0 < body.environment.max_cramming <= crowd and body.has(Attributes) and body.chance(0.25):
                hit = body.emit(Crush).hit[0]
                hit.target, hit.amount, hit.cause = body.id, 6.0, CRAMMING


@kernel
def _take_shove(body: Body, shove: Shove) -> None:
    velocity, resists_x, resists_z = body.velocity, False, False
    if (shove.x or shove.z) and body.has(Navigator) and body.get(Navigator).braces:
        if is_aloft(body):
            # A leap is safe on its own arc and no other, and the air would carry a walker much further than the ground.
            share = AIR_SHARE * is_under_way(body)
            velocity.x, velocity.z = velocity.x + share * shove.x, velocity.z + share * shove.z
            return
        resists_x, resists_z = overshoots(body, velocity.x + shove.x, velocity.z + shove.z)
    stands = not is_under_way(body)
    velocity.x = _braced(velocity.x, shove.x, stands) if resists_x else velocity.x + shove.x
    velocity.z = _braced(velocity.z, shove.z, stands) if resists_z else velocity.z + shove.z


@kernel
def _braced(speed: float, shove: float, stands: bool) -> float:
    """Along one axis, the speed of a body that a shove would have taken into danger."""
    return 0.0 if stands else speed if (speed + shove) * shove > 0 else speed + shove


@system(Phase.PHYSICS, after=push, before=travel, precompile=False)
def crush(crushes: Requests[Crush], mobs: Column[Mob]) -> None:
    """The crowd is counted again for each hit, so that the dead stop counting at once and no more die than must."""
    for asked in crushes:
        hit = asked.hit[0]
        mob = mobs[0].find(hit.target)
        if mob.alive and _is_crammed(mob):
            take_hit(mob, hit)


@kernel
def _is_crammed(mob: Mob) -> bool:
    box, crowd = mob.bounds, 0
    for other in mob.grid.near(box):
        if overlap(box, box_of(other)) & (other.row != mob.row) & other.pushable and _can_push(mob.at(other.row)):
            crowd += 1
            if crowd >= mob.environment.max_cramming:
                return True
    return False


@kernel
def _expect(body: Jostled) -> None:
    if body.has(Health) and body.has(Contact):
        prefetch(body.get(Health))
        prefetch(body.get(Contact))
        prefetch(body.jostling.shoves, body.row)
        prefetch(body.jostling.crowds, body.row)


@kernel
def _can_push(body: Entity) -> bool:
    if not (body.has(Health) and body.has(Contact) and body.get(Health).points > 0):
        return False
    return not (body.get(Contact).carried or body.get(Contact).climbing)


@kernel
def _feel_neighbours(body: Jostled, own: Neighbour) -> None:
    box, crowd, x, z, meetings = box_of(own), 0, 0.0, 0.0, 0
    for near in body.grid.near(box):
        if not overlap(box, box_of(near)) & (near.row != own.row) & near.pushable:
            continue
        if not _can_push(body):
            return
        other = body.at(near.row)
        if _can_push(other):
            to_x, to_z, reach = near.x - own.x, near.z - own.z, own.half_width + near.half_width
            meeting = meet(body, other, to_x, to_z, reach)
            push_x, push_z = shove_of(meeting, body, other, to_x, to_z, reach)
            crowd, x, z, meetings = crowd + 1, x + push_x, z + push_z, meetings | 1 << meeting
            if crowd >= max(MOST_FELT, body.environment.max_cramming):
                break
    if crowd:
        shove = body.jostling.shoves[own.row]
        body.jostling.crowds[own.row], shove.x, shove.z, shove.meetings = crowd, x, z, meetings
        shove.settles = False

"""Who may take a contested thing.

A block or an entity has one owner at most, and only its owner can take it. So `take_block` can answer "won" at once,
on any thread, and the behaviour that is told so cannot be interrupted between the taking and the hearing.
Owners change only in `settle_reservations`, which runs on one thread.
"""

from typing import Any

import numpy as np

from ..components import Died, Health, Removed
from ..components.taking import Reservation
from ..ecs import Column, Entity, Events, InputError, Phase, Requests, Resource, World, kernel, layout_of, system
from ..terrain import Cell, Terrain
from .api.memories import pack_cell

TURN_TICKS = 2  # a taker has this long to come back for its answer, before another can have the turn
KEPT_TICKS = 24_000  # and this long if nobody else asks, for a system that does not run on every tick
NOT_FOUND = -1
# Of two claims on one thing, the later of these wins. Of two new ones that are alike, the nearer does.
NO_CLAIM, LAPSED, NEW, STANDING, NEW_TURN, STANDING_TURN = range(6)


class Reservations(Resource):
    """The reservations that have been granted."""

    held: Column[Reservation]  # one for each key, in rising order

    def __init__(self) -> None:
        self.held = layout_of(Reservation).zeros(0)

    def check(self, world: World) -> None:
        if (np.diff(self.held["key"]) <= 0).any():
            raise InputError("damaged: its reservations are out of order")

    @kernel
    def index_of(self, key: int) -> int:
        low, high = 0, len(self.held)
        while low < high:
            middle = (low + high) >> 1
            low, high = (middle + 1, high) if self.held[middle].key < key else (low, middle)
        return low if low < len(self.held) and self.held[low].key == key else NOT_FOUND

    @kernel
    def shuts_out(self, key: int, asker: int, tick: int) -> bool:
        """Whether somebody other than the asker has reserved a thing."""
        index = self.index_of(key)
        return index != NOT_FOUND and self.held[index].owner != asker and self.held[index].until >= tick

    @kernel
    def spend(self, key: int, asker: int) -> bool:
        """Use up the asker's reservation, if it has one. Only an owner touches `spent`, so threads cannot race."""
        index = self.index_of(key)
        if index == NOT_FOUND or self.held[index].owner != asker or self.held[index].spent:
            return False
        self.held[index].spent = True
        return True


class ReservationView(Entity):
    reservations: Reservations


@kernel
def is_active(entity: Entity) -> bool:
    """Whether it exists and is not dead. Unlike `alive`, this is true of a thing that has no health."""
    return entity.exists and not (entity.has(Health) and entity.get(Health).points <= 0)


@kernel
def whole_block(terrain: Terrain, cell: Cell) -> Cell:
    """The cell that stands for a block: its own, or for a door, that of the lower half."""
    block, below = terrain.block_at(*cell), 0
    while block.door and cell.y - below > terrain.y0:
        if terrain.block_at(cell.x, cell.y - below - 1, cell.z).name != block.name:
            break
        below += 1
    return Cell(cell.x, cell.y - below % 2, cell.z)


@kernel
def block_key(terrain: Terrain, cell: Cell) -> int:
    return int(pack_cell(terrain, whole_block(terrain, cell)))


@kernel
def reserve(asker: ReservationView, key: int, distance: float, ticks: int) -> bool:
    """Ask for a reservation, or renew one. False if another has it."""
    if not is_active(asker) or asker.reservations.shuts_out(key, asker.id, asker.clock.tick):
        return False
    _ask(asker, key, distance, ticks)
    return True


@kernel
def win_turn(asker: ReservationView, key: int, distance: float) -> bool:
    """True if the asker may take a thing now, which it then must. Otherwise it asks for the next turn."""
    if release(asker, key):
        return True
    _ask(asker, key, distance, TURN_TICKS).taking = True
    return False


@kernel
def release(asker: ReservationView, key: int) -> bool:
    """End the asker's reservation. False if it had none."""
    if not asker.reservations.spend(key, asker.id):
        return False
    _ask(asker, key, 0.0, 0).spent = True  # so that `settle_reservations` runs
    return True


@kernel
def _ask(asker: ReservationView, key: int, distance: float, ticks: int) -> Reservation:
    asked = asker.emit(Reservation)
    asked.key, asked.owner, asked.until, asked.distance = key, asker.id, asker.clock.tick + ticks, distance
    return asked


@system(Phase.LIFE)
def settle_reservations(
    asked: Requests[Reservation], table: Reservations, _deaths: Events[Died], _removals: Events[Removed], world: World
) -> None:
    """Give each thing that was asked for to one asker. It also runs after a death or a removal, which may free some."""
    if len(asked) or len(table.held):
        layout = layout_of(Reservation)
        claims: Any = np.concatenate([table.held[:].view(layout.raw), asked[:].view(layout.raw)])
        claims = claims[np.argsort(claims.view(layout.dtype)["key"], kind="stable")].view(layout.dtype)
        table.held = claims[: keep_winners(world.view(Entity), claims)]


@kernel
def keep_winners(world: Entity, claims: Column[Reservation]) -> int:
    """Move the best claim on each thing to the front, and count them. They come sorted by key, the oldest first."""
    kept, best = 0, NO_CLAIM
    for index in range(len(claims)):
        claim = claims[index]
        rank = _rank(world, claim)
        if rank == NO_CLAIM:
            continue
        if kept == 0 or claims[kept - 1].key != claim.key:
            kept, best = kept + 1, NO_CLAIM
        winner = claims[kept - 1]
        renews = best != NO_CLAIM and winner.owner == claim.owner and best != NEW_TURN
        if renews or rank > best or (rank == best and claim.distance < winner.distance):
            winner.key, winner.owner, winner.until = claim.key, claim.owner, claim.until
            winner.distance, winner.taking, winner.granted, winner.spent = claim.distance, claim.taking, True, False
            best = max(rank, best)
    return kept


@kernel
def _rank(world: Entity, claim: Reservation) -> int:
    if claim.spent or not is_active(world.find(claim.owner)):
        return NO_CLAIM
    if not claim.granted:
        return NEW_TURN if claim.taking else NEW
    if claim.until >= world.clock.tick:
        return STANDING_TURN if claim.taking else STANDING
    return LAPSED if claim.taking and claim.until + KEPT_TICKS >= world.clock.tick else NO_CLAIM

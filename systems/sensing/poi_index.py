"""The index of points of interest, such as beds. It follows from the terrain and the mobs' claims."""

import functools
import math
from fnmatch import fnmatchcase
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ...components import Task
from ...components.brain import MAX_CLAIMS, MAX_SHUNNED, Claims
from ...components.taking import PENDING, REFUSED, Answer, TicketRequest
from ...ecs import (
    Array,
    Array2,
    Cache,
    Column,
    Int8,
    Int16,
    Int32,
    Phase,
    Symbol,
    World,
    kernel,
    layout_of,
    record,
    system,
)
from ...schema.toml import DATA, Name, Schema, read_toml, validated
from ...terrain import SIDE_X, SIDE_Z, Cell, State, Terrain, Vec, cell_of, foot_of
from ...terrain.sections import SIDE
from ..api.memories import pack_cell, unpack_cell
from ..api.mob import Mob
from ..api.taking import won
from ..api.way_finder import add_offer
from ..navigation.reaching.limits import last_reshaping
from ..navigation.reaching.ways import Offer, offered_at
from ..species_registry import EMPTY_LIST

NO_SITE = -1


class SiteTable(Schema):
    blocks: list[Name]  # * stands for any text
    properties: dict[str, str] = {}
    tickets: int = 1

    def covers(self, state: State) -> bool:
        named = any(fnmatchcase(state.name, pattern) for pattern in self.blocks)
        return named and self.properties.items() <= state.properties.items()


@functools.cache
def site_kinds() -> dict[str, SiteTable]:
    return {name: validated(SiteTable, table, "sites", name) for name, table in read_toml(DATA / "sites.toml").items()}


@record
class Site:
    x: Int32 = 0
    y: Int32 = 0
    z: Int32 = 0
    block: Symbol = 0
    kind: Int8 = 0
    tickets: Int16 = 0


class Sites(Cache):
    """Sites, sorted by kind and then by chunk."""

    all: Column[Site]
    taken: Array[np.int32]  # tickets, for each site
    starts: Array2[np.int64]  # for each kind and chunk, where its sites begin
    counted: bool  # `taken` is up to date

    def __init__(self) -> None:
        self._forget()

    def restored(self, world: World) -> None:
        self._forget()

    def rows_moved(self) -> None:
        self.counted = False

    def _forget(self) -> None:
        self._revision, self.starts = -1, np.zeros((0, 0), np.int64)
        self._chunks: dict[int, NDArray[Any]] = {}
        self._kinds = np.zeros(0, np.int8)  # for each block state

    def survey(self, terrain: Terrain) -> None:
        """Look again at the chunks that were edited, and rebuild the index if their sites have changed."""
        if self._revision == terrain.revision:
            return
        new = [_kind_of(state) for state in terrain.palette.states[len(self._kinds) :]]
        self._kinds = np.append(self._kinds, np.array(new, np.int8))
        changed = False
        for chunk in np.flatnonzero(terrain.replaced > self._revision).tolist():
            found = self._scan(terrain, *divmod(chunk, terrain.edited.shape[1]))
            changed |= chunk not in self._chunks or found.tobytes() != self._chunks[chunk].tobytes()
            self._chunks[chunk] = found
        self._revision = terrain.revision
        if changed:
            self._sort()

    def _scan(self, terrain: Terrain, x: int, z: int) -> NDArray[Any]:
        states = terrain.states.pages[terrain.states.index[x, z]].ravel()
        places = np.flatnonzero(self._kinds.take(states) != NO_SITE)
        section, across, along, up = np.unravel_index(places, (len(states) // SIDE**3, SIDE, SIDE, SIDE))
        found = layout_of(Site).zeros(len(places))
        found["x"], found["z"] = terrain.x0 + SIDE * x + across, terrain.z0 + SIDE * z + along
        found["y"], found["kind"] = terrain.y0 + SIDE * section + up, self._kinds[states[places]]
        found["block"] = np.asarray(terrain.palette.blocks)["name"][states[places]]
        found["tickets"] = np.array([kind.tickets for kind in site_kinds().values()])[found["kind"]]
        return found

    def _sort(self) -> None:
        chunks = len(self._chunks)
        parts = [self._chunks[chunk] for chunk in range(chunks)]
        sites: Any = np.frombuffer(b"".join(part.tobytes() for part in parts), layout_of(Site).dtype)
        keys = sites["kind"].astype(int) * chunks + np.repeat(np.arange(chunks), [len(part) for part in parts])
        order = np.argsort(keys, kind="stable")
        self.all, self.taken, self.counted = sites[order], np.zeros(len(sites), np.int32), False
        firsts = np.arange(len(site_kinds()))[:, None] * chunks + np.arange(chunks + 1)
        self.starts = np.searchsorted(keys[order], firsts)


def _kind_of(state: State) -> int:
    return next((number for number, kind in enumerate(site_kinds().values()) if kind.covers(state)), NO_SITE)


class Claimant(Mob):
    """A mob that can claim sites, such as beds. A behaviour whose hooks ask for this view gives its mob `Claims`."""

    claims: Claims
    sites: Sites

    @kernel
    def choose_site(
        self, task: Task, site: int, within: float = 48.0, blocks: int = EMPTY_LIST, reach: float = 2.25
    ) -> bool:
        """Make the free site that it has the shortest way to the subject of a task. False if it can get to none.

        Args:
            task: `place_of(task)` then gives the site's place.
            site: A `SiteKind` parameter, such as "home".
            within: The greatest distance in a straight line, in blocks.
            blocks: A `Blocks` parameter that narrows the choice. The empty list means any site of the kind.
            reach: How near it must be able to get, as for `can_touch`. Either half of a bed will do.
        """
        _offer_sites(self, site, within, True, blocks)
        for number in range(self.offers):
            _offer_other_half(self, site, self.ways.offers[number])
        if not self.offers:
            return self.refuse("no free {:site} within {} blocks", site, within)
        return self.choose_offer(task, reach)

    @kernel
    def nearest_site(
        self, site: int, within: float = 48.0, free: bool = False, blocks: int = EMPTY_LIST
    ) -> tuple[bool, Vec]:
        """Whether there is a site, and the place of the nearest in a straight line. Full ones count, unless `free`."""
        _offer_sites(self, site, within, free, blocks)
        return self.offers > 0, offered_at(self.ways.offers[self.ways.queue.queued[0]]) if self.offers else self.feet

    @kernel
    def claim_site(self, place: Vec, site: int, memory: int) -> Answer:
        """Ask for a ticket for the site in a cell. No more mobs win than the site has tickets: one, for a bed.

        The answer is `pending` at first, and known from the next tick on. The winner gets the cell in a memory,
        whether or not it asks again. It keeps the ticket while it lives, the block stands and the memory holds
        that cell. It is refused if there is no such site, if that is full, or if the mob holds four other tickets.

        Args:
            place: Any point in the cell.
            site: A `SiteKind` parameter, such as "home".
            memory: A `NewCellMemory` parameter. A ticket that this memory stood for is given up.

        Returns:
            If it won, `block` is the name of the site's block, and `count` is 1.
        """
        if not (self.alive and self.terrain.has_cell(*cell_of(place))):
            return REFUSED
        if not _is_surveyed(self, site):
            return PENDING
        cell, has_room = pack_cell(self.terrain, cell_of(place)), False
        for number in range(MAX_CLAIMS):
            ticket = self.claims.tickets[number]
            if ticket.memory == memory and ticket.cell == cell and self.recall(memory) == cell:
                return won(ticket.block, 0, 1)
            has_room |= ticket.memory == 0 or ticket.memory == memory
        index = site_at(self, site, cell)
        if index == NO_SITE or not has_room or self.sites.taken[index] >= self.sites.all[index].tickets:
            return REFUSED
        asked = self.emit(TicketRequest)
        asked.mob, asked.memory, asked.site, asked.cell = self.id, memory, site, cell
        return PENDING

    @kernel
    def release_site(self, memory: int) -> None:
        """Forget the site in a memory, and hand back its ticket.

        The mob passes over that site for 400 ticks, or until blocks near it change.
        """
        self.forget(memory)
        asked = self.emit(TicketRequest)
        asked.mob, asked.memory = self.id, memory


@kernel
def _is_surveyed(mob: Claimant, kind: int) -> bool:
    """False until the tick after the world's first claimant was spawned."""
    if len(mob.sites.starts) and not 0 <= kind < len(mob.sites.starts):
        raise ValueError('a kind of site comes from a parameter, such as: site: SiteKind = "home"')
    return len(mob.sites.starts) > 0


@system(Phase.INPUT)
def survey_sites(world: World) -> None:
    """Keep the index of sites in step with the terrain, if any mob cares."""
    if len(world.rows(Claims)):
        world.resource(Sites).survey(world.resource(Terrain))


@kernel
def cell_of_site(mob: Claimant, index: int) -> Cell:
    site = mob.sites.all[index]
    return Cell(np.int64(site.x), np.int64(site.y), np.int64(site.z))  # pyright: ignore[reportArgumentType]


@kernel
def site_at(mob: Claimant, kind: int, packed: float) -> int:
    """The index of the site of a kind in a cell, or NO_SITE."""
    terrain, (x, y, z) = mob.terrain, unpack_cell(mob.terrain, packed)
    chunk = (x - terrain.x0) // SIDE * terrain.edited.shape[1] + (z - terrain.z0) // SIDE
    for index in range(mob.sites.starts[kind, chunk], mob.sites.starts[kind, chunk + 1]):
        site = mob.sites.all[index]
        if site.x == x and site.y == y and site.z == z:
            return index
    return NO_SITE


@kernel
def _offer_sites(mob: Claimant, kind: int, reach: float, free: bool, blocks: int) -> None:
    """Begin a choice among the sites that the mob does not shun. `blocks` may narrow it."""
    mob.check_blocks(blocks)
    mob.begin_choice()
    if not _is_surveyed(mob, kind):
        return
    terrain, sites = mob.terrain, mob.sites
    across, along = terrain.edited.shape
    x, z = mob.position.x - terrain.x0, mob.position.z - terrain.z0
    for i in range(max(math.floor((x - reach) / SIDE), 0), min(math.floor((x + reach) / SIDE) + 1, across)):
        first, last = max(math.floor((z - reach) / SIDE), 0), min(math.floor((z + reach) / SIDE) + 1, along)
        for index in range(sites.starts[kind, i * along + first], sites.starts[kind, i * along + last]):
            site, cell = sites.all[index], cell_of_site(mob, index)
            is_full = free and sites.taken[index] >= site.tickets
            if is_full or (blocks and not mob.registry.lists_name(blocks, site.block)):
                continue
            if mob.distance_to(foot_of(cell)) < reach and not _shuns(mob, cell):
                mob.offer_block(foot_of(cell))


@kernel
def _offer_other_half(mob: Claimant, kind: int, offer: Offer) -> None:
    """A block of the same name behind a site, which is no site itself, is part of it."""
    facing = mob.terrain.block_around(offered_at(offer)).facing
    behind = Vec(offer.x - SIDE_X[facing], offer.y, offer.z - SIDE_Z[facing])
    if mob.terrain.block_around(behind).name == offer.name and site_at(mob, kind, mob.value_of(behind)) == NO_SITE:
        add_offer(mob, behind, offer.subject, offer.name, False)


@kernel
def _shuns(mob: Claimant, cell: Cell) -> bool:
    for place in range(MAX_SHUNNED):
        shunned = mob.claims.shunned[place]
        if shunned.expires >= mob.clock.tick and shunned.value == pack_cell(mob.terrain, cell):
            return last_reshaping(mob, cell.x, cell.z) <= mob.claims.revision
    return False

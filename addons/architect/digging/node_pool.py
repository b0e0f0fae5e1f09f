"""The nodes of every D* Lite search in a world. They outlive a tick, so they are part of its snapshot.

All searches draw on one array, and each queue is a pairing heap that is linked through its own nodes. So memory, and
the size of a snapshot, follow the nodes in use and not the number of mobs.
"""

from typing import ClassVar

import numpy as np

from mobkit import NOBODY, Array, Cell, Column, InputError, Int32, Resource, World, kernel, record, record_array

from .components import POOL_NODES, Handle, Replanning

FAR = 2**30  # the cost of no route
_BUCKETS = 2**18
_LINKS = ("toward", "child", "sibling", "before", "older")


@record
class Vertex:
    """A cell for the feet, as one search knows it."""

    owner: int = NOBODY
    x: Int32 = 0
    y: Int32 = 0
    z: Int32 = 0
    cost: Int32 = FAR  # to the goal, when it was last expanded: g
    offer: Int32 = FAR  # by way of the best of its successors: rhs
    toward: Handle = 0  # that successor
    key: int = 0
    queued: bool = False
    child: Handle = 0
    sibling: Handle = 0
    before: Handle = 0  # its parent, or the sibling before it
    older: Handle = 0  # the next of its owner's nodes, or of the free ones


class NodePool(Resource):
    budget: int  # expansions a tick, for all diggers together
    turn: int  # the place in their order of the one who is served first
    swept: int  # the last node whose owner was looked for
    nodes: Column[Vertex]  # the first stands for none
    count: int  # how far into them it has gone
    live: int
    free: int
    first: Array[np.int32]  # a hash table, with a chain through the nodes
    chained: Array[np.int32]
    derived = ("first", "chained")
    filled: ClassVar[dict[str, str]] = {"nodes": "count"}

    def __init__(self) -> None:
        self.budget, self.count = 1200, 1
        self.nodes = record_array(Vertex, POOL_NODES)
        self.first, self.chained = np.zeros(_BUCKETS, np.int32), np.zeros(POOL_NODES, np.int32)

    def restored(self, world: World) -> None:
        self.first = np.zeros(_BUCKETS, np.int32)
        if 1 < self.count <= POOL_NODES:
            self.rehash()

    def check(self, world: World) -> None:
        links = [self.free, self.swept, *(self.nodes[name][: self.count] for name in _LINKS)]
        fits = len(self.nodes) == POOL_NODES and 0 <= self.live < self.count <= POOL_NODES
        if not fits or any(np.min(link) < 0 or np.max(link) >= self.count for link in links):
            raise InputError("the nodes of its searches are damaged")
        # The free nodes make one chain, and the others are counted, so the pool cannot overflow.
        nodes = self.nodes[: self.count]
        free = np.flatnonzero(nodes["owner"] == NOBODY)[1:]
        if sorted([self.free, *nodes["older"][free].tolist()]) != [0, *free] or self.live != len(nodes) - len(free) - 1:
            raise InputError("damaged: the nodes of its searches do not add up")

    @kernel
    def rehash(self) -> None:
        for index in range(1, self.count):
            if self.nodes[index].owner:
                self.link(index)

    @kernel
    def link(self, index: int) -> None:
        node = self.nodes[index]
        bucket = _bucket(node.owner, node.x, node.y, node.z)
        self.chained[index], self.first[bucket] = self.first[bucket], index

    @kernel
    def look_up(self, owner: int, cell: Cell) -> int:
        """The owner's node for a cell, or 0."""
        index = self.first[_bucket(owner, cell.x, cell.y, cell.z)]
        while index:
            node = self.nodes[index]
            if node.owner == owner and node.x == cell.x and node.y == cell.y and node.z == cell.z:
                break
            index = self.chained[index]
        return index

    @kernel
    def allot(self, owner: int, search: Replanning, cell: Cell) -> int:
        """A new node. There must be room for it."""
        index = self.free if self.free else self.count
        node = self.nodes[index]
        self.free, self.count = node.older if self.free else 0, max(self.count, index + 1)
        node.owner, node.x, node.y, node.z = owner, cell.x, cell.y, cell.z
        node.cost, node.offer, node.toward, node.key, node.queued = FAR, FAR, 0, 0, False
        node.child = node.sibling = node.before = 0
        node.older, search.newest = search.newest, index
        search.nodes += 1
        self.live += 1
        self.link(index)
        return index

    @kernel
    def reclaim(self, index: int) -> None:
        node = self.nodes[index]
        bucket = _bucket(node.owner, node.x, node.y, node.z)
        if self.first[bucket] == index:
            self.first[bucket] = self.chained[index]
        else:
            before = self.first[bucket]
            while self.chained[before] != index:
                before = self.chained[before]
            self.chained[before] = self.chained[index]
        node.owner, node.older, self.free = NOBODY, self.free, index
        self.live -= 1
        if self.live == 0:
            self.count, self.free, self.swept = 1, 0, 0

    @kernel
    def release_nodes(self, search: Replanning) -> None:
        """Take back all the nodes of a search."""
        while search.newest:
            index = search.newest
            search.newest = self.nodes[index].older
            self.reclaim(index)
        search.top = search.nodes = 0

    @kernel
    def enqueue(self, search: Replanning, index: int, key: int) -> None:
        node = self.nodes[index]
        node.key, node.queued = key, True
        search.top = self.meld(search.top, index)

    @kernel
    def dequeue(self, search: Replanning, index: int) -> None:
        node = self.nodes[index]
        if index == search.top:
            search.top = 0
        else:
            before = self.nodes[node.before]
            if before.child == index:
                before.child = node.sibling
            else:
                before.sibling = node.sibling
            if node.sibling:
                self.nodes[node.sibling].before = node.before
        search.top = self.meld(search.top, self.pair_up(node.child))
        node.child = node.sibling = node.before = 0
        node.queued = False

    @kernel
    def meld(self, one: int, other: int) -> int:
        """Join two heaps, and return the top."""
        if one == 0 or other == 0:
            return one + other
        if self.nodes[other].key < self.nodes[one].key:
            one, other = other, one
        top, under = self.nodes[one], self.nodes[other]
        if top.child:
            self.nodes[top.child].before = other
        under.sibling, under.before, top.child = top.child, one, other
        return one

    @kernel
    def pair_up(self, first: int) -> int:
        """Make one heap of a row of siblings: two by two along the row, and then one by one back."""
        pairs = top = 0
        while first:
            second = self.nodes[first].sibling
            rest = self.nodes[second].sibling if second else 0
            pair = self.meld(first, second)
            self.nodes[pair].sibling, pairs, first = pairs, pair, rest
        while pairs:
            pair, pairs = pairs, self.nodes[pairs].sibling
            self.nodes[pair].sibling = 0
            top = self.meld(top, pair)
        return top


@kernel
def _bucket(owner: int, x: int, y: int, z: int) -> int:
    """The cells of a column are neighbours in the table, as they are looked up together."""
    return (y + 29 * z + 3457 * x + 104_729 * owner) & (_BUCKETS - 1)

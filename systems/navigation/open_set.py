"""The nodes of one search, and the queue of those still worth visiting."""

import math

import numpy as np

from ...components import Move
from ...ecs import Array, Column, Float32, Int32, Struct, kernel, layout_of, record
from ...ecs.declarations.records import untouched

MAX_NODES = 2**18
NO_NODE = 2**31 - 1
SAME_PLACE = 1e-4
_BUCKETS = 2**16
WIDEST_LOOK = 64  # blocks each way; beyond that, the buckets come round again


@record
class Node:
    """A place for the feet."""

    x: float = 0.0
    y: float = 0.0
    z: float = 0.0
    cost: float = 0.0  # from the start
    dived: Float32 = 0.0  # the blocks' worth of breath that it has used
    parent: Int32 = NO_NODE
    untried: Int32 = 0  # a bit for each direction
    bucket: Int32 = 0
    chained: Int32 = NO_NODE  # the next node in its bucket
    move: Move = Move.WALK  # the rest is as in `Waypoint`
    tight: bool = False
    held: bool = False
    door: bool = False
    in_hazard: bool = False  # it was reached through a forbidden place
    visited: bool = False


class OpenSet(Struct):
    """Nodes are found by a hash of their column, and queued in a binary heap."""

    nodes: Column[Node]
    count: int
    first: Array[np.int32]
    scores: Array[np.float64]
    queued: Array[np.int32]
    waiting: int
    layered: bool  # by their height too, since a flier has many in each column

    def __init__(self) -> None:
        self.nodes = layout_of(Node).zeros(MAX_NODES)
        self.first = np.zeros(_BUCKETS, np.int32)
        self.scores, self.queued = untouched(4 * MAX_NODES, np.float64), untouched(4 * MAX_NODES, np.int32)

    @kernel
    def bucket_of(self, x: float, y: float, z: float) -> int:
        """Near columns get near buckets, so that a short search stays in the processor's cache."""
        column = (math.floor(2 * x + 0.3) & 255) << 8 | math.floor(2 * z + 0.3) & 255
        return (column + 0x4F1B * math.floor(y + 0.25)) % _BUCKETS if self.layered else column

    @kernel
    def head(self, bucket: int) -> int:
        # The table is never cleared: an entry counts only if a node of this search agrees with it.
        index = self.first[bucket]
        return index if index < self.count and self.nodes[index].bucket == bucket else NO_NODE

    @kernel
    def find(self, x: float, z: float, low: float, high: float) -> int:
        """A node in a column and between two heights, or NO_NODE."""
        index = self.head(self.bucket_of(x, (low + high) / 2, z))
        while index != NO_NODE:
            node = self.nodes[index]
            if abs(node.x - x) + abs(node.z - z) < SAME_PLACE and low < node.y < high:
                break
            index = node.chained
        return index

    @kernel
    def add(self, x: float, y: float, z: float) -> int:
        bucket, index = self.bucket_of(x, y, z), self.count
        chained, node = self.head(bucket), self.nodes[index]
        node.x, node.y, node.z, node.cost, node.visited = x, y, z, math.inf, False
        node.bucket, node.chained = bucket, chained
        self.first[bucket] = index
        self.count += 1
        return index

    @kernel
    def push(self, node: int, score: float) -> None:
        scores, queued, place = self.scores, self.queued, self.waiting
        if place == len(scores):
            return
        self.waiting += 1
        while place > 0 and score <= scores[(place - 1) >> 1]:
            scores[place], queued[place] = scores[(place - 1) >> 1], queued[(place - 1) >> 1]
            place = (place - 1) >> 1
        scores[place], queued[place] = score, node

    @kernel
    def pop(self) -> int:
        """Take the node with the lowest score."""
        scores, queued, last = self.scores, self.queued, self.waiting - 1
        self.waiting = last
        node, place = queued[0], 0
        while 2 * place + 1 < last:
            child = 2 * place + 1
            child += (child + 1 < last) & (scores[child + 1] < scores[child])
            if scores[last] <= scores[child]:
                break
            scores[place], queued[place] = scores[child], queued[child]
            place = child
        scores[place], queued[place] = scores[last], queued[last]
        return node

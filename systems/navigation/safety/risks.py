"""What a move risks beyond its blocks: running out of breath, and coming near a danger."""

import numpy as np

from ....ecs import Array, Array2, Struct, cold_kernel, kernel
from ....terrain import WATER, Terrain, Vec, distance, is_clear
from ..nav_profile import FORBIDDEN, NavProfile
from ..open_set import Node

MAX_DANGERS = 6
TOO_NEAR, WIDE_BERTH = 3.0, 6.0  # blocks
LOWEST_NOSE = 0.61  # above its feet. A small mob swims high enough to breathe
RECOVERY = 2.0  # blocks of dive that it gets back for each block in the air


class Dangers(Struct):
    """The entities that one search keeps away from."""

    count: int
    ids: Array[np.int64]
    places: Array2[np.float64]
    berths: Array[np.float64]  # how near to each it may go
    roused: Array[np.bool_]  # whether each is known to be after it or its kind
    deterrent: int  # the id of one that has barred the way, or 0

    def __init__(self) -> None:
        self.ids, self.places = np.zeros(MAX_DANGERS, np.int64), np.zeros((MAX_DANGERS, 3))
        self.berths, self.roused = np.zeros(MAX_DANGERS), np.zeros(MAX_DANGERS, np.bool_)

    @kernel
    def place(self, index: int) -> Vec:
        return Vec(self.places[index, 0], self.places[index, 1], self.places[index, 2])


@kernel
def dived_at(profile: NavProfile, terrain: Terrain, before: Node, end: Vec, step: float) -> float:
    """How much of its longest dive it has used up by the end of a move, in blocks."""
    nose = Vec(end.x, end.y + max(profile.eye_height, LOWEST_NOSE), end.z)
    block = terrain.block_around(nose)
    return before.dived + step if block.fluid == WATER and not block.bubbles else max(before.dived - RECOVERY * step, 0)


@cold_kernel
def danger_penalty(dangers: Dangers, terrain: Terrain, start: Vec, end: Vec) -> float:
    """What a move toward any danger costs, or FORBIDDEN if it ends close to one with no wall between."""
    penalty = 0.0
    for index in range(dangers.count):
        place = dangers.place(index)
        gap = distance(end, place)
        if gap < min(max(WIDE_BERTH, dangers.berths[index]), distance(start, place)):
            if is_clear(terrain, Vec(end.x, end.y + 1, end.z), Vec(place.x, place.y + 1.6, place.z)):
                if gap < dangers.berths[index]:
                    dangers.deterrent = dangers.ids[index]
                    return FORBIDDEN
                penalty = max(penalty, WIDE_BERTH - gap)
    return penalty

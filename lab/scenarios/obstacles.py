"""Events that lay out blocks at random. One seed gives the same layout in every rotation."""

import itertools
import math
import random
from collections.abc import Iterator
from typing import Annotated

from pydantic import Field

from ...schema.toml import Problems, Schema
from ...terrain.generation.plan import Triple
from .events import Event, FillEvent
from .scenario_world import ScenarioScope, ScenarioWorld

MAX_CELLS = 65_536


class Area(Schema):
    start: Triple = Field(alias="from")
    end: Triple = Field(alias="to")

    @property
    def sides(self) -> list[range]:
        return [range(min(ends), max(ends) + 1) for ends in zip(self.start, self.end, strict=True)]

    def __contains__(self, cell: tuple[int, ...]) -> bool:
        return all(number in side for number, side in zip(cell, self.sides, strict=True))


class LayoutEvent(Event, Area):
    def check(self, scope: ScenarioScope, problems: Problems, key: str) -> None:
        if math.prod(map(len, self.sides)) > MAX_CELLS:
            problems.add(key, f"its box can have {MAX_CELLS:,} cells")
        for block in self.palette():
            _fill(self.start, self.end, block).check(scope, problems, key)

    def happen(self, stage: ScenarioWorld) -> None:
        dice = random.Random(f"{stage.sim.seed} {stage.sim.tick} {self.start} {self.end} {self.palette()}")
        for fill in self.fills(dice):
            fill.happen(stage)

    def palette(self) -> list[str]:
        raise NotImplementedError

    def fills(self, dice: random.Random) -> Iterator[FillEvent]:
        raise NotImplementedError


class Scatter(LayoutEvent):
    """Gives a share of the cells in a box one of some blocks."""

    blocks: Annotated[list[str], Field(min_length=1, max_length=256)]
    share: Annotated[float, Field(ge=0, le=1)] = 0.25
    spare: Annotated[list[Area], Field(max_length=256)] = []

    def palette(self) -> list[str]:
        return self.blocks

    def fills(self, dice: random.Random) -> Iterator[FillEvent]:
        for cell in itertools.product(*self.sides):
            if dice.random() < self.share and not any(cell in area for area in self.spare):
                yield _fill([*cell], [*cell], self.blocks[int(dice.random() * len(self.blocks))])


class Maze(LayoutEvent):
    """Walls a box so that there is just one way between any two rooms: the columns an even way from its low corner."""

    block: str

    def palette(self) -> list[str]:
        return [self.block]

    def fills(self, dice: random.Random) -> Iterator[FillEvent]:
        across, up, along = self.sides
        trail = [(across[0], along[0])]
        opened = set(trail)
        while trail:
            x, z = trail[-1]
            rooms = [(x + 2, z), (x - 2, z), (x, z + 2), (x, z - 2)]
            if rooms := [room for room in rooms if room[0] in across and room[1] in along and room not in opened]:
                trail.append(rooms[int(dice.random() * len(rooms))])
                opened |= {trail[-1], ((x + trail[-1][0]) // 2, (z + trail[-1][1]) // 2)}
            else:
                trail.pop()
        for x, z in itertools.product(across, along):
            if (x, z) not in opened:
                yield _fill([x, up[0], z], [x, up[-1], z], self.block)


def _fill(start: list[int], end: list[int], block: str) -> FillEvent:
    return FillEvent.model_validate({"do": "fill", "from": start, "to": end, "block": block})

from collections import Counter

import pytest

from mobkit.components import ItemStack


@pytest.fixture
def items():
    """Counts the items that lie in a world, by name."""

    def count(sim):
        totals = Counter()
        for entity in sim.world.ids(ItemStack):
            stack = sim.world.get(entity, ItemStack)
            totals[str(stack.item)] += stack.count
        return dict(totals)

    return count


@pytest.fixture
def name():
    return lambda sim, cell: sim.terrain.block(cell).partition("[")[0]

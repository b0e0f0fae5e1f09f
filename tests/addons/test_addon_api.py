"""What the add-ons are built on, as a user's plugin would use it."""

import pytest

from mobkit import (
    BlockState,
    Body,
    Column,
    InputError,
    Phase,
    Planner,
    Requests,
    Simulation,
    Vec,
    World,
    check_range,
    component,
    kernel,
    save_check,
    system,
)
from mobkit.components import ReplacementLost


@component
class Trowel:
    block: BlockState = 0
    uses: int = 0


@save_check(Trowel)
def check_trowels(world: World, trowels: Column[Trowel]):
    check_range(trowels["uses"], 0, 9, "Trowel.uses")


@kernel
def stride_east(mob: Planner, measured: bool) -> tuple[float, float, float]:
    if measured:
        mob.begin_planning()
    move = mob.try_stride(mob.feet, mob.position.x + 1, mob.position.z)
    return move.y, move.penalty, mob.penalty_at(Vec(mob.position.x + 1, move.y, mob.position.z))


def test_a_planner_tests_strides_by_the_rules_of_navigation(meadow):
    def ahead(block):
        meadow.set_block((1, 0, 0), block)
        return stride_east(meadow.world.view(Planner, walker), True)

    walker, other = meadow.spawn("walker", at=(0.5, 0, 0.5)), meadow.spawn("walker", at=(9.5, 0, 0.5))
    assert ahead("air") == (0, 0, 0)
    assert ahead("stone_slab") == (0.5, 0, 0)
    assert ahead("stone") == (1, 0, 0)
    assert ahead("magma_block") == (1, -1, -1)
    assert ahead("oak_fence")[1] < 0
    with pytest.raises(ValueError, match="begin_planning"):
        stride_east(meadow.world.view(Planner, other), False)


def test_the_journal_holds_the_latest_128_edits(meadow):
    terrain = meadow.terrain
    for turn in range(200):
        meadow.set_block((turn % 20, 0, turn // 20), "stone")
    assert terrain.revision - terrain.oldest_edit() == 127
    assert terrain.edit_of(terrain.oldest_edit()) == ((12, 0, 3), (13, 1, 4))


@pytest.mark.parametrize("is_heard", [True, False])
def test_a_replacement_that_comes_second_is_reported_in_its_tick_or_else_dropped(meadow, is_heard):
    mobs, losses = [meadow.spawn("walker", at=(x, 0, 5)) for x in (2, 4)], []

    @system(Phase.LIFE, after="swap_blocks")
    def hear(requests: Requests[ReplacementLost], world: World):
        losses.extend((lost.entity, lost.x, lost.y, lost.z) for lost in requests)

    if is_heard:
        meadow.add_system(hear)
    for mob, block in zip(mobs, ("stone", "dirt"), strict=True):
        meadow.world.view(Body, mob).replace_block(Vec(0.5, 0, 7.5), meadow.terrain.palette.number(block))
    meadow.step()
    assert meadow.terrain.block((0, 0, 7)) == "stone"
    assert losses == [(mobs[1], 0, 0, 7)] * is_heard
    meadow.step()
    assert len(meadow.world.queue(ReplacementLost).waiting) == 0


def test_a_plugin_checks_its_own_components_and_has_its_blocks_checked(meadow, tmp_path):
    def reload(**fields):
        meadow.world.add(walker, Trowel(**fields))
        meadow.save(tmp_path / "trowel.mobkit")
        return Simulation.load(tmp_path / "trowel.mobkit")

    walker = meadow.spawn("walker", at=(0.5, 0, 0.5))
    loaded = reload(block=meadow.terrain.palette.number("gold_block"), uses=9)
    assert loaded.terrain.palette.names[loaded.world.get(walker, Trowel).block] == "gold_block"
    with pytest.raises(InputError, match=r"Trowel\.uses cannot be 10"):
        reload(uses=10)
    with pytest.raises(InputError, match=r"Trowel\.block cannot be 60000"):
        reload(block=60_000)

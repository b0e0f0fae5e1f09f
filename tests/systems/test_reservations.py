"""A contested thing has one winner, and a reservation keeps others away for as long as it is wanted."""

from collections import Counter

import numpy as np
import pytest

from mobkit import (
    Blocks,
    BlockState,
    Body,
    Claimant,
    Column,
    Hand,
    InputError,
    Items,
    Mob,
    NewCellMemory,
    Phase,
    Rows,
    Simulation,
    SiteKind,
    Task,
    Vec,
    World,
    behaviour,
    symbol,
    symbol_name,
    system,
)
from mobkit.components import Equipment, Health, Inventory, ItemStack, PickedUp
from mobkit.ecs import runner
from mobkit.systems.reservations import Reservations

LOG = Vec(0.5, 0, 0.5)
STICK = symbol("stick")


def view(sim, entity):
    """An entity as a behaviour in plain Python sees it."""
    return Mob(sim.world.view(Mob, entity).context.plain, sim.world.row(entity))


def idlers(sim, *places, **keys):
    return [sim.spawn("walker", at=(x + 0.5, 0, z + 0.5), **keys) for x, z in places]


def drop(sim, item, count, at=(0.5, 0, 0.5)):
    return sim.spawn("item", at=at, item=item, components={"ItemStack": {"count": count, "delay": 0}})


def items_in(sim):
    """All that lies on the ground, or is held by the living."""
    world, found = sim.world, Counter()
    for stack in world.column(ItemStack)[world.rows(ItemStack)]:
        found[symbol_name(stack["item"])] += int(stack["count"])
    for row in world.rows(Equipment):
        if world.column(Health)["points"][row] > 0:
            found.update(symbol_name(item) for item in world.column(Equipment)[row].tolist() if item)
            for item, count in world.column(Inventory)["slots"][row].tolist():
                found[symbol_name(item)] += count
    return +found


def contest(sim, mobs, ask, ticks=6):
    """Each mob asks in each tick until it has its answer. Returns the answers."""
    answers = {}

    @system(Phase.SELECT)
    def ask_all(world: World) -> None:
        for mob in mobs:
            if mob not in answers and not (answer := ask(view(sim, mob))).pending:
                answers[mob] = answer

    sim.add_system(ask_all)
    sim.step(ticks)
    sim.remove_system(ask_all)
    return [answers[mob] for mob in mobs]


def test_the_nearest_of_those_who_ask_gets_the_block_and_is_told_what_it_was(meadow):
    meadow.set_block((0, 0, 0), "stone")
    answers = contest(meadow, idlers(meadow, (3, 0), (0, 2), (-3, 0), (0, -4)), lambda mob: mob.take_block(LOG))
    assert [bool(answer) for answer in answers] == [False, True, False, False]
    assert answers[1] == (True, False, symbol("stone"), symbol("cobblestone"), 1)
    assert answers[0] == (False, False, 0, 0, 0)
    assert meadow.terrain.block((0, 0, 0)) == "air" and items_in(meadow) == {}


def test_both_halves_of_a_door_are_one_thing(meadow):
    meadow.set_block((0, 0, 0), "oak_door[half=lower]")
    meadow.set_block((0, 1, 0), "oak_door[half=upper]")
    mobs = idlers(meadow, (2, 0), (-2, 0))
    answers = contest(meadow, mobs, lambda mob: mob.take_block((0.5, mob.id == mobs[0], 0.5)))
    assert sum(answer.count for answer in answers) == 1
    assert "oak_door" not in meadow.terrain.count_blocks()


def test_one_mob_that_asks_twice_in_a_tick_wins_once(meadow):
    meadow.set_block((0, 0, 0), "stone")
    wins = []

    def twice(mob):
        wins.extend([mob.take_block(LOG), mob.take_block(LOG)])
        return wins[-1]

    contest(meadow, idlers(meadow, (2, 0)), twice)
    assert sum(answer.count for answer in wins) == 1


@pytest.mark.parametrize("block", ["bricks", "torch", "snow"])
def test_one_of_those_who_build_in_a_cell_does(meadow, block):
    state = meadow.terrain.palette.number(block)
    answers = contest(meadow, idlers(meadow, (2, 0), (-2, 0), (0, 2)), lambda mob: mob.place_block(LOG, state))
    assert [answer.block for answer in answers] == [symbol(block), 0, 0]
    assert meadow.terrain.count_blocks()[block] == 1


def test_nothing_is_built_in_a_body_or_taken_outside_the_terrain(meadow):
    stone, mobs = meadow.terrain.palette.number("stone"), idlers(meadow, (0, 0), (2, 0))
    assert not any(contest(meadow, mobs, lambda mob: mob.place_block(LOG, stone)))
    assert not any(contest(meadow, mobs, lambda mob: mob.take_block((1e6, -1, 0))))
    assert sum(map(bool, contest(meadow, mobs, lambda mob: mob.place_block(LOG, stone, True)))) == 1


def test_takers_share_a_stack_until_it_is_gone(meadow):
    stack, news = drop(meadow, "apple", 7), meadow.heard(PickedUp)
    mobs = idlers(meadow, (2, 0), (0, 3), (-4, 0), (0, -5))
    answers = contest(meadow, mobs, lambda mob: mob.take_item(mob.find(stack), count=3))
    assert [answer.count for answer in answers] == [3, 3, 1, 0]
    assert news == [PickedUp(mob, "apple", count) for mob, count in zip(mobs, (3, 3, 1), strict=False)]
    assert stack not in meadow.world


def test_a_stack_that_is_won_is_not_also_picked_up(meadow):
    stack, mobs = drop(meadow, "apple", 1), idlers(meadow, (3, 0))
    view(meadow, mobs[0]).reserve_entity(view(meadow, stack), 5)
    meadow.step()
    meadow.spawn("player", at=LOG)
    assert contest(meadow, mobs, lambda mob: mob.take_item(mob.find(stack)))[0].won
    assert items_in(meadow) == {}


def test_a_block_that_is_won_is_not_also_blown_up(meadow):
    meadow.set_block((0, 0, 0), "oak_log")
    mobs = idlers(meadow, (20, 0))
    meadow.spawn("tnt", at=(1.5, 0, 0.5), components={"Explosive": {"fuse": 2}})
    assert contest(meadow, mobs, lambda mob: mob.take_block(LOG))[0].won
    assert items_in(meadow)["oak_log"] == 0 < items_in(meadow)["dirt"]


def test_an_item_is_taken_from_the_hand_that_is_named_and_never_from_the_dead(meadow):
    [holder] = idlers(meadow, (0, 0), equipment={"main_hand": "apple", "off_hand": "apple"})
    thieves = idlers(meadow, (2, 0), (3, 0))
    answers = contest(meadow, thieves, lambda mob: mob.take_item(mob.find(holder), hand=Hand.OFF))
    assert [answer.count for answer in answers] == [1, 0]
    assert meadow.holds(holder, "equipment.main_hand == 'apple' and equipment.off_hand == ''")
    meadow.hurt(holder, 99)
    assert not any(contest(meadow, thieves, lambda mob: mob.take_item(mob.find(holder))))


def test_what_a_mob_is_given_and_cannot_hold_falls_to_the_ground(meadow):
    mob, gone = idlers(meadow, (0, 0), (9, 9))
    view(meadow, mob).give_item("apple", 5, Hand.OFF)
    view(meadow, gone).give_item("bone", 2)
    meadow.remove(gone)
    meadow.step()
    assert meadow.holds(mob, "equipment.main_hand == 'apple' and equipment.off_hand == 'apple'")
    assert items_in(meadow) == {"apple": 5, "bone": 2}


@pytest.mark.parametrize(
    "ask",
    [
        lambda mob: mob.take_item(mob, count=0),
        lambda mob: mob.take_item(mob, "apple"),
        lambda mob: mob.give_item("apple", -1),
        lambda mob: mob.take_block(LOG, "stone"),
        lambda mob: mob.place_block(LOG, "stone"),
    ],
)
def test_a_bad_argument_is_an_error(meadow, ask):
    with pytest.raises(ValueError, match=r"must be from|from a parameter"):
        ask(view(meadow, *idlers(meadow, (2, 0))))


@pytest.mark.parametrize("phase", Phase)
def test_a_system_gets_its_answer_in_any_phase_however_seldom_it_runs(meadow, phase):
    meadow.set_block((0, 0, 0), "stone")
    idlers(meadow, (2, 0), (3, 0), (4, 0))
    wins = []

    @system(phase, every=25)
    def quarry(rows: Rows, bodies: Column[Body], world: World) -> None:
        wins.extend(bodies[row].take_block(LOG).count for row in rows)

    meadow.add_system(quarry)
    meadow.step(80)
    assert wins == [0, 0, 0, 1] + [0] * 8


# Reservations


@behaviour(flags=["move"], compiled=False)
class Covet:
    """Keeps a block reserved."""

    def tick(self, mob: Mob, task: Task) -> bool:
        return mob.reserve_block(LOG)


COVETER = """
[mobs.coveter]
goals = [
    { do = "wait", ticks = 99, flags = ["move"], when = "health.points < 20", priority = 1 },
    { do = "covet", priority = 2, until = "health.points > 20", when = "health.points <= 20" },
]
"""


@pytest.mark.parametrize(
    "end",
    [
        lambda sim, mob: sim.hurt(mob, 99),
        lambda sim, mob: sim.remove(mob),
        lambda sim, mob: sim.hurt(mob, 1),
        lambda sim, mob: sim.set(mob, "Health", points=30, maximum=30),
    ],
    ids=["dies", "is removed", "is interrupted", "gives up"],
)
def test_a_reservation_lapses(scene, end):
    sim = scene(COVETER)
    mob, [other] = sim.spawn("coveter", at=(5, 0, 5)), idlers(sim, (2, 0))
    sim.step(30)
    assert view(sim, other).is_block_reserved(LOG) and not view(sim, mob).is_block_reserved(LOG)
    assert not view(sim, other).reserve_block(LOG)
    end(sim, mob)
    sim.step(3)
    assert not view(sim, other).is_block_reserved(LOG)


def test_a_long_reservation_is_saved_and_ends_on_time_or_with_its_owner(meadow, tmp_path):
    first, second, third, other = idlers(meadow, (2, 0), (4, 0), (6, 0), (8, 0))
    places = [Vec(0.5, y, 0.5) for y in range(3)]
    for mob, place in zip((first, second, third), places, strict=True):
        assert view(meadow, mob).reserve_block(place, 20)
    meadow.step()
    meadow.save(tmp_path / "held.mobkit")
    sim = Simulation.load(tmp_path / "held.mobkit")

    def reserved():
        return [view(sim, other).is_block_reserved(place) for place in places]

    assert reserved() == [True, True, True]
    sim.remove(first)
    sim.hurt(second, 99)
    sim.step(3)
    assert reserved() == [False, False, True]
    sim.step(16)
    assert reserved() == [False, False, True]
    sim.step()
    assert reserved() == [False, False, False]


def test_reservations_that_are_out_of_order_are_damage(meadow):
    table = meadow.world.resource(Reservations)
    table.held = np.zeros(2, table.held.dtype)
    with pytest.raises(InputError, match="damaged"):
        table.check(meadow.world)


def test_one_that_is_there_can_take_what_another_has_reserved_from_afar(scene):
    sim = scene(COVETER)
    sim.set_block((0, 0, 0), "stone")
    sim.spawn("coveter", at=(15, 0, 15))
    sim.step(5)
    assert contest(sim, idlers(sim, (2, 0)), lambda mob: mob.take_block(LOG))[0].won


def test_others_choose_something_else(meadow):
    near, far = drop(meadow, "apple", 1), drop(meadow, "apple", 1, (-3.5, 0, 0.5))
    first, second = idlers(meadow, (2, 0), (3, 0))
    meadow.step()
    task = np.zeros(1, Task.__layout__.dtype)[0]
    assert view(meadow, second).choose_item(task) and task.subject == near
    view(meadow, first).reserve_entity(view(meadow, near))
    meadow.step()
    assert view(meadow, second).choose_item(task) and task.subject == far
    assert view(meadow, first).choose_item(task) and task.subject == near


def test_mobs_that_contest_nothing_ask_for_nothing(meadow):
    meadow.spawn_many("cow", 10)
    meadow.step(50)
    assert meadow.snapshot().arrays["resource/Reservations/held"].size == 0


# Sites

claimed = []


@behaviour(compiled=False, cooldown=1000)
class Settle:
    """Claims the nearest free bed."""

    site: SiteKind = "home"
    memory: NewCellMemory = "home"

    def can_start(self, mob: Claimant, task: Task) -> bool:
        return mob.choose_site(task, self.site)

    def tick(self, mob: Claimant, task: Task) -> bool:
        answer = mob.claim_site(mob.place_of(task), self.site, self.memory)
        if not answer.pending:
            claimed.append((mob.id, answer.block))
        return answer.pending


def test_one_of_those_who_claim_a_bed_is_told_that_it_won(scene):
    sim = scene('mobs.settler.goals = [{ do = "settle" }]')
    sim.set_block((0, 0, 0), "red_bed[part=head]")
    mobs = [sim.spawn("settler", at=(x, 0, 4)) for x in range(5)]
    sim.step(10)
    assert sorted(claimed) == [(mob, symbol("red_bed") * sim.holds(mob, "home")) for mob in mobs]
    assert sum(sim.holds(mob, "home") for mob in mobs) == 1


# Conservation


@behaviour(flags=["look"])
class Scramble:
    """Grabs at logs, wherever they are, and builds new ones. It gets a stick for each that it builds."""

    logs: Blocks = ["oak_log"]
    log: BlockState = "oak_log"
    loot: Items = ["oak_log"]
    crowd: int = 60

    def start(self, mob: Mob, task: Task) -> None:
        task.count, task.timer = mob.between(0, 4), mob.between(1, self.crowd)
        if not (task.count == 2 and mob.choose_item(task, self.loot, 12.0)):
            task.count += task.count == 2
            mob.choose_place(task, Vec(mob.between(0, 2), 3, mob.between(0, 2)))

    def tick(self, mob: Mob, task: Task) -> bool:
        if task.count == 1:
            built = mob.place_block(mob.place_of(task), self.log)
            if built:
                mob.give_item(STICK)
            return built.pending
        if task.count == 0:
            if task.ticks < task.timer % 4:
                return mob.reserve_block(mob.place_of(task))
            got = mob.take_block(mob.place_of(task), self.logs)
        else:
            got = mob.take_item(mob.find(task.subject if task.count == 2 else task.timer), self.loot, 2)
        if not got:
            return got.pending
        mob.give_item(got.item, got.count)
        return False


@behaviour(flags=["look"], compiled=False)
class PlainScramble(Scramble):
    pass


CROWD = """
fill = [{{ from = [0, 3, 0], to = [2, 3, 2], block = "oak_log" }}]
spawn = [
    {{ mob = "grabber", count = {0}, from = [-4, 0, -4], to = [4, 0, 4] }},
    {{ mob = "hoarder", count = {0}, from = [-4, 0, -4], to = [4, 0, 4] }},
]
[mobs.grabber]
goals = [
    {{ do = "wait", ticks = 1, flags = ["look"], cooldown = [2, 20], priority = 1 }},
    {{ do = "{1}", crowd = {2}, priority = 2 }},
]
[mobs.hoarder]
extends = "grabber"
components.Inventory = {{}}
picks_up = ["oak_log"]
"""


def run_crowd(sim, ticks, seed):
    for _ in range(ticks):
        sim.step()
        if sim.tick % 15 == 0 and (victim := (seed + sim.tick * 7) % 12 + 1) in sim.world:
            sim.hurt(victim, 99)
            sim.step()
        items = items_in(sim)
        assert sim.terrain.count_blocks().get("oak_log", 0) + items["oak_log"] == 9 + items["stick"], sim.tick
    return items["stick"]


@pytest.mark.parametrize("seed", range(3))
def test_a_crowd_conserves_blocks_and_items_on_any_threads_and_across_a_save(scene, seed, monkeypatch, tmp_path):
    monkeypatch.setattr(runner, "ROWS_PER_THREAD", 2)
    one, two = (scene(CROWD.format(30, "scramble", 60), seed=seed, threads=threads) for threads in (1, 2))
    assert run_crowd(one, 120, seed) > 50
    run_crowd(two, 61 + seed, seed)
    assert len(two.world.resource(Reservations).held)
    two.save(tmp_path / "crowd.mobkit")
    loaded = Simulation.load(tmp_path / "crowd.mobkit", threads=2)
    run_crowd(loaded, 59 - seed, seed)
    assert loaded.state_hash() == one.state_hash()


def test_plain_python_gets_the_same_answers(scene):
    compiled, plain = (scene(CROWD.format(6, name, 12)) for name in ("scramble", "plain_scramble"))
    assert run_crowd(compiled, 60, 0) == run_crowd(plain, 60, 0) > 5
    assert compiled.world.column(Inventory).tobytes() == plain.world.column(Inventory).tobytes()

import numpy as np
import pytest

from mobkit.ecs import (
    Array,
    Column,
    Entity,
    Events,
    InputError,
    Phase,
    Requests,
    Resource,
    Rows,
    Schedule,
    World,
    component,
    event,
    request,
    system,
)
from mobkit.ecs.snapshot import capture


@component
class Die:
    face: float = 0.0
    second: float = 0.0


@event
class Six:
    entity: int = 0
    worth: float = 6.0


@request
class Payment:
    entity: int = 0


class Ledger(Resource):
    paid: int
    heard: int
    order: Array[np.int64]

    def __init__(self):
        self.order = np.zeros(1)


class Gambler(Entity):
    die: Die


@system(Phase.SELECT, threads=True)
def roll(rows: Rows, gamblers: Column[Gambler]) -> None:
    for row in rows:
        gambler = gamblers[row]
        gambler.die.face = gambler.random()
        gambler.die.second = gambler.random()
        if gambler.die.face > 5 / 6:
            gambler.emit(Six).entity = gambler.id
            gambler.emit(Payment).entity = gambler.id
        elif gambler.die.face < 0.01:
            gambler.remove()


@system(Phase.INPUT)
def pay(payments: Requests[Payment], sixes: Events[Six], ledger: Ledger) -> None:
    for payment in payments:
        ledger.paid += 1
        ledger.order[0] = (ledger.order[0] * 31 + payment.entity) % 1_000_003
    ledger.heard += len(sixes)


def casino(seed=1, threads=1, gamblers=5000):
    world = World(seed, threads)
    world.create_many(gamblers, {Die: Die.__layout__.blank})
    schedule = Schedule(world)
    schedule.add(roll)
    schedule.add(pay)
    return world, schedule


def played(world, schedule, ticks=5):
    for _ in range(ticks):
        schedule.tick()
    return capture.take(world).digest()


def recorder(log, name, phase=Phase.LIFE, **options):
    def record(world: World) -> None:
        log.append(name)

    record.__name__ = name
    return system(phase, **options)(record)


def test_systems_run_by_phase_then_before_and_after_then_as_added():
    log, schedule = [], Schedule(World())
    first = recorder(log, "first")
    for added in (
        recorder(log, "draw", Phase.RENDER),
        recorder(log, "late", after="second"),
        first,
        recorder(log, "second", after=first),
        recorder(log, "early", before=first),
        recorder(log, "look", Phase.SENSE),
    ):
        schedule.add(added)
    schedule.tick()
    assert log == ["look", "early", "first", "second", "late", "draw"]
    assert list(schedule.seconds()) == log


def test_a_system_can_skip_ticks():
    log, schedule = [], Schedule(World())
    schedule.add(recorder(log, "rare", every=4))
    for _ in range(9):
        schedule.tick()
    assert len(log) == 3


def test_an_impossible_order_is_refused():
    schedule = Schedule(World())
    schedule.add(recorder([], "egg", after="hen"))
    schedule.add(recorder([], "hen", after="egg"))
    with pytest.raises(InputError, match="wait for each other"):
        schedule.tick()


def test_a_parameter_of_no_known_sort_is_refused():
    @system(Phase.LIFE)
    def puzzled(rows: Rows, die: Die) -> None: ...

    with pytest.raises(TypeError, match="parameter die"):
        Schedule(World()).add(puzzled)


def test_any_number_of_threads_gives_one_state():
    assert len({played(*casino(threads=threads)) for threads in (1, 2, 3)}) == 1
    assert played(*casino(seed=2)) != played(*casino(seed=1))


def test_events_are_heard_once_in_order_and_requests_are_taken_once():
    world, schedule = casino(threads=2)
    heard = []
    world.listen(Six, heard.append)
    schedule.tick()
    winners = [entity for entity in sorted(world.ids()) if world.get(entity, Die).face > 5 / 6]
    assert heard == [Six(entity, 6.0) for entity in winners]
    schedule.remove(roll)
    played(world, schedule)
    assert world.resource(Ledger).paid == world.resource(Ledger).heard == len(winners) > 0


def test_removal_waits_for_the_end_of_the_tick():
    world, schedule = casino()
    counts = []

    def count(world: World) -> None:
        counts.append(len(world))

    schedule.add(system(Phase.LIFE)(count))
    schedule.add(system(Phase.RENDER)(count))
    schedule.tick()
    assert counts[0] == 5000 > counts[1] == len(world)


def test_random_numbers_are_even_and_independent():
    world, schedule = casino(gamblers=50_000)
    schedule.tick()
    dice = world.column(Die)
    assert np.histogram(dice["second"], 10, (0, 1))[0] == pytest.approx([len(dice) / 10] * 10, rel=0.05)
    assert abs(np.corrcoef(dice["face"], dice["second"])[0, 1]) < 0.02
    assert abs(np.corrcoef(dice["face"][1:], dice["face"][:-1])[0, 1]) < 0.02


def test_entities_draw_numbers_of_their_own_before_the_first_tick():
    world, _ = casino()
    gamblers = world.ids(Die)
    assert len({world.view(Gambler, gambler).random() for gambler in gamblers}) == len(gamblers) > 1


def test_drawing_in_one_system_leaves_the_draws_of_another_alone():
    @system(Phase.SENSE)
    def fidget(rows: Rows, gamblers: Column[Gambler]) -> None:
        for row in rows:
            gamblers[row].random()

    (calm, calm_schedule), (restless, restless_schedule) = casino(), casino()
    restless_schedule.add(fidget)
    played(calm, calm_schedule), played(restless, restless_schedule)
    assert (calm.column(Die) == restless.column(Die)).all()


def test_a_restored_world_goes_on_as_the_first_did():
    world, schedule = casino()
    world.add(7, {"notes": 1})
    played(world, schedule)
    saved = capture.take(world)
    newcomer = world.create(Die())
    expected = played(world, schedule)
    world.get(7, dict)["notes"] = 2
    for target, target_schedule in ((world, schedule), casino(seed=9, gamblers=3)):
        capture.restore(target, saved)
        assert capture.take(target).digest() == saved.digest()
        assert target.create(Die()) == newcomer
        assert played(target, target_schedule) == expected

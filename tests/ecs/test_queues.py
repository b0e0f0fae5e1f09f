import pytest

from mobkit.ecs import Column, Entity, Phase, Rows, Schedule, World, component, event, queues, system


@component
class Chatter:
    words: int = 0


@event
class Word:
    entity: int = 0
    number: int = 0


def talk(rows: Rows, entities: Column[Entity], chatter: Column[Chatter]) -> None:
    for row in rows:
        first = entities[row].emit(Word)
        for number in range(1, chatter[row].words):
            word = entities[row].emit(Word)
            word.entity, word.number = entities[row].id, number
        first.entity = entities[row].id  # long after the queue has grown


def talk_in_python(rows: Rows, entities: Column[Entity], chatter: Column[Chatter], world: World) -> None:
    talk(rows, entities, chatter)


def said(function, speakers, words, threads=1):
    world = World(threads=threads)
    world.create_many(speakers, {Chatter: Chatter.__layout__.pack(Chatter(words))})
    schedule = Schedule(world)
    schedule.add(system(Phase.LIFE, threads=True)(function))
    schedule.tick()
    return world.queue(Word).last_tick.tolist()


@pytest.mark.parametrize(
    ("function", "speakers", "words", "threads"),
    [(talk, 1, 300_000, 1), (talk, 3000, 100, 2), (talk_in_python, 2, 900, 1)],
)
def test_a_queue_grows_and_keeps_its_order_and_late_writes(function, speakers, words, threads):
    assert said(function, speakers, words, threads) == [(e + 1, n) for e in range(speakers) for n in range(words)]


@pytest.mark.parametrize("function", [talk, talk_in_python])
def test_a_loop_that_never_ends_is_an_error(function, monkeypatch):
    monkeypatch.setattr(queues, "MAX_QUEUE_BYTES", 2**16)
    with pytest.raises(OverflowError, match="too many Word records"):
        said(function, 1, 2**60)

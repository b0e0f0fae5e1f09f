from dataclasses import dataclass

import numpy as np
import pytest

from mobkit import Phase, World, component, system

HUNT = """
[mobs.brooder]
extends = "zombie"
sensors = ["nearest_players"]
memories = { grudge = "flag" }
goals = [
    { do = "melee", priority = 2 },
    { do = "stroll", priority = 3 },
    { do = "remember", memory = "grudge", ticks = 200, when = "not grudge" },
    { do = "look_around", when = "health < 0.5" },
]

[[spawn]]
mob = "brooder"
name = "100% ##odd\\u0000"
at = [0.5, 0, 0.5]

[[spawn]]
mob = "player"
name = "prey"
at = [-14.5, 0, 0.5]
"""


@component
class Appetite:
    level: float = 0.25
    fussy: bool = True


@dataclass
class Diary:
    entries: list
    mood: str = "calm"


@pytest.fixture
def hunt(desk):
    def begin(**options):
        lawn = desk(HUNT, time="midnight", **options)
        hunter = lawn.sim.entity("100% ##odd\0")
        lawn.sim.step(40)
        lawn.viewer.thread.select(hunter)
        return lawn, hunter

    return begin


def test_the_controls_show_at_first_and_f1_hides_every_panel(desk):
    lawn = desk()
    with_panels = lawn.look()
    gold = (abs(with_panels[60:450, :120] - (255, 204, 64)).max(2) < 30).sum()
    lawn.press("f1")
    assert gold > 200 and lawn.read() == "" and lawn.look()[60:450, :300].mean() > 2 * with_panels[60:450, :300].mean()


def test_the_inspector_gives_a_reason_for_every_goal_and_the_time_left_of_a_memory(hunt):
    lawn, hunter = hunt()
    said = lawn.read()
    for candidate in lawn.sim.explain(hunter).candidates:
        assert f"{candidate.label}\n{candidate.reason}" in said
    assert said.count("100% ##odd? (brooder #") == 1 and "target\nprey (player #" in said
    assert "its condition is false: health < 0.5" in said and "moving" in said and "waypoint" in said
    left = float(said.partition("grudge\nyes  ·  ")[2].partition(" s left")[0])
    lawn.sim.step(20)
    assert 8 <= left < 8.3 and f"{left - 1:.1f} s left" in lawn.read()


def test_a_sensor_says_when_it_will_next_look_and_then_it_does(hunt):
    lawn, hunter = hunt()
    for section in ("targets", "goals", "sensors"):
        lawn.use(section)
    lawn.sim.remove(lawn.sim.entity("prey"))
    wait = int(lawn.read().partition("every 20 ticks, next in ")[2].split()[0])
    lawn.sim.step(wait)
    assert "has written nearest_players" in lawn.read() and "nearest_players" in lawn.sim.explain(hunter).memories
    lawn.sim.step(1)
    assert "has found nothing" in lawn.read()


def test_a_users_own_sensor_and_block_show_like_ours(desk):
    lawn = desk(
        """
        [blocks.moonstone]
        like = "stone"
        [sensors.moon_sense]
        use = "nearest_block"
        parts = [{ blocks = ["moonstone"], memory = "shrine", range = 5 }, { blocks = ["sand"], memory = "beach" }]
        [mobs.pilgrim]
        sensors = ["moon_sense"]
        """
    )
    lawn.press("b")
    lawn.type("moonst")
    lawn.click((2.5, 0, 0.5), "mouse3")
    lawn.viewer.thread.select(lawn.sim.spawn("pilgrim", at=(0.5, 0, 0.5)))
    lawn.sim.step(21)
    lawn.use("sensors")
    assert "shrine\n2, 0, 0" in lawn.read() and "has written shrine" in lawn.read()


def test_users_components_show_with_no_code_and_so_does_each_of_ours(hunt):
    lawn, hunter = hunt()
    lawn.world.add(hunter, Appetite(), Diary(list(range(1000))))
    for section in ("targets", "goals", "memories", "components"):
        lawn.use(section)
    said = lawn.read()
    assert "level\n0.25\nfussy\nyes" in said and "… 1,000 in all\nmood\ncalm" in said
    lawn.viewer.panels.inspector.toggled |= {f"components/{cls.__name__}" for cls in lawn.world.components(hunter)}
    lawn.read()
    folds = {fold.title: fold.items for fold in lawn.viewer.sampler.sample.report.section("components").items}
    assert "name attack_target" in dict(row[:2] for row in folds["Memory"])["slots"] and all(folds["Route"])


def test_utility_scores_are_bars_and_refusals_are_words(desk):
    lawn = desk()
    lawn.sim.spawn("player", at=(14, 0, 14))
    lawn.viewer.thread.select(architect := lawn.sim.spawn("architect", at=(-14, 0, -14)))
    lawn.sim.step(65)
    said, board = lawn.read(), lawn.sim.explain(architect).utility
    rows = {row.label: row for row in lawn.viewer.sampler.sample.report.section("scores").items}
    refused, scored = ([score for score in board.scores if bool(score.refusal) == wanted] for wanted in (True, False))
    assert refused and all(rows[score.action].text in said and rows[score.action].bar is None for score in refused)
    assert rows["attack"].text == "refused: not melee_possible"
    best = max(score.weighed for score in scored)
    assert best > 2 and all(rows[score.action].bar == pytest.approx(score.weighed / best) for score in scored)


def test_what_is_closed_is_not_sampled(hunt):
    lawn, _ = hunt()
    lawn.read()
    assert lawn.viewer.sampler.sample.report.section("components").items is None
    lawn.press("f1")
    sample = lawn.viewer.sampler.sample
    assert (sample.report, sample.lanes, lawn.viewer.thread.profile) == (None, None, None)
    assert sample.canvases.keys() == {"route", "breaks", "the cursors"}


def test_the_profiler_puts_the_dearest_system_first(desk):
    lawn = desk()

    @system(Phase.LIFE)
    def dawdle(world: World) -> None:
        np.sort(np.random.default_rng(0).random(1_000_000))

    lawn.sim.step(2)
    lawn.sim.add_system(dawdle)
    lawn.press("f3")
    assert "Not sampled yet" in lawn.read()
    lawn.run(12)
    assert "system\ndawdle" in lawn.read() and "in the last 11 ticks" in lawn.read()
    assert (abs(lawn.look()[80:210, 300:420] - (92, 158, 255)).max(2) < 8).sum() > 300


def test_panels_grow_with_the_zoom(desk):
    sizes = []
    for zoom in (1, 2):
        lawn = desk(zoom=zoom, size=(640 * zoom, 360 * zoom))
        left, top, right, bottom = lawn.widgets["history"]
        sizes.append(np.array([left, right - left, bottom - top]))
    assert sizes[1] == pytest.approx(2 * sizes[0], rel=0.06)


@pytest.mark.parametrize("size", [(1, 1), (90, 400), (480, 270), (2000, 120)])
def test_every_panel_survives_any_size_of_window(hunt, size):
    lawn, _ = hunt(size=size)
    lawn.press("p")
    for drawer in ("controls", "mobs", "blocks", "items", "overlays", "profiler"):
        lawn.viewer.controls.drawer = drawer
        lawn.run(2)
    assert lawn.look().shape == (size[1], size[0], 3) and not lawn.said


def test_an_error_in_a_system_pauses_the_world_whole_and_shows_the_users_traceback(desk):
    lawn, is_mended = desk(HUNT, time="midnight"), []
    thread, calm = lawn.viewer.thread, lawn.look()

    @system(Phase.LIFE)
    def stumble(world: World) -> None:
        if world.clock.tick == 2 and not is_mended:
            raise ValueError("100% of the sheep are missing")

    lawn.sim.add_system(stumble)
    lawn.sim.step(2)
    whole = lawn.sim.state_hash()
    thread.start()
    lawn.until(lambda: thread.error)
    assert thread.paused and thread.read(lawn.sim.state_hash).result(60) == whole
    said = lawn.read()
    assert 'in stumble\n    raise ValueError("100% of' in said and "schedule.py" not in said
    assert lawn.look()[340:380, 500:1000].mean() < calm[340:380, 500:1000].mean() * 0.9

    is_mended.append(True)
    lawn.use("Try the tick again")
    lawn.until(lambda: thread.frame.tick > 3)
    assert not thread.error


def test_the_inspector_says_what_blocks_a_route(desk):
    lawn = desk('[[fill]]\nfrom = [3, 0, -16]\nto = [3, 0, 15]\nblock = "oak_fence"\n')
    lawn.viewer.thread.select(dummy := lawn.sim.spawn("dummy", at=(0.5, 0, 0.5)))
    assert "blocked" not in lawn.read()
    lawn.sim.walk_to(dummy, (6.5, 0, 0.5))
    lawn.sim.step(2)
    assert "blocked\nan oak_fence at 3, 0, 0 is too high to jump" in lawn.read()

import numpy as np
import pytest

from mobkit.addons.architect.digging.report import report_digging
from mobkit.components import Route
from mobkit.mobs.overlays import colours
from mobkit.mobs.overlays.registry import overlay_keys
from mobkit.render.overlays import bodies

PEN = """
[[fill]]
from = [-3, 0, -3]
to = [3, 1, 3]
block = "stone"

[[fill]]
from = [-2, 0, -2]
to = [2, 1, 2]
block = "air"
"""
POND = '[[fill]]\nfrom = [0, -1, -16]\nto = [1, -1, 15]\nblock = "water"\n'
ABOVE = {"at": (0.5, 22, 8.5), "look_at": (0.5, 0, 0.5), "size": (480, 360), "time": "midnight"}


def canvas_of(lawn, name):
    lawn.viewer.controls.overlays.add(name)
    lawn.viewer.thread.act(lambda: None)
    return lawn.viewer.sample().canvases[name]


def notes_of(lawn, name):
    return [text for text, _ in canvas_of(lawn, name).notes]


def places(lawn, parts, field):
    return np.concatenate(parts)[field] + lawn.sim.terrain.origin


def has_colour(colours, colour):
    return np.isclose(colours[:, :3], colour[:3], atol=1e-3).all(1)


def test_each_overlay_has_a_key_that_draws_it_and_takes_it_away(stage):
    lawn = stage(**ABOVE)
    zombie, _ = lawn.sim.spawn("zombie", at=(-7.5, 0, 0.5)), lawn.sim.spawn("player", at=(8.5, 0, 3.5))
    lawn.viewer.thread.select(zombie)
    lawn.viewer.controls.overlays.clear()
    while not (lawn.sim.explain(zombie).target and lawn.sim.route(zombie).nodes):
        lawn.sim.step(1)
        assert lawn.sim.tick < 200
    assert "".join(overlay_keys()) == "1234567890"
    for key, name in overlay_keys().items():
        if name == "breaks":
            continue  # Zombies break no blocks.
        lawn.press(key)
        lawn.run(30 * (name == "trails"))
        _, columns, _ = lawn.changed_by(lambda key=key: lawn.press(key))
        assert (columns > 0).sum() > 25 and not lawn.viewer.controls.overlays, name


def test_the_route_runs_from_the_feet_through_the_waypoints_and_a_failure_says_why(stage):
    lawn = stage(PEN, **ABOVE)
    lawn.viewer.thread.select(dummy := lawn.sim.spawn("dummy", at=(-6.5, 0, 0.5)))
    lawn.sim.walk_to(dummy, (6.5, 0, 0.5))
    lawn.sim.step(2)
    nodes = lawn.sim.route(dummy).nodes
    ends = places(lawn, canvas_of(lawn, "route").strokes, "end")[: len(nodes)]
    assert len(nodes) > 2 and ends == pytest.approx(np.array(nodes), abs=0.1)
    red, green, blue = lawn.colour_at(nodes[1])
    assert min(green, blue) > red + 50
    lawn.sim.walk_to(dummy, (0.5, 0, 0.5))
    lawn.sim.step(3)
    [label] = canvas_of(lawn, "route").labels
    assert " ".join(label.text.split()).startswith("no route stone at -3, 0, 0 is too high to jump: it is 2 high")


def test_searched_nodes_are_those_of_the_mobs_own_search_with_their_penalties(stage):
    lawn = stage(POND, **ABOVE)
    lawn.viewer.thread.select(dummy := lawn.sim.spawn("dummy", at=(-6.5, 0, 0.5)))
    assert notes_of(lawn, "searched") == ["Not sampled: it has no route just now."]
    lawn.sim.step(2)
    lawn.sim.walk_to(dummy, (6.5, 0, 0.5))
    lawn.sim.step(5)
    canvas = canvas_of(lawn, "searched")
    round_the_goal = lawn.world.get(dummy, Route).searched - len(np.concatenate(canvas.tiles))
    assert "rerun" in canvas.notes[0][0] and canvas.notes[1][0].startswith(f"It also tried {round_the_goal} nodes")
    assert "+8" in {label.text for label in canvas.labels}
    assert all(-2 < label.place[0] + lawn.sim.terrain.x0 < 4 for label in canvas.labels)


def test_the_reach_map_colours_the_pen_and_spreads_when_the_wall_is_broken(stage):
    lawn = stage(PEN, **ABOVE)
    assert notes_of(lawn, "reach") == ["Not sampled: choose a mob."]
    lawn.viewer.thread.select(lawn.sim.spawn("dummy", at=(0.5, 0, 0.5)))
    cells = np.floor(places(lawn, canvas_of(lawn, "reach").tiles, "middle"))
    assert sorted(map(tuple, cells.tolist())) == [(x, 0, z) for x in range(-2, 3) for z in range(-2, 3)]
    lawn.sim.set_block((3, 1, 0), "air")
    assert notes_of(lawn, "reach")[0].startswith(f"All {32 * 32:,} places")


def test_sight_lines_stop_at_the_block_that_hides_someone(stage):
    lawn = stage(PEN, **ABOVE)
    watcher, _, _ = (lawn.sim.spawn("dummy", at=(x, 0, 0.5)) for x in (-6.5, -10.5, 0.5))
    lawn.viewer.thread.select(watcher)
    strokes = np.concatenate(canvas_of(lawn, "sight").strokes)
    ends = strokes["end"][:, 0] + lawn.sim.terrain.x0
    assert ends[has_colour(strokes["colour"], colours.GREEN)].tolist() == [-10.5]
    assert ends[has_colour(strokes["colour"], colours.RED)][0] == pytest.approx(-3)


def test_ranges_name_what_uses_them(stage):
    lawn = stage(**ABOVE)
    lawn.viewer.thread.select(lawn.sim.spawn("sheep", at=(0.5, 0, 0.5)))
    legend = list(canvas_of(lawn, "ranges").legend)
    assert "10: food_temptations" in legend and "melee reach" in legend and legend[-2].startswith("16: follow range")


def test_break_candidates_show_with_intent_and_outcome(desk):
    lawn = desk(PEN.replace("1, ", "5, ") + '[[fill]]\nfrom = [-3, 3, -3]\nto = [3, 5, 3]\nblock = "stone"\n')
    lawn.sim.spawn("player", at=(0.5, 0, 0.5))
    lawn.viewer.thread.select(architect := lawn.sim.spawn("architect", at=(-6.5, 0, 0.5)))
    while not (report := report_digging(lawn.world, architect)).candidates:
        lawn.sim.step(5)
        assert lawn.sim.tick < 600
    canvas, first = canvas_of(lawn, "breaks"), report.candidates[0]
    words = f"{first.intent}\n{first.outcome}".replace("_", " ")
    assert canvas.labels[0].text == words and "chosen" in canvas.legend
    lawn.use("scores")
    assert words.replace("\n", ": ") in lawn.read()
    assert "D* Lite" in notes_of(lawn, "searched")[0] and "breach" in canvas_of(lawn, "route").legend


def test_a_crowd_is_sampled_near_the_camera_and_the_overlay_says_so(stage):
    lawn = stage(**ABOVE)
    lawn.sim.spawn_many("dummy", bodies.MOST_BOXES + 44)
    assert notes_of(lawn, "boxes") == [f"The nearest {bodies.MOST_BOXES} of 300 were sampled."]
    assert len(canvas_of(lawn, "labels").labels) == bodies.MOST_LABELS
    lawn.sim.step(50)
    assert "Not sampled before tick 50." in notes_of(lawn, "trails")


def test_ways_in_are_drawn_with_their_labels(lawn, watch):
    viewer = watch(
        lawn(at=ABOVE["at"], look_at=ABOVE["look_at"]), (480, 360), ways=[("a gap", [(-5, 0, 3), (5, 0, 3)])]
    )
    picture = np.asarray(viewer.picture()).astype(int)
    assert (abs(picture[150:] - (255, 143, 51)).max(2) < 8).sum() > 200
    assert list(viewer.sampler.sample.canvases["ways in"].legend) == ["1  a gap"]
    assert np.median(picture[12:40, 12:280]) < 60  # The legend is in the picture, though no other panel is.

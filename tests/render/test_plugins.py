"""Overlays and inspector sections that users declare."""

import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

from mobkit import Canvas, InputError, InspectorRow, Simulation, component, inspector_section, overlay
from mobkit.app import load_plugin
from mobkit.components import Position
from mobkit.mobs.overlays import colours, registry
from mobkit.render import view
from mobkit.render.panels import tags as tag_panel

EXAMPLES = Path(__file__).resolve().parents[2] / "examples"


@component
class Thirst:
    water: float = 0.5


class Collar:
    """A plain object."""


@pytest.fixture(autouse=True)
def own_registry(monkeypatch):
    for name in ("_overlays", "_sections"):
        monkeypatch.setattr(registry, name, dict(getattr(registry, name)))


def test_the_example_draws_territories_and_lists_intruders(desk, monkeypatch):
    load_plugin(EXAMPLES / "overlay.py")
    lawn = desk(sim=Simulation.from_toml((EXAMPLES / "overlay.toml").read_text()))
    before, tags, write = lawn.sim.state_hash(), set(), tag_panel._tag
    monkeypatch.setattr(tag_panel, "_tag", lambda *tag: (write(*tag), tags.update(tag[-1])))
    lawn.viewer.thread.select(lawn.sim.entity("Ash"))
    said, canvas = lawn.read(), lawn.viewer.sampler.sample.canvases["territories"]
    assert sorted(label.text for label in canvas.labels) == ["4.1 blocks out", "at home", "at home"]
    first = lawn.viewer.sampler.sample.report.items[3]
    assert first.title == "territory" and first.items[0].text == "2.8 of 5 blocks"
    assert len(tags) == 6, "a label and a name tag over each wolf"
    assert "intruder\npig" in said and "intruder\ncow" in said
    red, green, blue = lawn.colour_at((1, 0.05, -8))
    assert min(green, blue) > red + 50 and lawn.sim.state_hash() == before


def test_declaring_loads_no_viewer():
    code = "import sys, runpy, mobkit; runpy.run_path(sys.argv[1]); mobkit.Simulation; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code, EXAMPLES / "overlay.py"], text=True).split()
    assert "mobkit.addons.architect.overlays" in loaded
    assert not [name for name in loaded if name.startswith(("panda3d", "imgui", "mobkit.render"))]


def test_any_number_of_overlays_have_switches_and_the_digits_stay_with_ours(desk):
    for number in range(60):
        function = lambda view, draw, number=number: draw.note(f"I am {number}")  # noqa: E731
        function.__name__ = f"extra_{number}"
        overlay(title="Extra" if number else "First")(function)
    lawn = desk()
    lawn.press("o")
    lawn.use("First")
    lawn.press("7")
    assert "I am 0" in lawn.read() and lawn.viewer.controls.overlays == {"route", "breaks", "extra_0", "boxes"}


def test_a_users_overlay_can_take_a_key_and_can_replace_or_extend_ours(desk):
    @overlay(key=7)
    def mine(view, draw):
        draw.note("mine")

    @overlay(key=9)
    def labels(view, draw):
        draw.note("my labels")

    @overlay(extends="Reach")
    def no_reach(view, draw):
        draw.note("instead")
        return True

    lawn = desk()
    for key in "793":
        lawn.press(key)
    said = lawn.read()
    assert "mine" in said and "my labels" in said and "instead" in said and "choose a mob" not in said


@pytest.mark.parametrize(
    ("mistake", "words"),
    [
        (lambda view, draw: 1 / 0, "ZeroDivisionError: division by zero (test_plugins.py, line"),
        (lambda view, draw: sys.exit(3), "SystemExit: 3"),
        (lambda view, draw: draw.line((0, 0), (1, 1)), "a point is x, y and z, and not 2 numbers"),
        (lambda view, draw: draw.label((0, 0, 0), "a", "gren"), "did you mean 'green'"),
        (lambda view, draw: draw.tile((0, 0, 0), (255, 0, 0)), "numbers from 0 to 1"),
        (lambda view, draw: view.feet(10**9), "1000000000"),
    ],
)
def test_an_error_in_an_overlay_is_shown_and_printed_once_and_all_else_goes_on(desk, capfd, mistake, words):
    overlay(on=True)(mistake)
    lawn = desk()
    lawn.viewer.thread.select(lawn.sim.spawn("dummy", at=(0.5, 0, 0.5)))
    lawn.press("7")
    lawn.run(3)
    said = lawn.read()
    assert words in said and "gaze" in said and "dummy #" in said and not lawn.viewer.thread.error
    assert capfd.readouterr().err.count("Traceback") == 1


def test_a_section_is_for_those_with_its_components_and_runs_only_while_open(desk):
    calls = []

    @inspector_section(Thirst, summary=lambda view, mob: "dry", folded=True, after="route")
    def drinking(view, mob):
        calls.append(mob)
        yield "water", view.world.get(mob, Thirst).water
        yield InspectorRow("nul\0", None, "#FF8000", bar=float("nan"))
        yield "not a row"

    @inspector_section(summary=lambda view, entity: entity.nothing)
    def broken(view, entity):
        yield from ()

    lawn = desk()
    lawn.viewer.thread.select(dummy := lawn.sim.spawn("dummy", at=(0.5, 0, 0.5)))
    assert "dry" not in lawn.read() and "AttributeError" in lawn.read()
    lawn.world.add(dummy, Thirst())
    assert "dry" in lawn.read() and not calls
    lawn.use("drinking")
    assert "water\n0.5\nnul?\nfailed\nInputError: a section yields an InspectorRow" in lawn.read()
    titles = [section.title for section in lawn.viewer.sampler.sample.report.items[3:]]
    assert titles[:3] == ["broken", "route", "drinking"]


def test_marks_follow_their_entities_and_plain_objects_count_as_components(stage):
    @overlay(on=True)
    def collars(view, draw):
        mobs = view.nearest(Collar)
        draw.box(*view.bounds(mobs), ["red", "#00ff00"][: len(mobs)], follow=mobs)
        for mob in mobs:
            draw.label(view.world.get(mob, Position), mob, follow=mob)

    lawn = stage()
    assert not np.concatenate(lawn.viewer.sample().canvases["collars"].strokes).size
    still, walker, _ = (lawn.sim.spawn("dummy", at=(x, 0, 0.5)) for x in (0.5, 3.5, -3.5))
    for mob in (still, walker):
        lawn.world.add(mob, Collar())
    lawn.sim.walk_to(walker, (12.5, 0, 0.5))
    lawn.run(10)
    was = lawn.at(walker)[0]
    lawn.run(1)
    canvas, moved = lawn.viewer.sample().canvases["collars"], lawn.at(walker)[0] - was
    strokes = np.concatenate(canvas.strokes)
    green = (strokes["colour"] == (0, 1, 0, 1)).all(1)
    assert moved > 0.01 and green.sum() == 12 and not strokes["end_drift"][~green].any()
    assert strokes["end_drift"][green, 0] == pytest.approx(moved, abs=1e-4)
    assert [label.text for label in canvas.labels] == [str(still), str(walker)]


def test_names_are_checked_against_users_overlays_too(lawn, tmp_path):
    @overlay
    def Thirsty(view, draw):
        draw.tile((0.5, 0, 0.5), "pink", 40)

    with pytest.raises(InputError, match="did you mean 'thirsty'"):
        view(lawn(), screenshot=tmp_path / "a.png", overlays=["thirsy"])
    view(lawn(), screenshot=str(tmp_path / "a.png"), overlays=["THIRSTY"], size=(64, 48))
    assert registry.all_overlays()["thirsty"].title == "Thirsty" and (tmp_path / "a.png").exists()
    overlay(extends="rout")(lambda view, draw: None)
    with pytest.raises(InputError, match="did you mean 'route'"):
        view(lawn(), screenshot=tmp_path / "a.png")
    with pytest.raises(TypeError, match=r"function of \(view, draw\)"):
        overlay(lambda view: None)
    with pytest.raises(InputError, match="digit"):
        overlay(key=12)


def test_colours_are_taken_as_people_write_them():
    assert colours.rgba(" Red") == colours.RED and colours.rgba("#FF000080") == (1, 0, 0, 128 / 255)
    assert colours.rgba([0, 1, 0]) == (0, 1, 0, 1)
    assert Canvas.gradient(0.5, (0, 0, 0), (1, 1, 1), opacity=0.5).tolist() == [0.5] * 4
    assert Canvas.gradient([0, 0.25, 1], "white", "#ff000000")[:, 3].tolist() == [1, 0.75, 0]

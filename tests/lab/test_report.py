import base64
import io
import json
import shlex
from html.parser import HTMLParser
from pathlib import Path

import pytest
from PIL import Image

from mobkit import lab, render

CHASE = """
fill = [
    { from = [4, 0, -3], to = [4, 1, -3], block = "gold_block" },
    { from = [-6, 4, -5], to = [9, 4, 6], block = "stone" },
]
event = [
    { do = "spawn", mob = "walker", name = "quarry", at = [6.5, 0, 3.5] },
    { tick = 3, do = "walk_to", entity = "scout", to = [6.5, 0, 0.5] },
]
check = [{ entity = "scout", never = "position.x > 3", about = "<script>alert(1)</script>\\u001b" }]
"""


class Page(HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.tags, self.texts = [], []
        self.feed(Path(path).read_text(encoding="utf-8"))

    def handle_starttag(self, tag, attributes):
        self.tags.append((tag, dict(attributes)))

    def handle_data(self, text):
        self.texts.append(text)

    def all(self, name):
        return [attributes for tag, attributes in self.tags if tag == name]


@pytest.fixture
def chase(write):
    return write(CHASE, "it's <b>", ticks=60)


def test_the_page_has_a_grid_reasons_and_the_same_plot_in_every_rotation_and_text_stays_text(chase, write, mobkit):
    write('check = [{ entity = "scout", always = "alive" }]', "calm")
    assert mobkit("lab", "trials", "--workers", 1)[0] == 1
    page = Page("lab-results/report.html")
    cells = [link for link in page.all("a") if "case" in link.get("class", "")]
    assert [cell["class"] for cell in cells] == ["case failed"] * 4 + ["case passed"] * 4
    assert [cell["href"] for cell in cells[:4]] == [f"#{article['id']}" for article in page.all("article")]
    assert not page.all("script") and not page.all("b") and not any("src" in keys for _, keys in page.tags)
    assert sum(r"it is true (<script>alert(1)</script>\x1b)" in text for text in page.texts) == 4

    trails = [line["points"].split() for line in page.all("polyline") if line.get("class") == "trail"]
    assert [(trail[0], trail[-1][:2]) for trail in trails] == [("6.50,3.50", "6."), ("0.50,0.50", "3.")] * 4
    [picture] = {image["href"] for image in page.all("image")}
    land = Image.open(io.BytesIO(base64.b64decode(picture.partition(",")[2])))
    (gold_red, _, gold_blue), (red, green, _) = land.getpixel((4 + 6, -3 + 5)), land.getpixel((6, 5))
    assert gold_red > 1.5 * gold_blue and green > red  # The roof hides neither.


def test_a_failures_commands_show_it_in_the_viewer_and_its_recording_verifies(chase, mobkit, monkeypatch, tmp_path):
    [result] = json.loads(mobkit("lab", chase, "--case", "*:90:*", "--json")[1])["results"]
    commands = [
        text for text in Page("lab-results/report.html").texts if text.startswith(("mobkit lab ", "mobkit view "))
    ]
    assert commands[0] == result["view"] and len(commands) == 2
    assert mobkit("verify", Path("lab-results", result["recording"]))[0] == 0

    def watch(sim, **options):
        seen.append(sim.tick)
        sim.step(result["ticks"])
        seen.append(sim.state_hash())

    monkeypatch.setattr(render, "view", watch)
    monkeypatch.chdir(tmp_path / "trials")
    for command in commands:
        seen = []
        assert mobkit(*shlex.split(command)[1:])[0] == 0
        assert seen == [0, result["state_hash"]]


def test_the_viewer_takes_one_case(chase, mobkit):
    code, _, err = mobkit("lab", chase, "--view")
    assert (code, "there are 4: choose it" in err) == (2, True)


def test_an_interrupted_sweep_reports_what_ended_and_aborts_the_rest(write):
    def interrupt(result):
        raise KeyboardInterrupt

    sweep = lab.Sweep(write('check = [{ entity = "scout", always = "alive" }]'))
    with pytest.raises(KeyboardInterrupt):
        sweep.run(1, interrupt)
    assert [result.outcome for result in sweep.report().results] == ["passed", "aborted", "aborted", "aborted"]
    assert not sweep.report().ok

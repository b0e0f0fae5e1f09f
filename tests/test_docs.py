"""The examples in the README and the manual run as they are written."""

import inspect
import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

from mobkit import Simulation

ROOT = Path(__file__).resolve().parents[1]


def examples(page, language):
    found = re.findall(rf"```{language}\n(.*?)```", (ROOT / page).read_text(encoding="utf-8"), re.DOTALL)
    assert found
    return found


def run_in_turn(programs, folder):
    """What some programs print. They share a process, which saves time, but no names."""
    assert programs
    for number, text in enumerate(programs):
        (folder / f"example_{number}.py").write_text(text)
    imports = "; ".join(f"import example_{number}" for number in range(len(programs)))
    return subprocess.check_output([sys.executable, "-c", imports], cwd=folder, text=True)


@pytest.mark.parametrize("page", ["README.md", "docs/scenes.md", "docs/physics.md", "docs/mobs.md"])
def test_a_toml_example_is_a_scene_whose_mobs_can_be_spawned(page):
    for text in examples(page, "toml"):
        sim = Simulation.from_toml(text)
        entities = [sim.spawn(name, at=(5, 9, 5)) for name in re.findall(r"\[mobs\.(\w+)\]", text)]
        sim.step(5)
        assert entities and all(sim.holds(entity, "position.y < 9") for entity in entities)


@pytest.mark.parametrize(("page", "output"), [("README.md", "6.99"), ("docs/saves.md", ""), ("docs/digging.md", "")])
def test_a_python_example_runs(page, output, tmp_path):
    (tmp_path / "scene.toml").write_text(examples("README.md", "toml")[0])
    assert run_in_turn(examples(page, "python"), tmp_path).startswith(output)


@pytest.mark.parametrize("page", ["simulation.md", "systems.md", "behaviours.md", "plugins.md"])
def test_the_programs_of_a_page_print_what_it_shows(page, tmp_path):
    blocks = [(language, text) for _, language, text in steps(ROOT / "docs" / page)]
    printed = run_in_turn([text for language, text in blocks if language == "python"], tmp_path)
    assert printed == "".join(text for language, text in blocks if language == "text")


def test_a_palette_can_name_a_block_of_ones_own(tmp_path):
    assert [run_in_turn(examples("docs/own-game.md", "python")[1:], tmp_path)] == examples("docs/own-game.md", "text")


def test_the_examples_of_taking_print_what_they_say(tmp_path):
    for text in examples("docs/taking.md", "python"):
        (tmp_path / "example.py").write_text(text)
        printed = subprocess.check_output([sys.executable, "example.py"], cwd=tmp_path, text=True)
        assert printed == text.rpartition("# ")[2]


def steps(page):
    """Each block of a page: the file that the line before it ends by naming, if any; its language; and its text."""
    return re.findall(
        r"(?:`([\w./-]+)`:\n\n)?^```(\w+)\n(.*?)^```", page.read_text(encoding="utf-8"), re.DOTALL | re.MULTILINE
    )


def typed(line, folder):
    """What a line of shell prints. The viewer takes a picture, in place of opening a window."""
    program, *arguments = shlex.split(line, comments=True)
    if arguments[0] == "view" and not {"--screenshot", "--video"} & {*arguments}:
        arguments += ["--ticks", "2", "--screenshot", "view.png"]
    command = {"mobkit": [sys.executable, "-m", "mobkit"], "python": [sys.executable]}[program] + arguments
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True)
    assert done.returncode == int((re.findall(r"# exits with (\d)", line) or [0])[0]), (
        f"{line}\n{done.stdout}{done.stderr}"
    )
    return done.stdout + done.stderr


@pytest.mark.slow
@pytest.mark.parametrize("page", ["tutorial-mobs.md", "tutorial-viewer.md", "tutorial-systems.md", "debugging.md"])
def test_a_tutorial_can_be_followed_in_an_empty_folder(page, tmp_path):
    """`sh` is typed, `text` is part of what that printed, with "..." for the rest of a line, and all else is saved."""
    printed = ""
    for name, language, text in steps(ROOT / "docs" / page):
        if language == "sh":
            printed = "".join(typed(line, tmp_path) for line in text.splitlines())
        elif language == "text":
            assert all(line.removesuffix("...") in printed for line in text.splitlines()), printed
        else:
            assert name, f"nothing says where this goes:\n{text}"
            (tmp_path / name).parent.mkdir(exist_ok=True)
            (tmp_path / name).write_text(text)
    assert printed


def test_the_examples_for_authors_have_no_silent_failures(tmp_path):
    for number, text in enumerate(examples("docs/mobs.md", "toml")):
        (tmp_path / f"{number}.toml").write_text(text)
    assert typed("mobkit check .", tmp_path).count("ok (scene)") == number + 1


def test_every_link_leads_somewhere():
    pages = [*ROOT.glob("*.md"), *(ROOT / "docs").glob("*.md")]
    links = [(page, link) for page in pages for link in re.findall(r"\]\(([\w./-]+)", page.read_text(encoding="utf-8"))]
    assert links and [(page.name, link) for page, link in links if not (page.parent / link).exists()] == []


@pytest.mark.parametrize(
    "text", examples("CONTRIBUTING.md", "python"), ids=lambda text: re.match(r"def (\w+)", text)[1]
)
def test_a_test_that_contributors_are_shown_passes(text, request):
    exec(text, {}, declared := {})
    [test] = declared.values()
    test(*map(request.getfixturevalue, inspect.signature(test).parameters))

"""What Windows does differently, acted out here."""

import pickle
import shutil
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path

import pytest

from mobkit import lab
from mobkit.lab.cases import run_case
from mobkit.lab.experiments.experiment import count_run
from mobkit.lab.inputs import UserFiles
from mobkit.lab.reports.page import render_page
from mobkit.lab.versions import package_digest
from mobkit.lab.workers import process_pool
from mobkit.lab.workers.file_sync import FileBundle
from mobkit.schema.toml import DATA

HOUSE = Path(__file__).parents[2] / "examples" / "base" / "base.schem"
BASE = 'ticks = 5\nspawn = [{ mob = "idler", name = "it" }]\ncheck = [{ entity = "it", always = "alive" }]\n'


def test_more_workers_than_one_wait_can_watch(monkeypatch):
    """An executor waits for all its processes at once. Here each is a thread, and none answers until all have a job."""
    count = 70
    all_busy = threading.Barrier(count, timeout=30)

    class Limited(ThreadPoolExecutor):
        def __init__(self, workers, **_options):
            assert workers <= 61, "need at most 63 handles"
            super().__init__(workers)

        def shutdown(self, kill_workers):
            super().shutdown()

    monkeypatch.setattr(process_pool, "ProcessPoolExecutor", Limited)
    answers = process_pool.run_here(lambda job, _: (all_busy.wait(), -job)[1], range(2 * count), count)
    assert sorted(answers) == [(job, -job) for job in range(2 * count)]


def as_on_windows(path, folder):
    return str(path).replace(str(folder), "C:\\Users\\Me").replace(str(DATA), "D:\\mobkit\\data").replace("/", "\\")


def sent(job, files, folder):
    """A job and its files, as a worker here gets them from a client on Windows. The client's disk is then gone."""
    bundle = FileBundle(files)
    assert b"pathlib" not in pickle.dumps((job, bundle))
    bundle.on_windows, bundle.home = True, "C:\\Users\\Me"
    bundle.working_folder, bundle.data = as_on_windows(bundle.working_folder, folder), as_on_windows(DATA, folder)
    bundle.folders = [as_on_windows(path, folder) for path in bundle.folders]
    bundle.files = {as_on_windows(path, folder): content for path, content in bundle.files.items()}
    given = job.inputs
    plugins = [as_on_windows(plugin, folder).replace("C:\\Users", "c:\\users") for plugin in given.plugins]
    inputs = UserFiles.of(as_on_windows(given.path, folder), plugins, given.mobs and as_on_windows(given.mobs, folder))
    shutil.rmtree(folder)
    return replace(job, inputs=inputs), bundle


@pytest.fixture
def home(tmp_path, monkeypatch):
    folder = tmp_path / "home"
    for name in ("trials", "builds", "extra", "bases"):
        (folder / name).mkdir(parents=True)
    shutil.copy(HOUSE, folder / "builds/house.schem")
    (folder / "extra/idler.toml").write_text("attributes.speed = 0.2")
    (folder / "bases/_base.toml").write_text(BASE)
    (folder / "trials/windows_plugin.py").write_text("RATE = 1")
    monkeypatch.chdir(folder)
    return folder


@pytest.mark.parametrize(
    "written",
    [
        r"'..\builds\house.schem'",
        r'"..\\Builds\\HOUSE.schem"',
        r"'C:\Users\Me\builds\house.schem'",
        '"c:/users/me/builds/house.schem"',
        r"'~\builds\house.schem'",
    ],
)
def test_a_case_from_a_windows_client_runs_here(home, tmp_path, monkeypatch, written):
    scenario = home / "trials/house.toml"
    scenario.write_text('extends = "../bases/_base"\nterrain.file = "../builds/house.schem"')
    sweep = lab.Sweep("trials/house.toml", plugins=["trials/windows_plugin.py"], mobs="extra")
    expected, files = run_case(sweep.cases[0]), list(sweep._files())
    scenario.write_text(f"extends = '..\\bases\\_base'\r\nterrain = {{ file = {written} }}\r\n")
    case, bundle = sent(sweep.cases[0], files, home)
    mirror = bundle.unpack(tmp_path / "far")
    monkeypatch.chdir(mirror("."))
    result = run_case(case, mirror)
    assert (result.error, result.outcome, result.state_hash) == ("", "passed", expected.state_hash)
    assert b"pathlib" not in pickle.dumps(result)
    assert mirror("D:\\mobkit\\data\\scenes\\village.toml") == DATA / "scenes/village.toml"


def test_a_run_whose_setting_names_a_windows_file_runs_here(home, tmp_path, monkeypatch):
    (home / "trials/field.toml").write_text('spawn = [{ mob = "idler", count = 2 }]')
    settings = {"terrain.file": ["../builds/house.schem"]}
    experiment = lab.Experiment("trials/field.toml", 2, [1], settings, blocks=["spruce_planks"], mobs="extra")
    [run] = experiment.runs.values()
    expected = count_run(run).nonzero()
    run, bundle = sent(run, [Path(run.inputs.path), *experiment._files], home)
    run = replace(run, build=as_on_windows(run.build, home), choices=run.choices.replace("/", "\\\\"))
    mirror = bundle.unpack(tmp_path / "far")
    monkeypatch.chdir(mirror("."))
    assert count_run(run, mirror).nonzero() == expected and expected["blocks.spruce_planks"]


def test_a_checkout_with_other_line_endings_is_the_same_mobkit(tmp_path):
    for name, text in {"unix": b"a = 1\n", "windows": b"a = 1\r\n", "edited": b"a = 2\n"}.items():
        (tmp_path / name / "ecs").mkdir(parents=True)
        (tmp_path / name / "ecs/world.py").write_bytes(text)
    assert package_digest(tmp_path / "unix") == package_digest(tmp_path / "windows")
    assert package_digest(tmp_path / "unix") != package_digest(tmp_path / "edited")


def test_the_commands_in_a_report_are_quoted_for_windows(write, monkeypatch):
    [case] = lab.Sweep(write('check = [{ entity = "scout", never = "alive" }]'), case="*:0:*").cases
    result = run_case(case)
    case = replace(case, inputs=UserFiles("C:\\My trials\\meadow.toml", ("C:\\code\\wear.py",)))
    with monkeypatch.context() as patch:
        render_page(lab.Report([], 0.0), Path())  # It imports its library.
        patch.setattr(sys, "platform", "win32")
        page = render_page(lab.Report([case.signed(result)], 0.0), Path())
    assert result.rerun.startswith('mobkit lab "C:\\My trials\\meadow.toml" --case')
    assert result.rerun.endswith(" --plugin=C:\\code\\wear.py")
    assert f"{result.recording_folder} --plugin=C:\\code\\wear.py" in page

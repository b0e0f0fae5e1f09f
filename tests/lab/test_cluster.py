"""Sweeps on a Dask cluster that these tests start on loopback."""

import importlib.util
import json
import socket
import time
from pathlib import Path

import pytest
from distributed import LocalCluster

from mobkit import lab
from mobkit.lab.workers import cluster as clusters
from mobkit.lab.workers import file_sync

SCENARIO = """
ticks = 30
seeds = 2
terrain = { kind = "flat", origin = [-6, -2, -5], size = [16, 10, 12] }
spawn = [{ mob = "ambler", name = "scout", at = [0.5, 0, 0.5] }]
check = [{ entity = "scout", never = "health < 0.5" }]
"""

PLUGIN = """
from pathlib import Path
from mobkit import Phase, World, system
from mobkit.components import Health
from wear_helper import RATE

UNLUCKY = int(Path(__file__).with_name("unlucky.txt").read_text())

@system(Phase.LIFE)
def wear(world: World) -> None:
    world.column(Health)["points"][world.rows(Health)] -= RATE * (world.clock.seed == UNLUCKY)
"""

# Each kills once only, so a case that was quietly run again would pass.
KILLER = """
import multiprocessing, os, signal, time
from pathlib import Path
from mobkit import Phase, World, system

@system(Phase.LIFE)
def mishap(world: World) -> None:
    seed = world.clock.seed
    if seed in (1, 3) and not (mark := Path({marks!r}, str(seed))).exists():
        mark.touch()
        os.kill(multiprocessing.parent_process().pid if seed == 1 else os.getpid(), signal.SIGKILL)
        time.sleep(60)
"""


def local_cluster(folder):
    return LocalCluster(
        n_workers=1,
        threads_per_worker=1,
        host="127.0.0.1",
        dashboard_address=None,
        scheduler_kwargs={"dashboard": False, "dashboard_address": "127.0.0.1:0"},
        local_directory=str(folder),
    )


@pytest.fixture(scope="module")
def address(tmp_path_factory):
    with local_cluster(tmp_path_factory.mktemp("cluster")) as cluster:
        yield cluster.scheduler_address


@pytest.fixture
def project(tmp_path, monkeypatch):
    """A user's folder, which vanishes once a sweep has packed it: the cluster shares no disk with us."""
    folder = tmp_path / "project"
    (folder / "mobs").mkdir(parents=True)
    (folder / "mobs/ambler.toml").write_text('goals = [{ do = "stroll", interval = 0 }]')
    (folder / "wear.toml").write_text(SCENARIO)
    (folder / "wear.py").write_text(PLUGIN)
    (folder / "wear_helper.py").write_text("RATE = 0.5")
    (folder / "unlucky.txt").write_text("1")
    monkeypatch.chdir(tmp_path)
    connect = clusters._connect
    monkeypatch.setattr(clusters, "_connect", lambda address: folder.rename("gone") and connect(address))
    return folder


def test_a_cluster_with_no_shared_disk_gives_the_same_results_with_plugins_and_users_mobs(project, address, mobkit):
    command = ["lab", "project/wear.toml", "--plugin", project / "wear.py", "--case", "*:90:*", "--json"]
    here = json.loads(mobkit(*command, "--workers", 1)[1])["results"]
    code, out, _ = mobkit(*command, "--scheduler", address, "--send", "project/unlucky.txt", "--out", "there")
    there = json.loads(out)["results"]
    assert (code, [result["outcome"] for result in there]) == (1, ["passed", "failed"])
    keys = ("case", "outcome", "ticks", "state_hash", "failures", "rerun")
    assert [[r[key] for key in keys] for r in there] == [[r[key] for key in keys] for r in here]
    assert Path("there", there[1]["trace"]).is_file()


def test_a_table_from_a_cluster_is_the_same_file(project, address, mobkit):
    (project / "field.toml").write_text('grass_regrowth = 20\nspawn = [{ mob = "ambler", count = 3 }]')
    command = ["run", "project/field.toml", "--seeds", "1..2", "--set", "spawn.ambler.count=2,5", "--ticks", 20]
    assert mobkit(*command, "--csv", "here.csv", "--workers", 1)[0] == 0
    assert mobkit(*command, "--csv", "there.csv", "--scheduler", address)[0] == 0
    assert Path("there.csv").read_text() == Path("here.csv").read_text()
    assert Path("there.csv").read_text().splitlines()[-1] == "2,5,20,5,0,0,"


@pytest.mark.slow
def test_a_dead_dask_worker_or_process_is_an_error_of_its_own_case_alone(write, address, tmp_path):
    Path("killer.py").write_text(KILLER.format(marks=str(tmp_path)))
    path = write('seeds = 5\ncheck = [{ entity = "scout", always = "alive" }]')
    report = lab.run(path, case="*:0:*", plugins=["killer.py"], scheduler=address)
    assert [result.outcome for result in report.results] == ["passed", "error", "passed", "error", "passed"]
    assert [r.error for r in report.results[1::2]] == [
        "the Dask worker that ran it died",
        "the process that ran it died (Killed)",
    ]


def test_a_cluster_that_loses_every_worker_leaves_errors_and_no_gap(write, tmp_path, monkeypatch):
    monkeypatch.setattr(clusters, "PATIENCE", 1)
    with local_cluster(tmp_path) as cluster:
        cluster.scale(0)
        while cluster.scheduler.workers:
            time.sleep(0.05)
        report = lab.run(write('check = [{ entity = "scout", always = "alive" }]'), scheduler=cluster.scheduler_address)
    assert (report.errors, report.ok) == (4, False)
    assert "no worker" in report.results[0].error


def test_a_worker_with_another_mobkit_is_refused(write, address, mobkit, monkeypatch):
    monkeypatch.setattr(file_sync, "engine_digest", lambda: "an edited one")
    code, _, err = mobkit("lab", write('check = [{ entity = "scout", always = "alive" }]'), "--scheduler", address)
    assert (code, "a worker's mobkit differs from this one" in err) == (2, True)


def test_a_scheduler_that_does_not_answer_is_bad_input(write, mobkit, monkeypatch):
    monkeypatch.setattr(clusters, "CONNECT_SECONDS", 0.2)
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{deaf.getsockname()[1]}"
        code, _, err = mobkit("lab", write('check = [{ entity = "scout", always = "alive" }]'), "--scheduler", address)
    assert (code, f"no Dask scheduler answers at {address}" in err) == (2, True)


def test_without_dask_the_message_says_what_to_install(address, mobkit, monkeypatch):
    find = importlib.util.find_spec
    monkeypatch.setattr(importlib.util, "find_spec", lambda name, *more: name != "distributed" and find(name, *more))
    for command in (["lab", "navigation"], ["run", "village"]):
        code, _, err = mobkit(*command, "--scheduler", address)
        assert (code, "pip install 'dask[distributed]'" in err) == (2, True)


def test_a_file_that_is_named_by_its_whole_path_is_found_in_its_new_place(tmp_path):
    (tmp_path / "house.schem").write_bytes(b"blocks")
    (tmp_path / "scene.toml").write_text(f"about = '/stays'\nterrain.file = '{tmp_path}/house.schem'")
    mirror = file_sync.FileBundle(tmp_path.iterdir()).unpack(tmp_path / "far")
    moved = mirror(tmp_path / "house.schem")
    assert (moved.read_bytes(), moved.is_relative_to(tmp_path / "far")) == (b"blocks", True)
    assert mirror(tmp_path / "scene.toml").read_text() == f"about = '/stays'\nterrain.file = \"{moved}\""

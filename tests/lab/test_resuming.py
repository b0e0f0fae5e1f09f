"""A table is finished only by the experiment that began it."""

import gzip
import shutil
from pathlib import Path

import pytest

from mobkit import InputError, Mob, Task, behaviour, lab
from mobkit.lab.experiments import experiment as experiments

HOUSE = Path(__file__).parents[2] / "examples" / "base" / "base.schem"
FILES = {
    "scene.toml": 'terrain.file = "house.schem"\nspawn = [{ mob = "idler", count = 0 }]\nblocks.goo.hardness = 1\n',
    "mobs/idler.toml": "attributes.speed = 0.1\n",
    "mobs/items/club.toml": "damage = 1\n",
    "more/guest.toml": "attributes.health = 1\n",
    "resumed_plugin.py": "RATE = 1\n\ndef later():\n    import resumed_helper\n",
    "resumed_helper.py": "RATE = 1\n",
}


class InThisProcess(lab.Executor):
    def run(self, function, jobs, files):
        RAN.extend(job.seed for job in jobs)
        yield from ((job, function(job, Path)) for job in jobs)


RAN = []


def sweep(folder, seeds=(1, 2), ticks=4, resume=True, **options):
    keys = {"plugins": [folder / "resumed_plugin.py"], "mobs": folder / "more", "every": 2} | options
    experiment = lab.Experiment(folder / "scene.toml", ticks, seeds, **keys)
    RAN.clear()
    return experiment.run(experiment.table(folder / "out.csv", not resume, resume), InThisProcess())


@pytest.fixture
def begun(tmp_path):
    """No mob is spawned, so no change shows in the counts."""
    folder = tmp_path / "project"
    for name, text in FILES.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)
    shutil.copy(HOUSE, folder / "house.schem")
    sweep(folder, [1])
    return folder


def edit(path, old, new):
    assert old in path.read_text()
    path.write_text(path.read_text().replace(old, new))


def refusal(folder, **options):
    before = {path: path.read_bytes() for path in folder.glob("out.*")}
    with pytest.raises(InputError) as error:
        sweep(folder, **options)
    assert {path: path.read_bytes() for path in folder.glob("out.*")} == before
    return str(error.value)


@pytest.mark.parametrize(
    ("file", "old", "new", "blamed"),
    [
        ("scene.toml", "spawn", 'time = "dusk"\nspawn', "the scene;"),
        ("scene.toml", "hardness = 1", "hardness = 2", "a mob, a block"),
        ("mobs/idler.toml", "0.1", "0.4", "a mob"),
        ("mobs/items/club.toml", "1", "2", "an item"),
        ("more/guest.toml", "1", "2", "a mob"),
        ("resumed_plugin.py", "1", "2", "a plugin"),
        ("resumed_helper.py", "1", "2", "a plugin"),
    ],
)
def test_a_changed_file_is_refused_and_named(begun, file, old, new, blamed):
    edit(begun / file, old, new)
    assert blamed in refusal(begun)


def test_a_changed_build_is_refused(begun):
    nbt = gzip.decompress((begun / "house.schem").read_bytes())
    assert b"gravel" in nbt
    (begun / "house.schem").write_bytes(gzip.compress(nbt.replace(b"gravel", b"podzol")))
    assert "the scene's build" in refusal(begun)


@pytest.mark.parametrize(
    ("options", "blamed"), [({"ticks": 8}, "--ticks"), ({"blocks": ["lava"]}, "--count"), ({"plugins": []}, "a plugin")]
)
def test_other_options_are_refused(begun, options, blamed):
    assert blamed in refusal(begun, **options)


def test_another_mobkit_is_refused(begun, monkeypatch):
    monkeypatch.setattr(experiments, "engine_digest", lambda: "a later one")
    assert "a change to mobkit" in refusal(begun)


def test_a_behaviour_that_the_program_itself_declares_counts(begun):
    def declare(pace):
        @behaviour(compiled=False)
        class ResumedAmble:
            speed: float = pace

            def tick(self, mob: Mob, task: Task) -> bool:
                return False

    declare(1.0)
    (begun / "more/guest.toml").write_text('goals = [{ do = "resumed_amble" }]')
    sweep(begun, [1], resume=False)
    declare(2.0)
    assert "a plugin" in refusal(begun)


def test_comments_line_endings_and_the_place_of_the_folder_do_not_count(begun, tmp_path):
    folder = begun.rename(tmp_path / "moved")
    for name, text in FILES.items():
        (folder / name).write_bytes(f"# A note\n{text}\n".replace("\n", "\r\n").encode())
    assert len(sweep(folder, [1, 2, 3], threads=2).finished) == 3
    sweep(folder, [1, 2, 3, 4])
    assert RAN == [1, 4]  # One run is checked, and no more.
    assert str(tmp_path) not in (folder / "out.csv.setup").read_text()


def test_values_can_be_added(begun):
    sweep(begun, [1], resume=False, settings={"time": ["noon"]})
    assert len(sweep(begun, [1], settings={"time": ["dusk", "noon"]}).finished) == 2


@pytest.mark.parametrize("damage", [Path.unlink, lambda path: path.write_bytes(b'\xff[\n{"rows": []}\n7')])
def test_without_its_setup_every_finished_run_is_checked(begun, damage):
    settings = {"spawn.idler.count": [0, 3]}
    sweep(begun, [1], resume=False, settings=settings)
    damage(begun / "out.csv.setup")
    sweep(begun, [1, 2], settings=settings)
    assert RAN == [1, 1, 2, 2]
    damage(begun / "out.csv.setup")
    edit(begun / "mobs/idler.toml", "attributes", "components.Lifetime.ticks_left = 1\nattributes")
    assert "now gives other counts" in refusal(begun, settings=settings)


def test_a_scene_that_is_edited_in_mid_sweep_gives_no_rows(begun):
    experiment = lab.Experiment(begun / "scene.toml", 4, [1], {"time": ["dusk"]})
    edit(begun / "mobs/idler.toml", "0.1", "0.4")
    with pytest.raises(InputError, match="changed after the experiment began"):
        experiment.run(executor=InThisProcess())

import ast
import tomllib
from pathlib import Path

import pytest

import mobkit

ROOT = Path(__file__).resolve().parents[1]
# A folder imports only from those before it. `lab` and `render` stand side by side.
ORDER = ["ecs", "schema", "terrain", "components", "systems", "mobs", "addons", "app", "lab render", "cli"]
RANKS = {folder: rank for rank, folders in enumerate(ORDER) for folder in folders.split()}


def imports(path):
    """The full name of everything that a file imports, with this package called `.`."""
    package = [".", *path.relative_to(ROOT).parent.parts]
    for node in ast.walk(ast.parse(path.read_text())):
        if isinstance(node, ast.Import):
            yield from (alias.name.split(".") for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            home = package[: len(package) + 1 - node.level] if node.level else []
            yield from (home + (node.module.split(".") if node.module else []) + [a.name] for a in node.names)


@pytest.mark.parametrize("folder", RANKS)
def test_a_folder_imports_only_from_those_before_it(folder):
    used = [(path.name, name) for path in (ROOT / folder).rglob("*.py") for name in imports(path)]
    ours = [(file, name[1]) for file, name in used if name[0] == "." and name[1] != folder]
    assert used
    assert [(file, other) for file, other in ours if RANKS.get(other, 99) >= RANKS[folder]] == []
    assert [file for file, name in used if name[0] == "mobkit"] == []
    assert any(name[0] in ("panda3d", "direct") for _, name in used) == (folder == "render")


def test_the_list_of_packages_matches_the_folders():
    listed = tomllib.loads((ROOT / "pyproject.toml").read_text())["tool"]["setuptools"]["packages"]
    folders = {path.parent.relative_to(ROOT) for folder in RANKS for path in (ROOT / folder).rglob("*.py")}
    assert set(listed) == {"mobkit", *(".".join(("mobkit", *folder.parts)) for folder in folders)}


def test_data_is_toml_alone():
    assert {path.suffix for path in (ROOT / "data").rglob("*") if path.is_file()} == {".toml"}


def test_every_public_name_can_be_had():
    assert all(hasattr(mobkit, name) for name in mobkit.__all__)  # NOBODY is 0

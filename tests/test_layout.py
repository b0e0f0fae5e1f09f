import ast
import graphlib
import tomllib
from collections import Counter
from pathlib import Path

import pytest

import mobkit
import mobkit.components
import mobkit.terrain

ROOT = Path(__file__).resolve().parents[1]
# A folder imports only from those before it. `lab` and `render` stand side by side.
ORDER = ["ecs", "schema", "terrain", "components", "systems", "mobs", "addons", "app", "lab render", "cli"]
RANKS = {folder: rank for rank, folders in enumerate(ORDER) for folder in folders.split()}
FILES = {path.relative_to(ROOT): ast.parse(path.read_text()) for top in RANKS for path in (ROOT / top).rglob("*.py")}

PUBLIC = {module.__name__: set(module.__all__) for module in (mobkit, mobkit.components, mobkit.terrain)}
# What a view has for the engine's own use.
ENGINE_ATTRIBUTES = {"registry", "species", "kin", "relations", "rules", "grid", "reservations", "goals", "peek"}


def home_of(path):
    """For a file that is written as a user's plugin would be, the folder whose other files it may import."""
    if path.parts[0] == "addons" and len(path.parts) > 2:
        return path.parts[:2]
    if path.parts[:2] in (("mobs", "behaviours"), ("mobs", "sensors"), ("mobs", "facts.py")):
        return path.parts[:2]
    return None


def imports(path):
    """The full name of everything that a file imports, anywhere in it, with this package called `.`."""
    package = [".", *path.parent.parts]
    for node in ast.walk(FILES[path]):
        if isinstance(node, ast.Import):
            yield from (alias.name.split(".") for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            home = package[: len(package) + 1 - node.level] if node.level else []
            yield from (home + (node.module.split(".") if node.module else []) + [a.name] for a in node.names)


def file_of(name):
    """The file that an import from this package reads the name from."""
    for parts in (name[1:], name[1:-1]):
        for path in (Path(*parts[:-1], f"{parts[-1]}.py"), Path(*parts, "__init__.py")) if parts else ():
            if path in FILES:
                return path
    return None


@pytest.mark.parametrize("folder", RANKS)
def test_a_folder_imports_only_from_those_before_it(folder):
    used = [(path, name) for path in FILES if path.parts[0] == folder for name in imports(path)]
    ours = [(str(path), name[1]) for path, name in used if name[0] == "." and name[1] != folder]
    assert used
    assert [(file, other) for file, other in ours if RANKS.get(other, 99) >= RANKS[folder]] == []
    assert [str(path) for path, name in used if name[0] == "mobkit" and not home_of(path)] == []
    assert any(name[0] in ("panda3d", "direct") for _, name in used) == (folder == "render")


def test_no_files_import_each_other_in_a_circle():
    graph = {path: {file_of(name) for name in imports(path) if name[0] == "."} - {None, path} for path in FILES}
    assert len(list(graphlib.TopologicalSorter(graph).static_order())) == len(FILES)


def test_shipped_behaviours_sensors_facts_and_addons_use_only_what_users_can():
    private, plugins = [], [path for path in FILES if home_of(path)]
    for path in plugins:
        for name in imports(path):
            is_own = name[0] == "." and tuple(name[1:3]) == home_of(path)
            if name[0] in (".", "mobkit") and not is_own and name[-1] not in PUBLIC.get(".".join(name[:-1]), ()):
                private.append((str(path), ".".join(name)))
        uses = [node for node in ast.walk(FILES[path]) if isinstance(node, ast.Attribute)]
        attributes = {node.attr for node in uses if ast.unparse(node) != "search.rules"}  # That is `Replanning.rules`.
        private += [(str(path), attribute) for attribute in attributes & ENGINE_ATTRIBUTES]
    assert len(plugins) > 40
    assert private == []


def test_the_core_imports_from_no_addon():
    named = [(str(path), name) for path in FILES if path.parts[0] != "addons" for name in imports(path)]
    assert [(file, name) for file, name in named if name[:2] == [".", "addons"] and len(name) > 3] == []


def test_no_two_classes_have_one_name():
    names = Counter(n.name.lstrip("_") for tree in FILES.values() for n in tree.body if isinstance(n, ast.ClassDef))
    assert [name for name, count in names.items() if count > 1] == []


def test_no_folder_is_a_heap_of_files():
    sizes = Counter(path.parent for path in FILES if path.name != "__init__.py")
    assert {str(folder): size for folder, size in sizes.items() if size > 20} == {}


def test_the_list_of_packages_matches_the_folders():
    listed = tomllib.loads((ROOT / "pyproject.toml").read_text())["tool"]["setuptools"]["packages"]
    assert set(listed) == {"mobkit", *(".".join(("mobkit", *path.parent.parts)) for path in FILES)}


def test_data_is_toml_alone():
    assert {path.suffix for path in (ROOT / "data").rglob("*") if path.is_file()} == {".toml"}


def test_every_public_name_can_be_had():
    assert all(hasattr(mobkit, name) for name in mobkit.__all__)  # NOBODY is 0

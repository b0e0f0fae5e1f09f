"""Digests that tell one version of the engine, a scene or a plugin from another, wherever its files lie."""

import ast
import functools
import hashlib
import importlib.util
import inspect
import json
from collections.abc import Iterable, Iterator
from contextlib import suppress
from importlib.metadata import entry_points
from pathlib import Path
from typing import Any

import numpy as np

from ..app import Scene
from ..app.plugins import GROUP
from ..mobs.definitions.sources import SORTS
from ..schema.toml import DATA
from ..systems.api.behaviour import behaviours
from ..systems.api.fact import facts
from ..systems.api.sensor import sensors


def digest(value: Any) -> str:
    """Of plain data. The order of a table's keys counts, as it may in a mob."""
    return hashlib.sha256(json.dumps(value, default=str).encode()).hexdigest()[:16]


@functools.cache
def engine_digest() -> str:
    """Of all the code and the built-in data that a result can depend on."""
    return package_digest(DATA.parent)


def package_digest(package: Path) -> str:
    """Windows sorts paths in another order, and git gives its files other line endings."""
    hashed = hashlib.sha256()
    for folder in ("ecs", "schema", "terrain", "components", "systems", "mobs", "addons", "app", "lab", "data"):
        files = (file for file in (package / folder).rglob("*") if file.suffix in (".py", ".toml"))
        for file in sorted(files, key=Path.as_posix):
            hashed.update(file.read_bytes().replace(b"\r\n", b"\n"))
    return hashed.hexdigest()[:16]


def scene_digests(scene: Scene) -> dict[str, str]:
    """Of a scene's own keys, of its build, and of the mobs, blocks and items that it sees. Comments do not count."""
    unused: Any = dict.fromkeys(("about", "camera", "seed", *SORTS), True) | {"terrain": {"file"}}
    build = scene.table.terrain.build
    blocks = build and hashlib.sha256(np.ascontiguousarray(build.blocks).data).hexdigest()
    return {
        "scene": digest(scene.table.model_dump(exclude=unused, warnings=False)),
        "build": digest(build and [blocks, build.blocks.shape, sorted(build.names.items())]),
        "mobs": digest(_definitions(scene)),
    }


def _definitions(scene: Scene) -> list[Any]:
    return [
        [source.sort, source.name, {key: value for key, value in source.table.items() if key not in ("about", "skin")}]
        for source in scene.library.added
    ]


def code_digest(plugins: Iterable[Path], scene: Scene) -> str:
    """Of users' code: some plugins, those that are installed, and the behaviours, sensors and facts that a scene names.

    Comments and layout do not count.
    """
    files = [file for plugin in plugins for file in _with_helpers(plugin)]
    for entry in sorted(entry_points(group=GROUP), key=lambda entry: (entry.name, entry.value)):
        if (spec := importlib.util.find_spec(entry.module.partition(".")[0])) and spec.origin:
            files += _modules_in(Path(spec.origin).parent if spec.submodule_search_locations else Path(spec.origin))
    return digest([[_code_in(file.read_bytes()) for file in files], list(_parts_named(scene))])


def _with_helpers(plugin: Path) -> list[Path]:
    """A plugin and all that it can import from its own folder, though the import stands in a function."""
    files, folder = [plugin.resolve()], plugin.resolve().parent
    for file in files:
        for name in _imports(file):
            found = [*_modules_in(folder / name), *_modules_in(folder / f"{name}.py")]
            files += [module for module in found if module not in files]
    return files


def _imports(file: Path) -> Iterator[str]:
    with suppress(SyntaxError, ValueError):
        for node in ast.walk(ast.parse(file.read_bytes())):
            if isinstance(node, ast.Import):
                yield from (alias.name.partition(".")[0] for alias in node.names)
            elif isinstance(node, ast.ImportFrom) and node.module and not node.level:
                yield node.module.partition(".")[0]


def _modules_in(path: Path) -> list[Path]:
    if path.is_dir() and path != DATA.parent:
        return sorted(path.rglob("*.py"), key=Path.as_posix)
    return [path] if path.suffix == ".py" and path.is_file() else []


def _code_in(source: str | bytes) -> str:
    try:
        return ast.unparse(ast.parse(source))
    except (SyntaxError, ValueError):
        return repr(source)


def _parts_named(scene: Scene) -> Iterator[list[str]]:
    """A program may declare them beside its experiment, in a file that is no plugin."""
    text = json.dumps(_definitions(scene), default=str).lower()
    for known in (behaviours, sensors, facts):
        for name, part in sorted(known.items()):
            if not part.ours and name in text:
                yield [name, *(f"{key}={value!r}" for key, value in _defaults(part.settings))]
                for hook in part.hooks.values():
                    with suppress(OSError):  # It was typed at a prompt.
                        yield [_code_in(inspect.cleandoc(f"\n{inspect.getsource(hook.py_func)}"))]


def _defaults(cls: Any) -> Iterator[tuple[str, Any]]:
    for name, field in cls.__dataclass_fields__.items():
        yield name, field.metadata.get("written", getattr(cls, name, None))

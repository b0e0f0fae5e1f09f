"""Finds scenarios. A suite is a folder of them, and its `suite.toml` lists those that must be there."""

import functools
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from ...ecs import unknown
from ...mobs.definitions.mob_keys import Table
from ...schema.toml import DATA, Problems, Schema, normal_name, read_toml, validated
from ..wilderness import Outing, is_outing, load_outing
from .scenario import OWN_KEYS, Scenario, load_scenarios

MANIFEST = "suite.toml"


class SuiteTable(Schema):
    about: str = ""
    required: list[str] = []  # FILE or FILE/VARIANT, without ".toml"


@dataclass
class Collection:
    scenarios: list[Scenario | Outing] = field(default_factory=list)
    missing: list[str] = field(default_factory=list)  # required, and not found


@functools.cache
def built_in_suites() -> dict[str, Path]:
    """The folder of each suite that comes with mobkit, by its name."""
    return {path.parent.name: path.parent for path in sorted((DATA / "scenarios").glob(f"*/{MANIFEST}"))}


def collect(targets: Iterable[str | Path], mobs: str | Path | None = None) -> Collection:
    """The scenarios of some built-in suites, folders and files. All that is wrong with them is raised at once."""
    files = {file.resolve(): file for target in targets for file in _files(_locate(target))}
    scenarios: dict[str, Scenario | Outing] = {}
    problems, required = Problems(""), list[str]()
    for resolved, file in files.items():
        with problems.at(""):
            if file.name == MANIFEST:
                required += [f"{resolved.parent.name}/{name}" for name in _read_manifest(file).required]
                continue
            for scenario in load_file(file, mobs):
                if (other := scenarios.setdefault(scenario.name, scenario)) is not scenario:
                    problems.add("", f"{file} and {other.path} are both called {scenario.name}; rename one")
    problems.raise_any()
    found = {*scenarios, *(s.name.removesuffix(f"/{s.variant}") for s in scenarios.values())}
    return Collection(list(scenarios.values()), [name for name in dict.fromkeys(required) if name not in found])


def load_file(path: Path, mobs: str | Path | None = None) -> Sequence[Scenario | Outing]:
    return [load_outing(path, mobs)] if is_outing(read_toml(path)) else load_scenarios(path, mobs)


def check_file(path: Path, mobs: Path | None = None) -> str | None:
    """Check a file if it is the lab's, and say what sort it is."""
    if path.name == MANIFEST:
        _read_manifest(path)
        return "suite"
    tables = read_toml(path)
    if path.name.startswith("_") and tables.keys() & OWN_KEYS:
        return "base"  # It is checked with each scenario that extends it.
    if tables.keys() & OWN_KEYS or is_outing(tables) or _extends_a_base(tables):
        load_file(path, mobs)
        return "scenario"
    return None


def _extends_a_base(tables: Table) -> bool:
    """A scenario may inherit every key that marks it as one. A mob's `extends` names no file that begins with "_"."""
    base = tables.get("extends")
    return isinstance(base, str) and Path(base).name.startswith("_")


def _read_manifest(path: Path) -> SuiteTable:
    return validated(SuiteTable, read_toml(path), str(path))


def _locate(target: str | Path) -> Path:
    """A built-in suite comes before a folder of the same name, which is then "./NAME"."""
    path, built_in = Path(target), built_in_suites()
    if isinstance(target, str) and normal_name(target) in built_in:
        return built_in[normal_name(target)]
    if not path.exists():
        nearby = (str(file) for file in path.parent.glob("[!.]*") if file.suffix == ".toml" or file.is_dir())
        raise unknown("suite, folder or file", str(target), [*built_in, *nearby])
    return path.parent if path.name == MANIFEST else path


def _files(path: Path) -> Iterator[Path]:
    if not path.is_dir():
        yield path
        return
    for entry in sorted(path.glob("[!.]*")):
        if not entry.is_dir():
            if entry.suffix.lower() == ".toml" and not entry.name.startswith("_"):
                yield entry
        elif not entry.is_symlink() and (entry.name != "mobs" or (entry / MANIFEST).exists()):
            yield from _files(entry)

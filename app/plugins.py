"""Add-ons, users' files and installed packages. These are the only ways in for code: data files never name any."""

import functools
import hashlib
import importlib.util
import sys
import traceback
from collections.abc import Iterable
from importlib.metadata import entry_points
from itertools import dropwhile
from pathlib import Path
from types import ModuleType
from typing import Any

import esper

from ..ecs import InputError, KernelError, System
from ..ecs.jit.fingerprint import is_ours
from ..mobs.shipped import import_all

GROUP = "mobkit.plugins"

# Each file that has been run, with the SHA-256 of what it held then.
loaded: dict[Path, str] = {}

_PACKAGE = Path(__file__).parents[1]


def load_plugin(path: str | Path) -> list[System | esper.Processor]:
    """Run a Python file as `--plugin` does, which declares its components, behaviours, sensors and facts.

    Returns:
        Its systems and processors, for `Simulation.add_system`.

    Raises:
        InputError: There is no such file, or it raised an error. The message has the lines of the file at fault.
    """
    path = Path(path)
    if path.suffix.lower() != ".py" or not path.is_file():
        raise InputError(f"{path}: no such Python file")
    try:
        return _systems_in(_module_of(path.resolve()))
    except KernelError:
        raise
    except Exception as error:
        raise _failed(str(path), error) from error


def _module_of(path: Path) -> ModuleType:
    """One that `import` would give too, so that plugins which import each other share their classes."""
    # Its own helpers lie beside it. They come last, so that they can hide no library.
    if str(path.parent) not in sys.path:
        sys.path.append(str(path.parent))
    name = path.stem if _is_imported_as(path) else f"mobkit_plugin_{path.stem}".replace(".", "_")
    source, module = path.read_bytes(), sys.modules.get(name)
    digest = hashlib.sha256(source).hexdigest()
    if not (module and _is_from(module.__file__, path) and loaded.get(path, digest) == digest):
        module = sys.modules[name] = ModuleType(name)
        module.__file__ = str(path)
        try:
            exec(compile(source, module.__file__, "exec"), vars(module))
        except BaseException:
            del sys.modules[name]
            raise
    loaded[path] = digest
    return module


def _is_imported_as(path: Path) -> bool:
    if path.stem in sys.modules:
        return _is_from(getattr(sys.modules[path.stem], "__file__", None), path)
    spec = importlib.util.find_spec(path.stem) if path.stem.isidentifier() else None
    return spec is not None and _is_from(spec.origin, path)


def _is_from(file: str | None, path: Path) -> bool:
    return file is not None and Path(file).resolve() == path


def load_addons() -> list[ModuleType]:
    """Import every module under addons/, in the order of their names. As a plugin does, each declares its parts."""
    return import_all("mobkit.addons", [str(_PACKAGE / "addons")])


@functools.cache
def addon_systems() -> list[System]:
    return [system for module in load_addons() for system in _systems_in(module) if isinstance(system, System)]


def installed_plugins() -> list[System | esper.Processor]:
    """The systems of every package with an entry point in `mobkit.plugins`, which is imported the first time."""
    return [system for found in _installed() for system in _systems_in(found)]


@functools.cache
def _installed() -> list[Any]:
    found = []
    for entry in sorted(entry_points(group=GROUP), key=lambda entry: (entry.name, entry.value)):
        try:
            found.append(entry.load())
        except KernelError:
            raise
        except Exception as error:
            raise _failed(f"the installed plugin {entry.name} ({entry.value})", error) from error
        if (file := getattr(sys.modules[entry.module], "__file__", None)) and Path(file).is_file():
            loaded[Path(file).resolve()] = hashlib.sha256(Path(file).read_bytes()).hexdigest()
    return found


def _systems_in(found: Any) -> list[System | esper.Processor]:
    """Those of a module, of a list, or the one given. A class of processor that has no instance is given one."""
    members: Any = [*vars(found).values()] if isinstance(found, ModuleType) else found
    members = [*members] if isinstance(members, Iterable) else [members]
    instances = [member for member in members if isinstance(member, esper.Processor)]
    systems: list[System | esper.Processor] = []
    for member in members:
        if _is_processor(member):
            is_own = not isinstance(found, ModuleType) or member.__module__ == found.__name__
            if is_own and not any(isinstance(instance, member) for instance in instances):
                systems.append(member())
        elif isinstance(member, esper.Processor) or (isinstance(member, System) and not _is_borrowed(member, found)):
            systems.append(member)
    return systems


def _is_borrowed(system: System, found: Any) -> bool:
    """One of ours, which a module has imported so as to name it."""
    return is_ours(system.function) and system.function.__module__ != getattr(found, "__name__", None)


def _is_processor(member: Any) -> bool:
    """Not a base class, such as `esper.Processor` itself."""
    return isinstance(member, type) and issubclass(member, esper.Processor) and not member.__subclasses__()


def _failed(plugin: str, error: Exception) -> InputError:
    return InputError(f"{plugin} cannot be loaded:\n{_users_lines(error, traceback.extract_tb(error.__traceback__))}")


def fault_in_plugin(error: Exception) -> str | None:
    """The user's part of the traceback, if the error came by way of a plugin's code, compiled or not."""
    frames = list(
        dropwhile(lambda frame: Path(frame.filename) not in loaded, traceback.extract_tb(error.__traceback__))
    )
    in_kernel = any(str(path) in note for path in loaded for note in getattr(error, "__notes__", ()))
    return _users_lines(error, frames) if frames or in_kernel else None


def _users_lines(error: Exception, frames: Iterable[traceback.FrameSummary]) -> str:
    theirs = [f for f in frames if not (_PACKAGE in Path(f.filename).parents or "importlib" in f.filename)]
    return "".join([*traceback.format_list(theirs[-5:]), *traceback.format_exception_only(error)]).rstrip()

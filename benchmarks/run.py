"""Runs the named benchmarks, or all of them, and fails if any misses its target."""

import subprocess
import sys
from importlib import import_module

BENCHMARKS = {
    **{name: f"crowds.{name}" for name in ("flock", "horde", "town", "zoo", "arena")},
    **{name: f"scaling.{name}" for name in ("cores", "growth", "memory", "spawning", "churn")},
    **{name: f"{name}.main" for name in ("paths", "replanning", "plugins", "importing", "features", "viewer", "start")},
    "saves": "saves.save_and_load",
    "seek": "saves.seek",
}
# The peers need programs that `make bench-peers` installs, and run only by name.
EVERY = BENCHMARKS | {"peers": "peers.main"}

if __name__ == "__main__":
    names = sys.argv[1:] or list(BENCHMARKS)
    if unknown := set(names) - EVERY.keys():
        sys.exit(f"there is no benchmark {unknown.pop()!r}; choose from: {', '.join(EVERY)}")
    if len(names) == 1:
        module, function = EVERY[names[0]].split(".")
        sys.exit(None if getattr(import_module(module), function)() else f"{names[0]} missed its target")
    # Each has a process of its own, so that none inherits the memory or the declarations of another.
    missed = [name for name in names if subprocess.run([sys.executable, __file__, name]).returncode]
    sys.exit(f"missed: {', '.join(missed)}" if missed else None)

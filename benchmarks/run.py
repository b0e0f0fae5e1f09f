"""Runs the named benchmarks, or all of them, and fails if any misses its target."""

import sys

import crowds
import paths
import peers
import scaling
import start

BENCHMARKS = {
    "flock": crowds.flock,
    "horde": crowds.horde,
    "town": crowds.town,
    "zoo": crowds.zoo,
    "arena": crowds.arena,
    "cores": scaling.cores,
    "growth": scaling.growth,
    "memory": scaling.memory,
    "spawning": scaling.spawning,
    "churn": scaling.churn,
    "paths": paths.main,
    "start": start.main,
}
# These need programs that `make bench-peers` installs, and run only by name.
EVERY = BENCHMARKS | {"peers": peers.main}

if __name__ == "__main__":
    if unknown := set(sys.argv[1:]) - EVERY.keys():
        sys.exit(f"there is no benchmark {unknown.pop()!r}; choose from: {', '.join(EVERY)}")
    missed = [name for name in sys.argv[1:] or BENCHMARKS if not EVERY[name]()]
    sys.exit(f"missed: {', '.join(missed)}" if missed else None)

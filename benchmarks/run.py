"""Runs the named benchmarks, or all of them, and fails if any misses its target."""

import sys

import crowds
import paths
import start

BENCHMARKS = {
    "flock": crowds.flock,
    "horde": crowds.horde,
    "town": crowds.town,
    "zoo": crowds.zoo,
    "arena": crowds.arena,
    "unreachable": crowds.unreachable,
    "paths": paths.main,
    "start": start.main,
}

if __name__ == "__main__":
    if unknown := set(sys.argv[1:]) - BENCHMARKS.keys():
        sys.exit(f"there is no benchmark {unknown.pop()!r}; choose from: {', '.join(BENCHMARKS)}")
    missed = [name for name in sys.argv[1:] or BENCHMARKS if not BENCHMARKS[name]()]
    sys.exit(f"missed: {', '.join(missed)}" if missed else None)

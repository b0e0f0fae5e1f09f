"""How cases came out, and the files that say so."""

import json
import re
import zlib
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any, Literal


@dataclass(frozen=True)
class Failure:
    """A check that failed."""

    check: str
    about: str
    tick: int
    reason: str
    entities: list[int]

    def __str__(self) -> str:
        return f"tick {self.tick}: {self.check}: {self.reason}" + f" ({self.about})" * bool(self.about)


@dataclass
class Result:
    """One case. It is an "error" if it raised, if its process died, or if it is required and missing."""

    case: str  # SCENARIO:ROTATION:SEED
    scenario: str
    rotation: int | None = None
    seed: int | None = None
    outcome: Literal["passed", "failed", "error"] = "error"
    ticks: int = 0  # that were run
    seconds: float = 0.0
    state_hash: str = ""
    failures: list[Failure] = field(default_factory=list)
    error: str = ""
    rerun: str = ""  # a command
    trace: list[dict[str, Any]] = field(default_factory=list, repr=False)

    @property
    def passed(self) -> bool:
        return self.outcome == "passed"

    @property
    def reasons(self) -> list[str]:
        """A line for each thing that went wrong."""
        return [*map(str, self.failures), *self.error.strip().splitlines()[-1:]]

    @property
    def trace_file(self) -> str | None:
        """Where its trace goes. The checksum keeps apart names that differ only in what a file name cannot hold."""
        stem = re.sub(r"[^A-Za-z0-9_]+", "-", self.case).strip("-")[-120:]
        return f"traces/{stem}.{zlib.crc32(ascii(self.case).encode()):08x}.json" if self.trace else None

    def as_json(self) -> dict[str, Any]:
        return vars(self) | {"failures": list(map(asdict, self.failures)), "trace": self.trace_file}


@dataclass(frozen=True)
class Report:
    """Every case, in the order of the files whatever the order in which they finished."""

    results: list[Result]
    seconds: float

    @property
    def cases(self) -> int:
        return len(self.results)

    @property
    def passed(self) -> int:
        return sum(result.passed for result in self.results)

    @property
    def failed(self) -> int:
        """All that did not pass, errors included."""
        return self.cases - self.passed

    @property
    def errors(self) -> int:
        return sum(result.outcome == "error" for result in self.results)

    @property
    def ok(self) -> bool:
        return self.cases > 0 and not self.failed

    def as_json(self) -> dict[str, Any]:
        totals = {name: getattr(self, name) for name in ("ok", "cases", "passed", "failed", "errors", "seconds")}
        return totals | {"results": [result.as_json() for result in self.results]}

    def write(self, folder: str | Path) -> None:
        """Write `report.json`, and a trace for each case that has one."""
        _write_json(Path(folder, "report.json"), self.as_json(), indent=2)
        for result in self.results:
            if result.trace_file:
                _write_json(Path(folder, result.trace_file), result.as_json() | {"trace": result.trace}, indent=None)


def _write_json(path: Path, value: Any, indent: int | None) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(json.dumps(value, indent=indent) + "\n")

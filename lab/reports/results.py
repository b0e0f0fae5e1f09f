"""How cases came out, and the files that say so."""

import json
import re
import zlib
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any, Literal, TypeAlias

from .page import render_page
from .plots import Plot

# The last four are the wilderness's, where an error is a "harness_error".
Outcome: TypeAlias = Literal[
    "passed", "failed", "error", "aborted", "target_failed", "scenario_incomplete", "observed", "harness_error"
]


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
    outcome: Outcome = "error"
    ticks: int = 0  # that were run
    seconds: float = 0.0
    state_hash: str = ""
    failures: list[Failure] = field(default_factory=list)
    error: str = ""
    rerun: str = ""  # a command
    details: dict[str, Any] = field(default_factory=dict)  # of a run in the wilderness
    trace: list[dict[str, Any]] = field(default_factory=list, repr=False)
    plot: Plot | None = field(default=None, repr=False)
    recording: dict[str, bytes] = field(default_factory=dict, repr=False)  # the files of a bundle, in writing order
    recording_error: str = ""  # why a failure has none
    plugins: tuple[str, ...] = field(default=(), repr=False)  # the files that it was run with

    @property
    def passed(self) -> bool:
        """Whether its outcome is "passed"."""
        return self.outcome == "passed"

    @property
    def failed(self) -> bool:
        """Anything but a pass, unless the run is not graded and was seen to its end."""
        return self.outcome not in ("passed", "observed")

    @property
    def view(self) -> str:
        """The command that runs it again in the viewer."""
        return self.rerun and f"{self.rerun} --view"

    @property
    def reasons(self) -> list[str]:
        """A line for each thing that went wrong."""
        return [*map(str, self.failures), *self.error.strip().splitlines()[-1:]]

    @property
    def stem(self) -> str:
        """For its files. The checksum keeps apart names that differ only in what a file name cannot hold."""
        stem = re.sub(r"[^A-Za-z0-9_]+", "-", self.case).strip("-")[-120:]
        return f"{stem}.{zlib.crc32(ascii(self.case).encode()):08x}"

    @property
    def trace_file(self) -> str | None:
        """Where `Report.write` puts its trace, from the report's folder, or None if it has no trace."""
        return f"traces/{self.stem}.json" if self.trace else None

    @property
    def recording_folder(self) -> str | None:
        """A bundle is never written over, so one with other contents has another name."""
        return f"recordings/{self.stem}.{zlib.crc32(b''.join(self.recording.values())):08x}" if self.recording else None

    def replay_words(self, folder: Path) -> list[object]:
        """The command that plays its recording, once the report has been written to a folder."""
        plugins = [f"--plugin={plugin}" for plugin in self.plugins]
        return ["mobkit", "view", folder.absolute() / (self.recording_folder or ""), *plugins]

    def as_json(self) -> dict[str, Any]:
        """Its entry in `report.json`, as plain data."""
        files = {"trace": self.trace_file, "recording": self.recording_folder}
        fields = vars(self) | {"failures": list(map(asdict, self.failures)), "view": self.view} | files
        return {name: value for name, value in fields.items() if name not in ("plot", "plugins")}


@dataclass(frozen=True)
class Report:
    """Every case, in the order of the files whatever the order in which they finished."""

    results: list[Result]
    seconds: float

    @property
    def cases(self) -> int:
        """Those that count: all but the runs that were only observed."""
        return self.passed + self.failed

    @property
    def passed(self) -> int:
        """How many cases passed."""
        return sum(result.passed for result in self.results)

    @property
    def failed(self) -> int:
        """How many did not, errors included."""
        return sum(result.failed for result in self.results)

    @property
    def observed(self) -> int:
        """How many runs in the wilderness were watched, and not graded."""
        return len(self.results) - self.cases

    @property
    def errors(self) -> int:
        """How many cases raised, died or were missing."""
        return sum(result.outcome in ("error", "harness_error") for result in self.results)

    @property
    def ok(self) -> bool:
        """Whether there were cases, and none failed."""
        return bool(self.results) and not self.failed

    def by_scenario(self) -> dict[str, list[Result]]:
        """The results of each scenario, by its name."""
        scenarios: dict[str, list[Result]] = {}
        for result in self.results:
            scenarios.setdefault(result.scenario, []).append(result)
        return scenarios

    def as_json(self) -> dict[str, Any]:
        """What `--json` prints, as plain data."""
        names = ("ok", "cases", "passed", "failed", "errors", "observed", "seconds")
        return {name: getattr(self, name) for name in names} | {"results": [r.as_json() for r in self.results]}

    def write(self, folder: str | Path) -> None:
        """Write `report.html` and `report.json`, and the trace and the recording of each case that has them."""
        for result in self.results:
            if result.trace_file:
                _write(Path(folder, result.trace_file), _json(result.as_json() | {"trace": result.trace}))
            if bundle := result.recording_folder:
                for name, content in result.recording.items():
                    _write(Path(folder, bundle, name), content)
        _write(Path(folder, "report.json"), _json(self.as_json(), indent=2))
        _write(Path(folder, "report.html"), render_page(self, Path(folder)).encode())


def _json(value: Any, indent: int | None = None) -> bytes:
    return f"{json.dumps(value, indent=indent)}\n".encode()


def _write(path: Path, content: bytes) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content)

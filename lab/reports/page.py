"""A report as one HTML page, which runs no script and fetches nothing."""

import shlex
import subprocess
import sys
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from ...ecs.errors import printable

MAX_DETAILED = 1_000  # failures; `report.json` has the rest


def render_page(report: Any, folder: Path) -> str:
    """Only the template reads most of a `Report`, so it goes by no type here."""
    import jinja2

    pages = jinja2.Environment(
        autoescape=True, undefined=jinja2.StrictUndefined, finalize=_printable, trim_blocks=True, lstrip_blocks=True
    )
    template = pages.from_string(Path(__file__).with_suffix(".html").read_text(encoding="utf-8"))
    failures = [result for result in report.results if result.failed]
    detailed = failures[:MAX_DETAILED] + [r for r in report.results if r.details and not r.failed][:MAX_DETAILED]
    scenarios = sorted(report.by_scenario().items(), key=lambda item: not any(result.failed for result in item[1]))
    return template.render(
        report=report,
        rotations=sorted({result.rotation for result in report.results if result.rotation is not None}),
        scenarios=scenarios,
        detailed=detailed,
        anchors={result.case: result.stem for result in detailed},
        left_out=max(len(failures) - MAX_DETAILED, 0),
        replay=lambda result: shell_line(result.replay_words(folder)),
    )


def shell_line(words: Iterable[object]) -> str:
    """A command, quoted for this machine's shell. That of Windows does not know single quotes."""
    return (subprocess.list2cmdline if sys.platform == "win32" else shlex.join)([str(word) for word in words])


def _printable(value: Any) -> Any:
    """Escaping leaves control characters in, and those that reverse text or that UTF-8 cannot hold."""
    if isinstance(value, str) and not value.isprintable() and not hasattr(value, "__html__"):
        return printable(value, keep="\n")
    return value

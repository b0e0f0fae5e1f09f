"""`mobkit lab`."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stdout
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from .options import Json, Mobs, Plugins, Seed, plain, print_json, print_rows

if TYPE_CHECKING:
    from ..lab import Report, Result, Sweep

RESULTS = Path("lab-results")


def lab(
    targets: Annotated[list[str], typer.Argument(metavar="SUITE|PATH...", help="Built-in suites, folders or files.")],
    case: Annotated[str | None, typer.Option(help="Run only this case or scenario. It may have wildcards.")] = None,
    as_json: Json = False,
    junit: Annotated[Path | None, typer.Option(dir_okay=False, help="Write JUnit XML.")] = None,
    out: Annotated[
        Path | None,
        typer.Option(file_okay=False, help=f"For the report and traces. By default {RESULTS}, if a case fails."),
    ] = None,
    workers: Annotated[int | None, typer.Option(min=1, help="Processes. By default, one for each core.")] = None,
    seed: Seed = None,
    plugins: Plugins = None,
    mobs: Mobs = None,
) -> None:
    """Run scenarios in four rotations and over their seeds."""
    from ..lab import Sweep, junit_xml

    with redirect_stdout(sys.stderr):  # A plugin may print.
        report = _run(Sweep(*targets, seed=seed, case=case, plugins=plugins or (), mobs=mobs), workers)
    if as_json:
        print_json(report.as_json())
    else:
        _print_report(report)
    if junit:
        with _writing(junit):
            junit.parent.mkdir(parents=True, exist_ok=True)
            junit.write_bytes(junit_xml(report))
    if out or report.failed:
        with _writing(out or RESULTS):
            report.write(out or RESULTS)
        print(f"The report and any traces are in {plain(out or RESULTS)}", file=sys.stderr)
    if not report.cases:
        print("There are no cases to run, which is a failure.", file=sys.stderr)
    raise typer.Exit(0 if report.ok else 1)


def _run(sweep: "Sweep", workers: int | None) -> "Report":
    sweep.compile()  # It may show a bar of its own.
    with typer.progressbar(
        length=len(sweep.cases), file=sys.stderr, show_pos=True, hidden=not sys.stderr.isatty()
    ) as bar:
        return sweep.run(workers, lambda _: bar.update(1))


@contextmanager
def _writing(path: Path) -> Iterator[None]:
    from ..ecs import InputError

    try:
        yield
    except OSError as error:
        raise InputError(f"{path}: cannot write there: {error.strerror}") from None


def _print_report(report: "Report") -> None:
    scenarios: dict[str, list[Result]] = {}
    for result in report.results:
        scenarios.setdefault(result.scenario, []).append(result)
    tallies = ((name, sum(result.passed for result in results), len(results)) for name, results in scenarios.items())
    print_rows((name, f"{passed}/{cases}" + "  FAILED" * (passed < cases)) for name, passed, cases in tallies)
    for result in report.results:
        if not result.passed:
            lines = [*result.reasons, *[f"rerun: {result.rerun}"] * bool(result.rerun)]
            print(plain("\n  ".join([f"\n{result.outcome.upper()} {result.case}", *lines])))
    print(f"\n{report.cases} cases: {report.passed} passed, {report.failed} failed, in {report.seconds:.1f} s")

"""`mobkit lab`."""

import sys
import traceback
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stdout
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from .options import Json, Mobs, Plugins, Seed
from .printing import plain, print_json, print_rows
from .sweeping import INTERRUPTED, Scheduler, Send, Workers, sweeping
from .viewing import show

if TYPE_CHECKING:
    from ..lab import Report, Result, Sweep

RESULTS = Path("lab-results")
LEAD_IN = 600  # ticks before its first failure at which the viewer opens a case


def lab(
    targets: Annotated[list[str], typer.Argument(metavar="SUITE|PATH...", help="Built-in suites, folders or files.")],
    case: Annotated[str | None, typer.Option(help="Run only this case or scenario. It may have wildcards.")] = None,
    as_json: Json = False,
    junit: Annotated[Path | None, typer.Option(dir_okay=False, help="Write JUnit XML.")] = None,
    out: Annotated[Path, typer.Option(file_okay=False, help="For the report, traces and recordings.")] = RESULTS,
    view: Annotated[bool, typer.Option("--view", help="Run one case, and open it in the viewer.")] = False,
    screenshot: Annotated[Path | None, typer.Option(help="With --view: a PNG of where it fails or ends.")] = None,
    workers: Workers = None,
    scheduler: Scheduler = None,
    send: Send = None,
    seed: Seed = None,
    plugins: Plugins = None,
    mobs: Mobs = None,
) -> None:
    """Run scenarios in four rotations and over their seeds."""
    from ..lab import Executor, Sweep, junit_xml

    Executor(workers, scheduler, send or ())  # Refuse bad ones before the wait.
    with redirect_stdout(sys.stderr):  # A plugin may print.
        sweep = Sweep(*targets, seed=seed, case=case, plugins=plugins or (), mobs=mobs)
        sweep.compile()  # It may show a bar of its own.
    if view or screenshot:
        return _view(sweep, screenshot)
    try:
        with sweeping(len(sweep.cases)) as advance:
            report, stopped = sweep.run(workers, advance, scheduler, send or ()), False
    except KeyboardInterrupt:
        report, stopped = sweep.report(), True
    if as_json:
        print_json(report.as_json())
    else:
        _print_report(report)
    if junit:
        with _writing(junit):
            junit.parent.mkdir(parents=True, exist_ok=True)
            junit.write_bytes(junit_xml(report))
    with _writing(out, matters=out != RESULTS or report.failed > 0):
        report.write(out)
        print(f"The report is {plain(out / 'report.html')}", file=sys.stderr)
    if not report.results:
        print("There are no cases to run, which is a failure.", file=sys.stderr)
    raise typer.Exit(INTERRUPTED if stopped else 0 if report.ok else 1)


def _view(sweep: "Sweep", screenshot: Path | None) -> None:
    from ..ecs import InputError
    from ..lab.scenarios.replay import relive, spotlight

    if len(sweep.cases) != 1:
        example = "".join(f", as in --case {case.name}" for case in sweep.cases[:1])
        raise InputError(f"the viewer shows one case, and there are {len(sweep.cases)}: choose it{example}")
    trial = sweep.cases[0].start()
    sim, error = trial.sim, relive(trial)
    reasons = [*map(str, trial.failures), *(traceback.format_exception(error) if error else ())]
    print(plain("\n".join(reasons) or f"It ran to tick {sim.tick}, and no check failed."))
    end = trial.failures[0].tick if trial.failures else sim.tick
    opening = max(end - LEAD_IN, 0) if reasons or screenshot else 0
    subject = spotlight(trial, opening, end)
    ticks = end - opening if screenshot else None
    if written := show(sim, ticks=ticks, screenshot=screenshot, select=subject, overlays=["trails"]):
        print("Wrote", plain(written))


@contextmanager
def _writing(path: Path, matters: bool = True) -> Iterator[None]:
    from ..ecs import InputError

    try:
        yield
    except OSError as error:
        if matters:
            raise InputError(f"{path}: cannot write there: {error.strerror}") from None
        print(f"There is no report, since {path} cannot be written: {error.strerror}", file=sys.stderr)


def _print_report(report: "Report") -> None:
    print_rows((name, _tally(results)) for name, results in report.by_scenario().items())
    for result in report.results:
        if result.failed and result.outcome != "aborted":
            lines = [*result.reasons, *[f"rerun: {result.rerun}"] * bool(result.rerun)]
            print(plain("\n  ".join([f"\n{result.outcome.upper()} {result.case}", *lines])))
    observed = f", and {report.observed} ungraded runs" * bool(report.observed)
    print(
        f"\n{report.cases} cases: {report.passed} passed, {report.failed} failed{observed}, in {report.seconds:.1f} s"
    )


def _tally(results: list["Result"]) -> str:
    outcomes = Counter(result.outcome for result in results)
    passed, observed = outcomes.pop("passed", 0), outcomes.pop("observed", 0)
    score = f"{observed} OBSERVED" if observed else f"{passed}/{len(results)}"
    return "  ".join([score, *map(str.upper, outcomes)])

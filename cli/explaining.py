"""`mobkit explain`."""

import dataclasses
import json
from typing import TYPE_CHECKING, Annotated, TypeAlias

import typer

from .builds import CutBox, Ground, Pad, build_keys
from .options import Json, Mobs, Plugins, Quirks, SceneName, Seed, Threads
from .printing import print_json, print_rows
from .starting import start

if TYPE_CHECKING:
    from ..mobs.explain.explanation import Explanation
    from ..mobs.explain.scoreboard import Scoreboard

Rows: TypeAlias = list[tuple[object, object]]
BAR = 12  # characters


def explain(
    entity: Annotated[str, typer.Option(help="The name that it was spawned with, or its id.")],
    scene: SceneName = "village",
    tick: Annotated[int, typer.Option(min=0, help="How many ticks to run first.")] = 1,
    pad: Pad = None,
    ground: Ground = None,
    box: CutBox = None,
    quirks: Quirks = None,
    as_json: Json = False,
    seed: Seed = None,
    threads: Threads = None,
    plugins: Plugins = None,
    mobs: Mobs = None,
) -> None:
    """Say what a mob is doing at a tick, what it is not, and why."""
    from ..ecs import InputError
    from ..mobs.overlays.registry import all_sections, checked_row
    from ..mobs.overlays.world_view import WorldView

    sim = start(scene, seed, threads, plugins, mobs, build=build_keys(scene, pad, ground, box), quirks=quirks)
    subject = int(entity) if entity.isdecimal() and len(entity) < 19 else sim.entity(entity)
    sim.step(tick)
    if subject not in sim.world:
        raise InputError(f"the entity {entity} is not in the world at tick {tick}")
    answer = sim.explain(subject)
    if as_json:
        return print_json({"entity": subject, "tick": sim.tick, **dataclasses.asdict(answer)})
    rows: Rows = [("entity", subject), ("tick", sim.tick), ("target", answer.target or "none")]
    if answer.activity:
        rows.append(("activity", answer.activity))
    if answer.route:
        rows.append(("route", answer.route))
    if answer.quirks:
        rows.append(("quirks", ", ".join(f"{key} = {json.dumps(value)}" for key, value in answer.quirks.items())))
    rows += _candidate_rows(answer)
    if answer.utility:
        rows += _score_rows(answer.utility)
    view = WorldView(sim, subject)
    for section in all_sections():
        if section.printed and (summary := section.summary_for(view, subject)) is not None:
            listed = map(checked_row, section.function(view, subject))
            rows += [(section.title, summary), *((f"  {row.label}", row.text) for row in listed)]
    print_rows([*rows, ("memories", ""), *((f"  {name}", value) for name, value in answer.memories.items())])


def _candidate_rows(answer: "Explanation") -> Rows:
    """An action that is a single task is left to the scores."""
    sections: dict[tuple[str, str], Rows] = {}
    for candidate in answer.candidates:
        label = f"{'*' if candidate.state == 'running' else ' '} {'  ' * candidate.depth}{candidate.label}"
        sections.setdefault((candidate.policy, candidate.activity), []).append((label, candidate.reason))
    rows: Rows = []
    for (policy, activity), members in sections.items():
        if policy != "utility" or activity == "core" or len(members) > 1:
            rows += [(": ".join(filter(None, (policy, activity))), ""), *members]
    return rows


def _score_rows(board: "Scoreboard") -> Rows:
    heading = "not evaluated yet" if board.scored_at is None else f"as of tick {board.scored_at}"
    rows: Rows = [("scores", heading + (f"; locked since by: {board.lock}" if board.lock else ""))]
    highest = max([1.0, *(score.score or 0 for score in board.scores)])
    for score in board.scores:
        figure = "    -" if score.score is None else f"{score.score:5.3f}"
        bar = "#" * round(BAR * (score.score or 0) / highest)
        label = f"{'*' if score.action == board.action else ' '} {score.action}"
        rows.append((label, f"{figure} {bar:<{BAR}}  {score.reason}"))
        rows += [("", f"{'':<{BAR + 10}}{factor}") for factor in score.factors]
    return rows

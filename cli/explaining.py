"""`mobkit explain`."""

import dataclasses
from typing import Annotated

import typer

from .options import Json, Mobs, Plugins, SceneName, Seed, Threads, print_json, print_rows, start


def explain(
    entity: Annotated[str, typer.Option(help="The name that it was spawned with, or its id.")],
    scene: SceneName = "village",
    tick: Annotated[int, typer.Option(min=0, help="How many ticks to run first.")] = 1,
    as_json: Json = False,
    seed: Seed = None,
    threads: Threads = None,
    plugins: Plugins = None,
    mobs: Mobs = None,
) -> None:
    """Say what a mob is doing at a tick, what it is not, and why."""
    from ..ecs import InputError

    sim = start(scene, seed, threads, plugins, mobs)
    subject = int(entity) if entity.isdecimal() and len(entity) < 19 else sim.entity(entity)
    sim.step(tick)
    if subject not in sim.world:
        raise InputError(f"the entity {entity} is not in the world at tick {tick}")
    answer = sim.explain(subject)
    if as_json:
        return print_json({"entity": subject, "tick": sim.tick, **dataclasses.asdict(answer)})
    rows: list[tuple[object, object]] = [("entity", subject), ("tick", sim.tick), ("target", answer.target or "none")]
    if answer.activity:
        rows.append(("activity", answer.activity))
    sections = list(dict.fromkeys((candidate.policy, candidate.activity) for candidate in answer.candidates))
    for section in sections:
        rows.append((": ".join(filter(None, section)), ""))
        rows += [
            (
                f"{'*' if candidate.state == 'running' else ' '} {'  ' * candidate.depth}{candidate.name}",
                candidate.reason,
            )
            for candidate in answer.candidates
            if (candidate.policy, candidate.activity) == section
        ]
    print_rows([*rows, ("memories", ""), *((f"  {name}", value) for name, value in answer.memories.items())])

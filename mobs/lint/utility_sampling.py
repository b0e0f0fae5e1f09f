"""How often each of a utility mob's actions wins, over made-up situations. One that never does is dead."""

from collections.abc import Mapping
from dataclasses import dataclass, fields
from typing import Any

import numpy as np

from ...components import Attributes
from ...schema.toml import normal_name
from ...systems.linker import Linker
from ...systems.relations import KinRows
from ...terrain import Palette
from ..definitions.library import Library
from ..definitions.utility_keys import ActionTable
from ..linking.brains import TaskNote
from ..linking.minds import Mind
from ..linking.utility import POLICY
from ..spawner import link_type
from .sample_inputs import Key, SampledValues, Values, evaluate_all, is_true

SAMPLES = 20_000
COOLING = 0.3  # the share of samples in which an action with a cooldown is waiting it out
GENERATIONS, BROOD, PARENTS = 30, 1000, 50  # of the search for a situation in which an action wins


@dataclass(frozen=True)
class ActionRecord:
    """How one action fared."""

    action: str
    wins: float  # its share of the samples
    dead: bool  # no situation was found in which it wins, though one was searched for
    why: str = ""  # if it is dead

    def __str__(self) -> str:
        share = "never" if self.dead else f"{self.wins:.1%}" if self.wins >= 0.001 else "under 0.1%"
        return f"{self.action} {share}"


def sample_wins(library: Library, name: str) -> list[ActionRecord]:
    """A record for each action of a type, or none if it does not choose by utility. The answer is always the same."""
    if not library.definition(name).table.utility:
        return []
    linker = Linker(Palette(library.blocks), library)
    kind = link_type(library, name, linker, KinRows())
    table = kind.definition.table
    bounds = _memory_bounds(kind.mind)
    ranges = {memory: ends for memory, ends in bounds.items() if not isinstance(ends, str)}
    inputs = SampledValues(linker.memories, ranges, float(kind.prefab[Attributes]["follow_range"][0]))
    tasks = {note.activity: note for note in kind.mind.tasks if note.policy == POLICY and note.entry.parent < 0}
    actions = [_SampledAction(name, action, tasks[name], inputs) for name, action in table.utility.actions.items()]
    for flag in sorted(bounds.keys() - ranges.keys()):
        inputs.tie(flag, bounds[flag])
    return _Contest(actions, inputs, table.utility.jitter).records()


def _memory_bounds(mind: Mind) -> dict[str, Any]:
    """The range of each number that has one, and the condition that each flag implies."""
    bounds = {}
    for use in mind.sensors:
        if declared := getattr(use.part.settings, "memory_bounds", None):
            bounds |= declared({field.name: use.value(field.name) for field in fields(use.part.settings)})
    counters = {name: (counter.min, counter.max) for name, counter in mind.table.counters.items()}
    return {normal_name(name): bound for name, bound in bounds.items()} | counters


class _SampledAction:
    def __init__(self, name: str, table: ActionTable, task: TaskNote, inputs: SampledValues) -> None:
        self.name, self.base, keys = name, inputs.read(table.base, "1"), task.keys
        self.factors = [
            (inputs.read(f.when), inputs.read(f.times, "1"), inputs.read(f.plus, "0")) for f in table.factors
        ]
        self.refusals = [inputs.read(text) for text in (*table.refuse, *keys.absent)]
        self.needs = [inputs.read(text) for text in (keys.when, *keys.present)]
        self.cooling = inputs.add_coin(name, COOLING if task.entry.cooldown else 0.0)

    def obstacles(self, samples: Mapping[Key, Values]) -> Values:
        """How many things keep it out of the contest."""
        refused = [is_true(evaluate_all(steps, samples)) for steps in self.refusals]
        unmet = [~is_true(evaluate_all(steps, samples)) for steps in self.needs]
        return np.sum([*refused, *unmet, samples[self.cooling]], axis=0)

    def score(self, samples: Mapping[Key, Values]) -> Values:
        """As if nothing refused it."""
        score = evaluate_all(self.base, samples)
        for factor in self.factors:
            when, times, plus = (evaluate_all(steps, samples) for steps in factor)
            with np.errstate(all="ignore"):
                score = np.where(is_true(when) & np.isfinite(times + plus), score * times + plus, score)
        return np.where(np.isfinite(score) & (score > 0), score, 0.0)


class _Contest:
    """No action has the running bonus: one that needs it to win could never have started."""

    def __init__(self, actions: list[_SampledAction], inputs: SampledValues, jitter: float) -> None:
        self.actions, self.inputs, self.jitter = actions, inputs, jitter
        self.random = np.random.default_rng(0)

    def records(self) -> list[ActionRecord]:
        scores, obstacles = self._rate(self.inputs.draw(self.random, SAMPLES))
        weighed = scores * (obstacles == 0) * self.random.uniform(1 - self.jitter, 1 + self.jitter, scores.shape)
        wins = np.bincount(weighed.argmax(axis=0)[weighed.any(axis=0)], minlength=len(self.actions))
        reasons = ["" if count else self._search(number) for number, count in enumerate(wins)]
        return [
            ActionRecord(action.name, int(count) / SAMPLES, bool(why), why)
            for action, count, why in zip(self.actions, wins, reasons, strict=True)
        ]

    def _rate(self, samples: Mapping[Key, Values]) -> tuple[Values, Values]:
        samples = self.inputs.reconciled(samples)
        rated = [(action.score(samples), action.obstacles(samples)) for action in self.actions]
        return np.array([score for score, _ in rated]), np.array([obstacles for _, obstacles in rated])

    def _search(self, number: int) -> str:
        """Breed the situations in which an action comes nearest to winning. Returns why it cannot, or nothing."""
        samples, why = self.inputs.draw(self.random, BROOD, wild=True), ""
        for _ in range(GENERATIONS):
            scores, obstacles = self._rate(samples)
            own, rivals = scores[number] * (1 + self.jitter), scores * (obstacles == 0) * (1 - self.jitter)
            rivals[number] = own * (obstacles[number] == 0)
            if ((rivals.argmax(axis=0) == number) & (rivals[number] > 0)).any():
                return ""
            rivals[number] = 0
            hindrance = obstacles[number] - 0.9 * np.minimum(own / np.maximum(rivals.max(axis=0), 1e-300), 1)
            best = np.argsort(hindrance, kind="stable")[:PARENTS]
            at, rival = best[0], rivals[:, best[0]].argmax()
            if obstacles[number, at]:
                why = "its refusals and conditions never let it in"
            elif not own[at]:
                why = "its score is never above 0"
            else:
                winner = self.actions[rival].name
                why = f"at best it scores {scores[number, at]:.3g}, when {winner} scores {scores[rival, at]:.3g}"
            parents, fresh = self.random.choice(best, BROOD), self.inputs.draw(self.random, BROOD, wild=True)
            rate = min(2 / len(samples), 0.5)
            samples = {
                key: np.where(self.random.random(BROOD) < rate, fresh[key], samples[key][parents]) for key in fresh
            }
        return why

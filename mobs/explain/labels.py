"""Names each goal and task of a mob by its behaviour and by the arguments that tell it from the others."""

from collections.abc import Iterator
from typing import Any, TypeAlias

from ..definitions.mob_keys import GateKeys
from ..linking.brains import TaskNote
from ..linking.minds import GoalNote, Mind
from ..linking.sequences import SequenceStep, StepKeys
from .wording import either

Note: TypeAlias = GoalNote | SequenceStep | TaskNote

_POLICY_KEYS = {*GateKeys.model_fields, *StepKeys.model_fields}
_LONGEST = 32  # characters of a value


class Labels:
    def __init__(self, mind: Mind) -> None:
        self._notes = [(note, _likeness(note)) for note in (*mind.goals, *mind.tasks)]

    def of(self, note: Note) -> str:
        """Such as "nearest(of = player)". One that would look like a neighbour also shows where the two differ."""
        *_, shown = own = _likeness(note)
        if twins := [other for other, likeness in self._notes if other is not note and likeness == own]:
            differing = (pair for pair in _written(note) if any(pair not in _written(twin) for twin in twins))
            shown += [pair for pair in differing if pair[0] != "priority"][:1]
        return f"{note.name}({'; '.join(map(' = '.join, shown))})" if shown else note.name


def _likeness(note: Note) -> tuple[str, str, list[tuple[str, str]]]:
    return note.name, getattr(note, "activity", ""), _subjects(note)


def _subjects(note: Note) -> list[tuple[str, str]]:
    """The first two arguments that name something, without saying one thing twice."""
    first_keys: dict[str, str] = {}
    for key, text in _written(note):
        if key not in _POLICY_KEYS and isinstance(getattr(note.keys, key), str | list) and not text[0].isdigit():
            first_keys.setdefault(text, key)
    return [(key, text) for text, key in first_keys.items()][:2]


def _written(note: Note) -> Iterator[tuple[str, str]]:
    """Each key that the file gives, unless its value is too long for a label."""
    for key, value in note.keys:
        if key in note.keys.model_fields_set and 0 < len(text := _spelt(value)) <= _LONGEST:
            yield key, text


def _spelt(value: Any) -> str:
    if isinstance(value, list):
        return either(value) if all(isinstance(member, str) for member in value) else ""
    return f"{value:g}" if isinstance(value, float) else str(value).lower() if isinstance(value, str | int) else ""

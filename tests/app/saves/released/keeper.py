"""A user's plugin, with one of each thing that a save holds for a user. Kept saves need it as it is."""

from dataclasses import dataclass, field
from enum import IntEnum

from mobkit import Column, Phase, Resource, Rows, Symbol, component, event, system


class Mood(IntEnum):
    CONTENT = 0
    PECKISH = 1


@component
class Appetite:
    hunger: float = 0.0
    meals: int = 0
    mood: Mood = Mood.CONTENT
    likes: Symbol = 0


@event
class Supper:
    entity: int = 0


class Larder(Resource):
    loaves: int


@dataclass
class Diary:
    pages: list = field(default_factory=list)
    friends: set = field(default_factory=set)
    debts: dict = field(default_factory=dict)


@system(Phase.LIFE)
def get_peckish(rows: Rows, appetite: Column[Appetite], larder: Larder) -> None:
    for row in rows:
        appetite[row].hunger += 0.25
        if appetite[row].hunger >= 10:
            appetite[row].hunger, appetite[row].mood = 0.0, Mood.PECKISH
            appetite[row].meals += 1
            larder.loaves -= 1

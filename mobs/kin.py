"""The keys of a mob's TOML that say how it stands with others."""

from ..ecs.documents import Name, Schema


class KinKeys(Schema):
    food: list[Name] = []

"""What a definition takes from the others that it names, by `extends`, `like` or `use`."""

from collections.abc import Collection, Mapping

from ...ecs import unknown
from ...schema.toml import merged, normal_name
from .mob_keys import Table
from .sources import Source

MAX_ANCESTORS = 64


def ancestry(source: Source, key: str, own: Mapping[str, Source], built_in: Collection[str]) -> list[Source]:
    """A definition, the user's own that its `key` names, and so on. The last names a built-in one, or nothing."""
    line = [source]
    while isinstance(parent := normal_name(source.table.get(key)), str) and parent:
        problems, found = source.problems(), source.hides if parent == source.name else own.get(parent)
        if found is None and parent in built_in:
            break
        if found is None and parent != source.name:
            problems.add(key, unknown(source.sort.removesuffix("s"), parent, {*own, *built_in}))
        elif found is None or found in line:
            circle = " -> ".join([*(member.name for member in line), parent])
            problems.add(key, f"this goes round in a circle: {circle}; take one `{key}` out")
        elif len(line) > MAX_ANCESTORS:
            problems.add(key, f"a definition can have {MAX_ANCESTORS} ancestors")
        else:
            line.append(source := found)
        problems.raise_any()
    return line


def flattened(source: Source, key: str, own: Mapping[str, Source], built_in: Collection[str]) -> Table:
    """A table with all that it inherits from the user's others."""
    *heirs, root = ancestry(source, key, own, built_in)
    table = root.table | ({key: normal_name(root.table[key])} if key in root.table else {})
    for heir in reversed(heirs):
        table = merged(table, {name: value for name, value in heir.table.items() if name != key})
    return table

"""The components that an entity of a type starts with."""

from typing import Any

from numpy.typing import NDArray

from ... import components as c
from ...ecs import InputError, layout_of, symbol, symbol_name, unknown
from ...ecs.declarations.records import components, components_by_any_name
from ...schema.toml import Problems, normal_name
from ...systems.api.parameters import schema_of, snake_case
from ...systems.combat.effects import EFFECTS, effect_symbol
from ...systems.navigation.penalties import DEFAULT_PENALTIES
from ...systems.rules import cause_names
from ...terrain import PathType
from ..definitions.catalogues import path_type
from ..definitions.counters import counter_fields
from ..definitions.library import Definition
from ..definitions.random_attributes import check_ranges

Prefab = dict[type, NDArray[Any]]

_AIR_PER_BLOCK = 25  # ticks. A hard swim takes 10
_BODY = (c.Kind, c.Position, c.Velocity, c.Rotation, c.BoundingBox, c.Contact, c.Footing, c.Burning)
_MOB = (c.Attributes, c.Health, c.Breath, c.Controls, c.Equipment, c.Pose, c.Stature, c.Load)
_MIND = (c.Memory, c.Goals, c.Tasks, c.Gaze, c.Navigator, c.Route, c.Waypoints)
# The engine keeps these, and counts on what is in them.
_INTERNAL = {
    *("Agenda", "Brain", "Claims", "Group", "Lists", "MoreMemory", "Ratings", "Utility"),
    *("Counters", "Goals", "Memory", "Route", "Tasks", "Waypoints"),
    *("Effects", "Footing", "Identity", "Kind", "Load", "Parts", "Stature", "Rider", "StartingGear"),
}


def build_prefab(definition: Definition, problems: Problems) -> Prefab:
    """One record of each component. Whatever is wrong is added to `problems`."""
    table, library = definition.table, definition.library
    problems.lines += definition.flaws
    fields: dict[type, dict[str, Any]] = {cls: {} for cls in _BODY + (_MOB + _MIND) * definition.is_mob}

    def blaming(*keys: str) -> Any:
        return problems.within(definition.source_of(*keys).problems()).at(".".join(keys))

    body = _given(table.body)
    if parts := body.pop("parts", None):
        boxes = layout_of(c.Part).pack_all(c.Part(**part.model_dump()) for part in parts)
        fields[c.Parts] = {"count": len(parts), "boxes": boxes}
    fields[c.BoundingBox] = {"eye_height": 0.85 * body.get("height", 1.8), "pushable": definition.is_mob} | body
    attributes = _given(table.attributes)
    if health := attributes.pop("health", None):
        fields[c.Health] = {"points": health, "maximum": health}
    if definition.is_mob:
        fields[c.Attributes] = attributes
        for slot, item in _given(table.equipment).items():
            with blaming("equipment", slot):
                fields[c.Equipment][slot] = library.items.symbol(item)
        with blaming("navigation"):
            fields[c.Navigator] = _navigator(definition)
        if table.counters:
            fields |= counter_fields(table.counters)
        if table.food:
            fields[c.Age] = {}
        if table.taming or table.team:
            fields[c.Allegiance] = {"team": symbol(table.team)}
    if table.immune:
        with blaming("immune"):
            fields[c.Immunities] = {"names": [_immunity(name, library.blocks.block_names()) for name in table.immune]}
    for name, given in table.components.items():
        with blaming("components", name):
            cls = component_named(name)
            if given is not False:
                fields[cls] = fields.get(cls, {}) | component_fields(
                    cls, given, f"components.{name}", definition.source_of("components", name).problems()
                )
            elif cls in _BODY + _MOB + _MIND:
                raise InputError("no entity of this sort can go without it")
    if c.Vehicle in fields and definition.is_mob:
        fields[c.Navigator].setdefault("own_jump", c.Attributes().jump_strength)  # Any more is for a rider to ask.
    if fields.get(c.Navigator):
        fields[c.Navigator].setdefault("max_dive", _max_dive(definition, fields[c.Navigator], fields[c.Breath]))
    if effect := fields.get(c.Blow, {}).get("effect"):
        with blaming("components", "Blow", "effect"):
            effect_symbol(symbol_name(effect))
    if any(fields.get(c.Equipment, {}).values()):
        fields[c.StartingGear] = fields[c.Equipment]
    for name, ranges in table.random_attributes.items():
        with blaming("random_attributes", name):
            if not definition.is_mob:
                raise InputError("only a mob can have these, and `fixed` or components.Motion makes this a thing")
            check_ranges(name, ranges)
    if c.Health in fields:
        fields.setdefault(c.LastHurt, {})
    return {cls: layout_of(cls).pack(values, defaults=True) for cls, values in fields.items()}


def component_fields(cls: type, table: Any, key: str, problems: Problems) -> dict[str, Any]:
    """The stored values for a TOML table of a component's fields."""
    given = _given(problems.validate(schema_of(cls, partial=True), table, key))
    for name, value in given.items():
        with problems.at(f"{key}.{name}"):
            given[name] = layout_of(cls).fields[name].encode(value)
    problems.raise_any()
    return given


def component_named(name: str | type) -> type:
    """The component that a file means by a name, or a class itself, if users may set it."""
    if getattr(getattr(name, "__layout__", None), "role", None) == "component" and isinstance(name, type):
        if not is_settable(name):
            raise InputError(f"{name.__name__} is kept by the engine, and cannot be set")
        return name
    if not isinstance(name, str):
        raise InputError(f"a component is a name, or a class that is declared with @component, not {name!r}")
    for known, cls in components_by_any_name().items():
        if normal_name(name) in (known.lower(), snake_case(known)):
            return component_named(cls)
    raise unknown("component", name, [known for known, cls in components.items() if is_settable(cls)])


def is_settable(cls: type) -> bool:
    return layout_of(cls).name not in _INTERNAL and getattr(cls, "internal", False) is not True


def _given(model: Any) -> dict[str, Any]:
    """The keys that were written, in the order of the schema."""
    return {name: value for name, value in model or () if name in model.model_fields_set}


def _navigator(definition: Definition) -> dict[str, Any]:
    given = _given(definition.table.navigation)
    mode = layout_of(c.Navigator).fields["mode"].encode(given.get("mode", "walk"))
    penalties = dict(DEFAULT_PENALTIES)
    if given.get("cautious", True):
        penalties[PathType.DAMAGE_CAUTIOUS] = -1.0
        if "fire" not in definition.table.immune:
            penalties[PathType.DAMAGE_FIRE] = -1.0
    if mode in (c.Mode.SWIM, c.Mode.AMPHIBIOUS):
        penalties |= {PathType.WATER: 0.0, PathType.WATER_BORDER: 0.0}
    if mode == c.Mode.LAVA:
        penalties |= {PathType.LAVA: 0.0, PathType.DANGER_FIRE: 0.0, PathType.DAMAGE_FIRE: 0.0}
    floats = any(normal_name(goal.get("do")) == "float" for goal in definition.table.goals)
    penalties |= {path_type(name): penalty for name, penalty in given.get("penalties", {}).items()}
    defaults = {"floats": floats or not definition.table.goals}
    return defaults | given | {"mode": mode, "penalties": list(penalties.values())}


def _max_dive(definition: Definition, navigator: dict[str, Any], breath: dict[str, Any]) -> float:
    """A land mob plans a dive on less than half of its air, so that it can always turn back."""
    lungs = c.Breath(**breath)
    drowns = not lungs.gills and "drown" not in definition.table.immune and navigator.get("seeks_air", True)
    return max(lungs.capacity, 1) / _AIR_PER_BLOCK if drowns and navigator["mode"] < c.Mode.AMPHIBIOUS else 0.0


def _immunity(name: str, blocks: list[str]) -> int:
    known = {"fire", *cause_names(), *blocks, *EFFECTS}
    if name not in known:
        raise unknown("cause of damage, block or effect", name, known)
    return symbol(name)

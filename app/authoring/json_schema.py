"""JSON Schema for the TOML files, made from the same declarations that check them."""

from collections.abc import Mapping
from typing import Any, TypeAlias

from pydantic import BaseModel
from pydantic.json_schema import GenerateJsonSchema

from ...components import TIMES, Navigator
from ...ecs.declarations.records import components
from ...mobs import Library
from ...mobs.definitions import mob_keys as keys
from ...mobs.definitions.catalogues import BlockTable, ItemTable
from ...mobs.definitions.sensor_tables import named_sensors
from ...mobs.definitions.utility_keys import ActionTable
from ...mobs.definitions.walk_definition import GATES
from ...mobs.linking.prefab import is_settable
from ...mobs.linking.sequences import SEQUENCE, SequenceKeys, StepKeys
from ...systems.api.behaviour import behaviours
from ...systems.api.parameters import Pluggable, schema_of, snake_case
from ...systems.api.sensor import sensors
from ...systems.blocks.reaction import reactions
from ...terrain.blocks.reactions import ReactionEntry, Trigger
from ..scene import SceneTable
from ..scene.plugin_keys import with_plugin_keys
from .declarations import keys_of, notes_of, summary

Json: TypeAlias = dict[str, Any]

# Keys that the models leave as plain tables, since what they take depends on a `do` or a name; and what each holds.
_OPEN_KEYS = {
    "MobTable": {"goals": "goal", "targets": "goal", "sensors": "listed_sensor", "blocks": "block", "items": "item"},
    "SceneTable": {"mobs": "mob", "blocks": "block", "items": "item", "sensors": "sensor", "models": "model"},
    "ScenarioTable": {"event": "event"},
    "BrainTable": {"core": "task"},
    "ActivityTable": {"tasks": "task"},
    "GroupTable": {"core": "task", "behaviours": "task"},
    "UtilityTable": {"core": "task", "actions": "action"},
    "GateKeys": {"tasks": "task"},
    "SequenceKeys": {"tasks": "step"},
}

# What may be written in place of the form that a model stores.
_SHORT_FORMS = {"time": {"enum": [*TIMES]}, "seeds": {"type": "integer"}, "passengers": {"type": "string"}}


def _ref(name: str) -> Json:
    return {"$ref": f"#/$defs/{name}"}


class _SchemaGenerator(GenerateJsonSchema):
    """TOML has no null, and an editor wants a key's comment rather than a title."""

    def nullable_schema(self, schema: Any) -> Json:
        return self.generate_inner(schema["schema"])

    def field_title_should_be_set(self, schema: Any) -> bool:
        return False

    def model_schema(self, schema: Any) -> Json:
        made, cls = super().model_schema(schema), schema["cls"]
        for name, field in cls.model_fields.items():
            key = made["properties"][field.alias or name]
            if key.get("default", 0) is None:
                del key["default"]
            if note := notes_of(cls).get(name):
                key["description"] = note
            for held in filter(None, (_OPEN_KEYS.get(base.__name__, {}).get(name) for base in cls.__mro__)):
                key["items" if key["type"] == "array" else "additionalProperties"] = {"$holds": held}
            if name in _SHORT_FORMS and key.get("type") in ("array", "number"):
                holder, place = (key, "items") if name == "passengers" else (made["properties"], name)
                holder[place] = {"anyOf": [holder[place], _SHORT_FORMS[name]]}
            if name in ("components", "evaluator"):
                made["properties"][name] = {"$holds": name}
        return made


def _resolved(value: Any) -> Any:
    """pydantic would look for our references among its own, so they pass through it under another name."""
    if isinstance(value, dict):
        return _ref(value["$holds"]) if "$holds" in value else {key: _resolved(value[key]) for key in value}
    return [*map(_resolved, value)] if isinstance(value, list) else value


class JsonSchema:
    """The definitions of every sort of file. The lab and the viewer add theirs with `define` and `choice`."""

    def __init__(self, library: Library) -> None:
        self.defs: dict[str, Json] = {"model": {"type": "object"}}
        self._define_behaviours()
        self._define_sensors(library)
        tables = {name: self._record(cls) for name, cls in components.items() if is_settable(cls)}
        self.defs |= {f"component.{name}": {"anyOf": [table, {"const": False}]} for name, table in tables.items()}
        names = {spelling: _ref(f"component.{name}") for name in tables for spelling in (name, snake_case(name))}
        self.defs["components"] = {"type": "object", "properties": names, "additionalProperties": False}
        for name, table in {
            "block": BlockTable,
            "item": ItemTable,
            "scene": with_plugin_keys(SceneTable),
            "mob": keys.MobTable,
        }.items():
            self.define(name, table)
        self._define_reactions()
        for key in keys_of(Navigator):
            self.defs["Navigator"]["properties"][key.name] |= {"enum": key.choices} if key.choices else {}
        self.defs["mob"]["properties"]["model"] = {"anyOf": [{"type": "string"}, _ref("model")]}

    def document(self, *sorts: str) -> Json:
        """A schema for files of any of some sorts."""
        root = self.defs[sorts[0]] if len(sorts) == 1 else {"type": "object", "anyOf": [*map(_ref, sorts)]}
        title = f"mobkit {' or '.join(sorts)}"
        return {"$schema": GenerateJsonSchema.schema_dialect, **root, "title": title, "$defs": self.defs}

    def define(self, name: str, table: type[BaseModel]) -> Json:
        made = _resolved(table.model_json_schema(schema_generator=_SchemaGenerator))
        self.defs |= made.pop("$defs", {})
        self.defs[name] = made
        return made

    def choice(self, name: str, key: str, options: Mapping[str, Json], shared: Json | None = None) -> None:
        """Define a table whose other keys depend on the value of one."""
        common = (shared or {}).get("properties", {})
        named = {"anyOf": [{"const": option, "description": self._about(options[option])} for option in options]}
        cases = [
            {
                "if": {"properties": {key: {"const": option}}, "required": [key]},
                "then": {"allOf": [table], "propertyNames": {"enum": [*{**common, **self._keys(table), key: 0}]}},
            }
            for option, table in options.items()
        ]
        self.defs[name] = {"type": "object", "properties": common | {key: named}, "required": [key], "allOf": cases}

    def _table(self, table: Json) -> Json:
        return self.defs[table["$ref"].rpartition("/")[2]] if "$ref" in table else table

    def _about(self, table: Json) -> str:
        return self._table(table).get("description", "")

    def _keys(self, table: Json) -> Json:
        return self._table(table)["properties"]

    def _record(self, cls: type) -> Json:
        made = _resolved(schema_of(cls, partial=True).model_json_schema(schema_generator=_SchemaGenerator))
        for key in keys_of(cls):
            made["properties"][key.name] |= {"description": "; ".join(filter(None, (key.type, key.about)))}
            made["properties"][key.name] |= {"enum": key.choices} if key.choices else {}
        return made | {"description": summary(cls.__doc__)}

    def _open(self, name: str, table: Json, required: list[str]) -> Json:
        """Define a table that stands beside the keys of a policy."""
        self.defs[name] = {**table, "additionalProperties": True, "required": required}
        return _ref(name)

    def _part(self, sort: str, part: Pluggable, with_required: bool = True) -> Json:
        required = [key.name for key in keys_of(part.settings) if key.default == "(required)" and with_required]
        return self._open(f"{sort}.{part.name}", self._record(part.settings), required)

    def _define_behaviours(self) -> None:
        plain = {name: self._part("behaviour", part) for name, part in behaviours.items()}
        gates = dict.fromkeys(GATES, self._open("gate", self.define("gate", keys.GateKeys), ["tasks"]))
        steps = {SEQUENCE: self._open("steps", self.define("steps", SequenceKeys), ["tasks"])}
        task, scored = self.define("task", keys.TaskKeys), self.define("action", ActionTable)
        self.choice("goal", "do", plain | steps, self.define("goal", keys.GoalKeys))
        self.choice("step", "do", plain, self.define("step", StepKeys))
        self.choice("task", "do", plain | gates, task)
        self.choice("action", "do", plain | gates, {"properties": task["properties"] | scored["properties"]})
        self.choice("evaluator", "do", plain)

    def _define_reactions(self) -> None:
        """Each trigger takes the reactions that go under it: a list, one table, or a bare name."""
        shared = self.define("reaction", ReactionEntry)
        options = {name: self._part("reaction", part) for name, part in reactions.items()}
        for key in (trigger.key for trigger in Trigger):
            fitting = {name: table for name, table in options.items() if key in reactions[name].on}
            self.choice(key, "do", fitting, shared)
            one, keys = {"anyOf": [_ref(key), {"enum": [*fitting]}]}, self.defs["block"]["properties"]
            keys[key] = {"anyOf": [one, {"type": "array", "items": one}], "description": keys[key]["description"]}

    def _define_sensors(self, library: Library) -> None:
        """A scene may define sensors of its own, so a name that is not known here is let through."""
        options = {name: self._part("sensor", part, with_required=False) for name, part in sensors.items()}
        shared = self.define("sensor", keys.SensorKeys)
        shared["properties"]["parts"] = {"type": "array", "items": {"type": "object"}}
        made = {name: options[table["use"]] for name, table in named_sensors().items() if "use" in table}
        self.choice("sensor", "use", options | made, shared)
        tables = named_sensors() | library.sensors
        names = [{"const": name, "description": table.get("about", "")} for name, table in tables.items()]
        names += [{"const": name, "description": self._about(table)} for name, table in options.items()]
        self.defs["sensor"]["properties"]["use"] = name = {"type": "string", "anyOf": [*names, {"minLength": 1}]}
        self.defs["listed_sensor"] = {"anyOf": [name, _ref("sensor")]}

"""Puts pydantic's complaints about a table into words that say what to change."""

import difflib
import re
from typing import Any, get_args, get_origin

from pydantic import BaseModel

from ..ecs.errors import unknown


def explain(schema: type[BaseModel], problem: Any) -> str:
    """One of the `errors()` of a failed validation."""
    kind, given = problem["type"], problem["input"]
    if kind == "extra_forbidden":
        return _stray_key(schema, problem["loc"])
    if kind == "literal_error":
        return str(unknown("value", str(given), re.findall(r"'([^']*)'", problem["ctx"]["expected"])))
    if kind == "value_error":
        return str(problem["ctx"]["error"])
    if kind == "string_pattern_mismatch" and problem["ctx"]["pattern"].startswith("^#"):
        return f'should be a colour such as "#c04030"; found {given[:60]!r}'
    if kind == "missing":
        return "this key is required"
    wanted = "should be a table" if kind in ("model_type", "dict_type") else problem["msg"].removeprefix("Input ")
    return f"{wanted.replace(' after validation', '')}; found {repr(given)[:60]}"


def _stray_key(schema: type[BaseModel], location: tuple[Any, ...]) -> str:
    """A key is as often in the wrong table as misspelt."""
    key, fields = str(location[-1])[:100], _schema_at(schema, location[:-1]).model_fields
    names = [field.alias or name for name, field in fields.items()]
    homes = [name for name, field in fields.items() if key in getattr(field.annotation, "model_fields", ())]
    if nearest := difflib.get_close_matches(key.lower(), names, 1, 0.8 if homes else 0.65):
        advice = f"did you mean {nearest[0]!r}?"
    elif homes:
        advice = f"did you mean {f'{homes[0]}.{key}'!r}?"
    elif key in schema.model_fields:
        advice = "it belongs further out, so move it above the [header] that it follows"
    else:
        advice = f"choose from: {', '.join(sorted(names))}"
        if len(location) == 1 and getattr(schema, "takes_plugin_keys", False):
            advice += ". Any other needs a plugin or an add-on that declares it"
    return f"unknown key {key!r}; {advice}"


def _schema_at(annotation: Any, location: tuple[Any, ...]) -> Any:
    """The schema of the table that a path of keys leads to."""
    if isinstance(annotation, type) and issubclass(annotation, BaseModel):
        if not location:
            return annotation
        fields = {field.alias or name: field for name, field in annotation.model_fields.items()}
        return _schema_at(fields[location[0]].annotation, location[1:])
    if get_origin(annotation) in (list, dict):
        return _schema_at(get_args(annotation)[-1], location[1:])
    return _schema_at(get_args(annotation)[0], location)

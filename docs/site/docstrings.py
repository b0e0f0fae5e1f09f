"""Teaches Griffe, which reads the source for the API pages, some habits of ours."""

import copy
import re
import textwrap

import griffe

EXAMPLE = re.compile(r"^Example:\n((?:(?:    .*)?(?:\n|\Z))+)", re.MULTILINE)
COMMENT = re.compile(r"  # (?!pyright|noqa)(.+?)(?:  # .*)?$")
DATA_BASES = {"Enum", "IntEnum", "NamedTuple", "ReactionKeys", "Resource", "Schema"}
NOT_A_FIELD = re.compile("_.*|saved_as|engine_only|derived|internal")
TABLE_HEAD = "\n\n| Name | Type | Value | Note |\n|---|---|---|---|\n"


class Habits(griffe.Extension):
    def on_instance(self, *, obj, **_):
        """An `Example:` section is code."""
        if obj.docstring:
            obj.docstring.value = EXAMPLE.sub(_fenced, obj.docstring.value)

    def on_function(self, *, func, **_):
        """A decorator's last overload has the keywords that its docstring lists."""
        if func.overloads and any(each.kind is griffe.ParameterKind.var_keyword for each in func.parameters):
            func.parameters = func.overloads[-1].parameters

    def on_class(self, *, cls, **_):
        """Functions that are assigned in a class are its methods, and the fields of plain data make a table."""
        attributes = [each for each in cls.members.values() if not each.is_alias and each.is_attribute]
        for attribute in attributes:
            if isinstance(attribute.value, griffe.ExprAttribute) and (method := _method_for(attribute)):
                cls.set_member(attribute.name, method)
        is_data = cls.decorators or DATA_BASES & {*map(str, cls.bases)}
        if is_data and cls.docstring and "Attributes:" not in cls.docstring.value:
            fields = [each for each in attributes if not each.docstring and not NOT_A_FIELD.fullmatch(each.name)]
            cls.docstring.value += TABLE_HEAD * bool(fields) + "".join(map(_row, fields))


def _fenced(example):
    return f"```python\n{textwrap.dedent(example[1]).strip()}\n```\n\n"


def _method_for(attribute):
    """As for `strike = melee.strike`. It is None if the value is no function."""
    try:
        function = attribute.modules_collection[attribute.value.canonical_path]
    except KeyError:
        return None
    if function.is_alias or not function.is_function:
        return None
    method = copy.copy(function)
    method.name, method.parameters = attribute.name, griffe.Parameters(*[*function.parameters][1:])
    return method


def _row(field):
    comment = COMMENT.search(field.lines[-1])
    cells = [f"`{code}`" if code else "" for code in (field.name, field.annotation, field.value)]
    return f"| {' | '.join(cells)} | {comment[1] if comment else ''} |\n"

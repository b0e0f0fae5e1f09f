"""Finds the components that a user's code takes from its own mob without having declared them."""

import ast
import inspect
import textwrap
from collections.abc import Iterator
from typing import Any

from ...ecs.jit.fingerprint import is_ours
from ...systems.api.parameters import Pluggable
from .memory_use import with_helpers


def components_taken_by(part: Pluggable) -> list[type]:
    """Those in a `mob.get(...)` of its hooks, or of helpers that they hand the mob to, that it never asks `has` of."""
    calls = [call for hook in part.hooks.values() for call in _calls(hook.py_func, int(part.takes_self), set())]
    return list(dict.fromkeys(cls for method, cls in calls if method == "get" and ("has", cls) not in calls))


def _calls(function: Any, place: int, seen: set[Any]) -> Iterator[tuple[str, type]]:
    """Each method that is called with a component on the parameter in some place."""
    if is_ours(function) or (function, place) in seen or place >= function.__code__.co_argcount:
        return
    seen.add((function, place))
    try:
        tree = ast.parse(textwrap.dedent(inspect.getsource(function)))
    except (OSError, SyntaxError):
        return  # It was not written in a file.
    mob, helpers = function.__code__.co_varnames[place], with_helpers(function)
    for node in ast.walk(tree):
        match node:
            case ast.Call(ast.Attribute(ast.Name(name), method), [argument]) if name == mob:
                named = _value_of(argument, function)
                if getattr(getattr(named, "__layout__", None), "role", None) == "component":
                    yield method, named
            case ast.Call(ast.Name() as callee, arguments):
                named = _value_of(callee, function)
                for index, argument in enumerate(arguments):
                    if getattr(argument, "id", None) == mob and (helper := getattr(named, "py_func", named)) in helpers:
                        yield from _calls(helper, index, seen)


def _value_of(node: ast.expr, function: Any) -> Any:
    if isinstance(node, ast.Attribute):
        return getattr(_value_of(node.value, function), node.attr, None)
    return (function.__globals__ | inspect.getclosurevars(function).nonlocals).get(getattr(node, "id", ""))

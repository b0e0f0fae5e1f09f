"""Every public name has a docstring, and so has each public method and property of a public class."""

import ast
import functools
import importlib
import inspect
import itertools
import sys
from pathlib import Path

import pytest


def is_ours(cls):
    return cls.__module__.startswith("mobkit.")


@functools.cache
def documented_in(source):
    """The classes of a file that have a docstring, and the constants and aliases that are followed by one."""
    tree, names = ast.parse(Path(source).read_text(encoding="utf-8")), set()
    names.update(node.name for node in ast.walk(tree) if isinstance(node, ast.ClassDef) and ast.get_docstring(node))
    for body in (tree.body, *(node.body for node in tree.body if isinstance(node, ast.If))):
        for node, after in itertools.pairwise(body):
            match node, after:
                case ast.Assign([ast.Name(name)]) | ast.AnnAssign(ast.Name(name)), ast.Expr(ast.Constant(str())):
                    names.add(name)
    return names


def has_docstring(name, value):
    """A class's `__doc__` proves nothing, since dataclasses and named tuples are given one."""
    if inspect.isroutine(function := getattr(value, "py_func", value)):
        return bool(function.__doc__)
    ours = [vars(module) for path, module in [*sys.modules.items()] if path.startswith("mobkit.")]
    return any(each.get(name) is value and name in documented_in(each["__file__"]) for each in ours)


def undocumented_members(cls):
    for name in (name for base in filter(is_ours, cls.__mro__) for name in vars(base) if name[0] != "_"):
        member = inspect.getattr_static(cls, name)
        is_method = inspect.isfunction(member) or hasattr(member, "py_func")
        if is_method or isinstance(member, property | functools.cached_property | classmethod | staticmethod):
            if not member.__doc__ and name != "model_post_init":  # That one is pydantic's.
                yield f"{cls.__name__}.{name}"


@pytest.mark.parametrize("module", ["", ".components", ".terrain", ".lab", ".lab.audit", ".render"])
def test_every_public_name_has_a_docstring(module):
    module = importlib.import_module(f"mobkit{module}")
    public = {name: getattr(module, name) for name in module.__all__}
    missing = [name for name, value in public.items() if not has_docstring(name, value)]
    missing += [member for cls in public.values() if inspect.isclass(cls) for member in undocumented_members(cls)]
    assert public and missing == []

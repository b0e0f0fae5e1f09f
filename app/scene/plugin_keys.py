"""The keys that plugins and add-ons add to scenes."""

import functools
import inspect
from collections.abc import Callable
from typing import Annotated, Any, TypeAlias, TypeVar

from pydantic import AfterValidator, Field, TypeAdapter, ValidationError, ValidationInfo, create_model

from ...ecs import InputError
from ...mobs import Library, check_type
from ...schema.toml import Name, Problems
from .keys import SceneTable

SetUp = TypeVar("SetUp", bound=Callable[[Any, Any], object])
Keys = TypeVar("Keys", bound=SceneTable)

scene_keys: dict[str, Callable[[Any, Any], object]] = {}


def scene_key(set_up: SetUp) -> SetUp:
    """Add a top-level key to scenes, named after a function that sets up each simulation whose scene has the key.

    The function runs before anything is spawned, and again whenever a save of that world is loaded. So it should add
    systems and listeners, and leave the world itself alone. Saves find those systems again by themselves.

    Args:
        set_up: A function of the `Simulation` and the key's value. The value's annotation says what the key takes:
            a type that pydantic can check, such as `float`, `list[str]` or `list[MobName]`.

    Raises:
        TypeError: Scenes have a key of that name already, or the function does not take an annotated value.

    Example:
        @scene_key
        def bounty(sim: Simulation, coins: int) -> None:  # `bounty = 5` in a scene
            sim.on(Died, lambda died: print(died.by, "earns", coins))
    """
    if set_up.__name__ in SceneTable.model_fields:
        raise TypeError(f"scenes already have the key {set_up.__name__}")
    _type_of_value(set_up)
    scene_keys[set_up.__name__] = set_up
    return set_up


def _type_of_value(set_up: Callable[..., object]) -> Any:
    parameters = list(inspect.signature(set_up, eval_str=True).parameters.values())
    if len(parameters) != 2 or parameters[1].annotation is inspect.Parameter.empty:
        raise TypeError(f"write it as in `def {set_up.__name__}(sim: Simulation, value: float)`")
    return parameters[1].annotation


def _check_mob(name: str, info: ValidationInfo) -> str:
    if isinstance(info.context, Library) and not check_type(info.context, name).definition.is_mob:
        raise InputError(f"{name} is a thing, and not a mob")
    return name


MobName: TypeAlias = Annotated[Name, AfterValidator(_check_mob)]
"""In the value of a `scene_key`: the name of a type of mob, which the scene must know. It is a `str`."""


def with_plugin_keys(schema: type[Keys]) -> type[Keys]:
    """A scene's schema, with the keys that have been declared so far."""
    return _extended(schema, *scene_keys.values())


@functools.cache
def _extended(schema: Any, *set_ups: Callable[..., object]) -> Any:
    fields: Any = {f.__name__: (_type_of_value(f), Field(None, description=inspect.getdoc(f))) for f in set_ups}
    return create_model(schema.__name__, __base__=schema, **fields)


def plugin_values(table: SceneTable) -> dict[str, Any]:
    """The values that a scene gives to plugins' keys, in the order of their names."""
    return {name: getattr(table, name) for name in sorted(table.model_fields_set & scene_keys.keys())}


def check_plugin_keys(table: SceneTable, library: Library, problems: Problems) -> None:
    """The names of mobs can be checked only now that the scene's definitions have been read."""
    for name, value in plugin_values(table).items():
        try:
            TypeAdapter(_type_of_value(scene_keys[name])).validate_python(value, context=library)
        except ValidationError as error:
            for problem in error.errors():
                problems.add(name, problem["msg"].removeprefix("Value error, "))

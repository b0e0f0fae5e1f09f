"""Declares overlays and inspector sections, ours and users' alike."""

import inspect
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any, NamedTuple, TypeVar, overload

from ...ecs import InputError, unknown
from ...ecs.jit.fingerprint import is_ours
from ...schema.toml import normal_name
from .canvas import Canvas
from .colours import Colour, rgba
from .world_view import WorldView

DIGITS = "1234567890"

Draws = TypeVar("Draws", bound=Callable[[WorldView, Canvas], bool | None])
Lists = TypeVar("Lists", bound=Callable[[WorldView, int], Iterable[Any]])


class InspectorRow(NamedTuple):
    """One row of an inspector section: a `label` on the left in its `colour`, and `text` on the right.

    `bar`, from 0 to 1, draws a bar behind the text. `link` is an entity that a click on the text selects. `depth`
    indents the label by so many steps. `Canvas` lists the colours.
    """

    label: str
    text: Any = ""
    colour: Colour = "white"
    bar: float | None = None
    link: int | None = None
    depth: int = 0


def checked_row(given: Any) -> InspectorRow:
    """What a section yielded, as a row that cannot fail to be drawn."""
    if not isinstance(given, tuple | list):
        raise InputError(f"a section yields an InspectorRow, or a label and its text, and not {given!r}")
    label, text, colour, bar, link, depth = InspectorRow(*given)
    bar, link = None if bar is None else float(bar), int(link) if link else None
    return InspectorRow(str(label), str(text), rgba(colour), bar, link, int(depth))


@dataclass(frozen=True)
class Overlay:
    function: Callable[[WorldView, Canvas], bool | None]
    title: str
    on: bool
    key: str
    of_selected: bool
    extends: str


@dataclass(frozen=True)
class InspectorSection:
    function: Callable[[WorldView, int], Iterable[Any]]
    title: str
    components: tuple[type, ...]
    summary: Callable[[WorldView, int], str | None] | None
    folded: bool
    after: str
    printed: bool

    def summary_for(self, view: WorldView, entity: int) -> str | None:
        """None if the entity has no such section."""
        if not all(view.world.has(entity, cls) for cls in self.components):
            return None
        summary = self.summary(view, entity) if self.summary else ""
        return None if summary is None else str(summary)


_overlays: dict[str, Overlay] = {}
_sections: dict[str, InspectorSection] = {}


@overload
def overlay(function: Draws, /) -> Draws: ...
@overload
def overlay(
    *, title: str = "", on: bool = False, key: int | None = None, of_selected: bool = False, extends: str = ""
) -> Callable[[Draws], Draws]: ...
def overlay(
    function: Any = None,
    /,
    *,
    title: str = "",
    on: bool = False,
    key: int | None = None,
    of_selected: bool = False,
    extends: str = "",
) -> Any:
    """Declare an overlay: a function of a `WorldView` and a `Canvas`, which the viewer calls between ticks.

        @overlay(on=True)
        def thirst(view: WorldView, draw: Canvas) -> None:
            for mob in view.nearest(Thirst):
                draw.label(view.top(mob), view.world.get(mob, Thirst).water, "cyan", follow=mob)

    The function's name is the one for `--overlay`, and one of ours with the same name gives way. It is plain Python,
    and runs at most once a frame while it is switched on. An error in it is shown in its legend.

    Args:
        title: What the list of overlays calls it. By default, its name.
        on: Whether it is switched on when the viewer opens.
        key: The digit that switches it, from 0 to 9. It takes that key from ours.
        of_selected: Whether it is listed among those about the selected mob.
        extends: Another overlay's name. This one then has no switch, and draws just before that one, on its canvas.
            It returns True if that one is to draw nothing.

    Raises:
        TypeError: The function does not take two arguments.
        InputError: `key` is not a digit, or the function is called `all`.
    """
    if key is not None and str(key) not in list(DIGITS):
        raise InputError(f"an overlay's key is a digit from 0 to 9, and not {key!r}")

    def declare(function: Any) -> Any:
        if (name := _name_of(function, "view, draw")) == "all":
            raise InputError("an overlay cannot be called all, which stands for every one")
        digit, words = "" if key is None else str(key), str(title) or name.replace("_", " ").capitalize()
        _register(_overlays, name, Overlay(function, words, on, digit, of_selected, normal_name(extends)))
        return function

    return declare if function is None else declare(function)


@overload
def inspector_section(
    *components: type,
    title: str = "",
    summary: Callable[[WorldView, int], str | None] | None = None,
    folded: bool = False,
    after: str = "",
    printed: bool = True,
) -> Callable[[Lists], Lists]: ...
@overload
def inspector_section(function: Lists, /) -> Lists: ...
def inspector_section(
    *components: Any,
    title: str = "",
    summary: Callable[[WorldView, int], str | None] | None = None,
    folded: bool = False,
    after: str = "",
    printed: bool = True,
) -> Any:
    """Declare a section of the inspector: a function of a `WorldView` and an entity, which yields its rows.

        @inspector_section(Thirst)
        def drinking(view: WorldView, mob: int) -> Iterator[InspectorRow]:
            water = view.world.get(mob, Thirst).water
            yield InspectorRow("water", f"{water:.0%}", "cyan", bar=water)

    A pair of a label and its text will do for a row. The function is plain Python, and runs only while its section
    is open. An error in it is shown in the section.

    Args:
        components: Only an entity with all of these has the section.
        title: Its heading. By default, the function's name. One of ours with the same title gives way.
        summary: A function of the same two arguments, which gives a few words for the heading, or None to leave
            the section out.
        folded: Whether it is shut at first.
        after: The title of the section that it follows, such as "memories". By default, users' sections come first.
        printed: Whether `mobkit explain` prints it too.

    Raises:
        TypeError: The function does not take two arguments.
    """
    if len(components) == 1 and inspect.isfunction(components[0]):
        return inspector_section()(components[0])

    def declare(function: Any) -> Any:
        name = _name_of(function, "view, entity")
        words = str(title) or name.replace("_", " ")
        _register(_sections, words, InspectorSection(function, words, components, summary, folded, after, printed))
        return function

    return declare


def all_overlays() -> dict[str, Overlay]:
    """Those that have a switch, in the order in which they are listed."""
    listed = [(name, each) for name, each in _overlays.items() if not each.extends]
    return dict(sorted(listed, key=lambda pair: (not pair[1].of_selected, not pair[1].key, DIGITS.find(pair[1].key))))


def overlay_keys() -> dict[str, str]:
    """The overlay that each digit switches."""
    ours_first = sorted(all_overlays().items(), key=lambda pair: not is_ours(pair[1].function))
    return {each.key: name for name, each in ours_first if each.key}


def parts_of(name: str) -> list[Overlay]:
    """What extends an overlay, and then the overlay itself."""
    return [*(each for each in _overlays.values() if each.extends == name), _overlays[name]]


def check_overlays() -> None:
    """Refuse one that extends nothing. That is known only once the viewer has declared its own."""
    for each in _overlays.values():
        if each.extends and each.extends not in all_overlays():
            raise unknown(f"overlay for {each.function.__name__} to extend,", each.extends, all_overlays())


def all_sections() -> list[InspectorSection]:
    order = sorted(_sections.values(), key=lambda section: is_ours(section.function))
    for section in [section for section in reversed(order) if section.after in _sections.keys() - {section.title}]:
        order.remove(section)
        order.insert(order.index(_sections[section.after]) + 1, section)
    return order


def _name_of(function: Any, parameters: str) -> str:
    try:
        inspect.signature(function).bind(None, None)
    except TypeError:
        raise TypeError(f"{getattr(function, '__name__', function)!r} must be a function of ({parameters})") from None
    return normal_name(function.__name__)


def _register(known: dict[str, Any], name: str, part: Overlay | InspectorSection) -> None:
    """A user's takes the place of ours of the same name, whichever is declared first."""
    if not is_ours(part.function) or is_ours(known.get(name, part).function):
        known[name] = part

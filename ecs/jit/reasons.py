"""`entity.refuse("text {}", value)` in compiled code. Until somebody asks, it is one test and builds no text."""

from typing import Any

from numba.core import cgutils, errors, types

from .calls import call_template
from .pointers import ENTITY_CALLS, EntityPointerType

MAX_VALUES = 16


def _sort_of(given: Any) -> str:
    """A letter that tells Python how to read a value back: an entity, a place, or a number."""
    if isinstance(given, EntityPointerType):
        return "e"
    if isinstance(given, types.UniTuple | types.NamedUniTuple) and len(given) == 3:
        return "p"
    if isinstance(given, types.Number | types.Boolean):
        return "n"
    raise errors.TypingError(f"refuse() can show numbers, places and entities, and not {given}")


def _type_refuse(args: Any, _keywords: Any) -> Any:
    if len(args) < 2 or not isinstance(args[1], types.StringLiteral):
        raise errors.TypingError('refuse() takes a plain string and then its values, as in refuse("{} left", count)')
    view, text, *given = args
    given = [types.unliteral(kind) for kind in given]
    sorts = "".join(map(_sort_of, given))
    if len(sorts) + 2 * sorts.count("p") > MAX_VALUES:
        raise errors.TypingError(f"refuse() can show {MAX_VALUES} numbers")

    def note(context: Any, builder: Any, _signature: Any, values: Any) -> Any:
        def member(kind: Any, owner: Any, name: str) -> tuple[Any, Any]:
            found = context.typing_context.resolve_getattr(kind, name)
            return found, context.get_getattr(kind, name)(context, builder, kind, owner, name)

        struct, reason = member(view, values[0], "reason")
        with cgutils.if_unlikely(builder, member(struct, reason, "asked")[1]):
            # Python finds the text by its address, so code from the cache needs no table of texts.
            constant = context.insert_const_string(builder.module, f"{sorts} {text.literal_value}".encode().hex())
            address = builder.ptrtoint(constant, cgutils.intp_t)
            context.get_setattr("text", types.none(struct, types.int64))(builder, (reason, address))
            numbers = []
            for sort, kind, value in zip(sorts, given, values[2:], strict=True):
                if sort == "p":
                    numbers += [(kind.dtype, axis) for axis in cgutils.unpack_tuple(builder, value, 3)]
                else:
                    numbers.append(member(kind, value, "row") if sort == "e" else (kind, value))
            kind, array = member(struct, reason, "values")
            start = context.make_array(kind)(context, builder, array).data
            for index, (kind, number) in enumerate(numbers):
                builder.store(context.cast(builder, number, kind, types.float64), cgutils.gep(builder, start, index))
        return cgutils.false_bit

    return types.boolean(view, text, *given), note


ENTITY_CALLS["refuse"] = call_template("refuse", _type_refuse)
ENTITY_CALLS["refuse"].prefer_literal = True  # pyright: ignore[reportAttributeAccessIssue]

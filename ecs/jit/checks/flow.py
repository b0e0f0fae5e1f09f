"""Follows each pointer of a kernel through numba's typed code, and into its helpers, to learn whose data it touches.

Each variable has a set of sources, which grows until it settles. A helper is followed anew for each set of arguments.
"""

import inspect
import operator
import random
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple, TypeAlias, get_origin

import numpy as np
from numba.core import ir, types
from numba.core.analysis import compute_cfg_from_blocks
from numba.core.registry import cpu_target
from numba.np.ufunc.dufunc import DUFunc

from ...declarations.fields import Named
from ...declarations.symbols import is_symbol, symbol, symbol_name
from ..annotations import Column, is_entity, numba_type
from ..fingerprint import is_ours, is_users
from ..reports import SHARED_GENERATOR
from .access import Access, CallSite, NameUse, Origin, Referent, Scope, class_in, note_read, note_write

Sources: TypeAlias = frozenset[Referent]
Argument: TypeAlias = tuple[Any, Sources]  # with its numba type

_LOCAL, _OWN, _OTHER, _ROW, _COUNTER = (
    frozenset([Referent(origin)]) for origin in (Origin.LOCAL, Origin.OWN, Origin.OTHER, Origin.ROW, Origin.COUNTER)
)
# numpy's functions and methods that change their first argument, and those that give a view of it.
_CHANGING = {"fill", "sort", "put", "putmask", "place", "copyto", "fill_diagonal", "put_along_axis", "itemset"}
_VIEWING = {"view", "reshape", "ravel", "transpose", "swapaxes", "moveaxis", "squeeze", "expand_dims", "frombuffer"}
_VIEWING |= {"asarray", "ascontiguousarray", "asfortranarray", "atleast_1d", "atleast_2d", "atleast_3d", "real"}
_VIEWING |= {"broadcast_to", "flip", "flipud", "fliplr", "rot90", "as_strided", "sliding_window_view"}
_typing: Any = cpu_target.typing_context
_CONTAINERS = types.List | types.ListType | types.DictType | types.Set


def trace(kernel: Any, compiled: Any) -> Access:
    """What a freshly compiled kernel uses. Raises `KernelError` if it goes beyond its scope."""
    function, arguments = kernel.py_func, []
    for name in kernel.signature.parameters:
        hint = kernel.hints.get(name)
        cls, origin = class_in(hint), Origin.OWN
        if cls is None:
            origin = Origin.ROWS if numba_type(hint) == types.int32[::1] else Origin.LOCAL
        elif get_origin(hint) is not None:
            origin = Origin.COLUMN if get_origin(hint) is Column else Origin.SHARED
        elif hasattr(cls.__layout__, "words"):
            origin = Origin.SCRATCH if cls.is_per_thread else Origin.SHARED
        elif name == "settings" and is_ours(function):  # The kernel drives a behaviour, or the like.
            origin = Origin.SETTINGS
        arguments.append(frozenset([Referent(origin, None if is_entity(numba_type(hint)) else cls)]))
    tracer = _Tracer(kernel)
    is_in_row = all(source.origin is not Origin.ROWS for sources in arguments for source in sources)
    tracer.follow(_TracedCall(function, tuple(arguments), None, is_in_row), compiled)
    return tracer.access


class _TracedCall(NamedTuple):
    function: Any
    arguments: tuple[Sources, ...]
    site: CallSite | None  # the user's line that has led into it, if it is a function of ours
    is_in_row: bool  # It is made for one entity, and not once for a thread's whole share of the rows.


class _Tracer:
    def __init__(self, kernel: Any) -> None:
        self.access, self.scope, self.checked = Access(), kernel.scope, kernel.checked
        self._results: dict[tuple[_TracedCall, int], Sources] = {}

    def follow(self, call: _TracedCall, compiled: Any) -> Sources:
        """What a call returns."""
        if (key := (call, id(compiled))) not in self._results:
            self._results[key] = _LOCAL  # A `numba.njit` function may call itself.
            self._results[key] = _FunctionTrace(self, call, compiled).settle()
        return self._results[key]


class _FunctionTrace:
    def __init__(self, tracer: _Tracer, call: _TracedCall, compiled: Any) -> None:
        self.tracer, self.access, self.call, self.is_users = tracer, tracer.access, call, not is_ours(call.function)
        self.code, self.returns = compiled.type_annotation, compiled.signature.return_type
        self.graph = compute_cfg_from_blocks(self.code.blocks)
        self.sources: dict[str, Sources] = {}
        self.result: Sources = frozenset()
        self.listed: Sources = _LOCAL  # all that it has put in lists and dicts
        self.block = self.line = 0

    def settle(self) -> Sources:
        order, before = self.graph.topo_order(), None
        while before != (before := (dict(self.sources), self.listed)):
            for self.block in order:
                for step in self.code.blocks[self.block].body:
                    self.line = step.loc.line
                    self._step(step)
            if not self.graph.loops():
                break
        if self.is_users:
            self.access.is_opaque |= any(map(self._links_rows, self._over_rows(self.graph.loops().values())))
        return self.result or _LOCAL

    @property
    def site(self) -> CallSite:
        inside = "" if self.is_users else "the engine"
        return self.call.site or CallSite(self.call.function, self.line, inside, not self.is_users)

    # Each thread has its own share of the rows. Only a walk that treats each row by itself is the same on any number.

    def _over_rows(self, loops: Iterable[Any]) -> list[Any]:
        def origins(loop: Any) -> set[Origin]:
            steps = self.code.blocks[loop.header].find_exprs("iternext")
            return {source.origin for step in steps for source in self._of(step.value)}

        return [loop for loop in loops if origins(loop) & {Origin.ROW, Origin.COUNTER}]

    @property
    def _is_in_row(self) -> bool:
        return self.call.is_in_row or bool(self._over_rows(self.graph.in_loops(self.block)))

    def _links_rows(self, loop: Any) -> bool:
        """Whether a loop can stop early, or carries a variable from one row to the next."""
        blocks, assigned = self.code.blocks, {True: set[str](), False: set[str]()}
        for label, block in blocks.items():
            assigned[label in loop.body].update(step.target.name for step in block.find_insts(ir.Assign))
        exits = {after for label in loop.body - {loop.header} for after, _ in self.graph.successors(label)} - loop.body
        stops = any("Raise" not in type(blocks[label].terminator).__name__ for label in exits)
        return stops or any(name[0] != "$" for name in assigned[True] & assigned[False])

    def _note_use(self, sources: Sources) -> None:
        self.access.is_opaque |= any(source.origin in (Origin.COUNTER, Origin.ROWS) for source in sources)

    def _type(self, variable: Any) -> Any:
        kind = self.code.typemap[variable.name]
        return kind.type if isinstance(kind, types.Optional) else kind

    def _of(self, variable: Any) -> Sources:
        return self.sources.get(variable.name) or _LOCAL

    def _argument(self, variable: Any) -> Argument:
        return self._type(variable), self._of(variable)

    def _step(self, step: Any) -> None:
        if isinstance(step, ir.Assign):
            found = self._value(step.value, self._type(step.target))
            self.sources[step.target.name] = self.sources.get(step.target.name, frozenset()) | found
        elif isinstance(step, ir.Return):
            self.result |= self._of(step.value)
        elif isinstance(step, ir.SetAttr):
            self._store(_members(self._of(step.target), step.attr), step.target, step.attr, step.value)
        elif isinstance(step, ir.SetItem | ir.StaticSetItem):
            if isinstance(self._type(step.target), _CONTAINERS):
                self.listed |= self._of(step.value)
            else:
                self._store(self._index(step.target, step), step.target, self._key(step), step.value)

    def _store(self, places: Sources, target: Any, key: Any, value: Any) -> None:
        kind: Any = _element_type(self._type(target))
        if isinstance(key, str):
            kind = _typing.resolve_getattr(kind, key)
        self._note_use(self._of(value))
        for place in places:
            note_write(self.access, place, self.tracer.scope, self.site)
            if place.label:
                self._keep_whole(self._type(value), kind, place.label.removeprefix("user."))
            self._note_names(self._of(value), place.label, True)

    def _keep_whole(self, given: Any, wanted: Any, what: str) -> None:
        given, wanted = _element_type(given), _element_type(wanted)
        if self.is_users and isinstance(given, types.Float) and isinstance(wanted, types.Integer):
            self.site.refuse(f"{what} is an int, and would cut this float short; use int(), round() or a float")

    def _note_names(self, sources: Sources, label: str, is_stored: bool) -> None:
        for source in sources:
            if source.origin is Origin.NAME:
                self.access.names.setdefault(NameUse(source.label, label, is_stored), self.site.place)

    def _value(self, value: Any, kind: Any) -> Sources:
        if isinstance(value, ir.Arg):
            return self.call.arguments[value.index]
        if isinstance(value, ir.Var):
            return frozenset() if self._type(value) == types.none else self._of(value)
        if isinstance(value, ir.Const) and value.value is None:
            return frozenset()
        if isinstance(value, ir.Yield):
            self.result |= self._of(value.value)
        if not isinstance(value, ir.Expr):
            return _constant(value.value) if self.is_users else _LOCAL
        if value.op in ("null", "undef"):
            return frozenset()
        if value.op == "cast":
            self._keep_whole(self._type(value.value), self.returns, "its result")
        if value.op in ("cast", "iternext", "pair_first"):
            return self._of(value.value)
        if value.op in ("getiter", "exhaust_iter"):
            is_tuple = isinstance(self._type(value.value), types.BaseTuple)
            return self._of(value.value) if is_tuple and value.op != "getiter" else self._loop(value.value)
        if value.op == "build_tuple":
            return _packed(map(self._of, value.items))
        if value.op == "getattr":
            return self._attribute(value, kind)
        if value.op in ("getitem", "static_getitem"):
            return self._loaded(self._index(value.value, value), kind)
        if value.op == "call":
            return self._call(value, kind)
        return self._operation(value, kind)

    def _operation(self, value: Any, kind: Any) -> Sources:
        if value.op == "inplace_binop" and isinstance(self._type(value.lhs), types.Array):
            self._store(self._of(value.lhs), value.lhs, None, value.rhs)
            self._foreign([self._argument(value.rhs)], types.none)
            return self._of(value.lhs)
        if value.op == "binop" and value.fn in (operator.eq, operator.ne, operator.contains):
            for one, other in ((value.lhs, value.rhs), (value.rhs, value.lhs)):
                for label in {source.label for source in self._of(other) if source.origin is Origin.NAME_FIELD} or [""]:
                    self._note_names(self._of(one), label, False)
        return self._foreign([*map(self._argument, value.list_vars())], kind) if value.op != "pair_second" else _LOCAL

    def _attribute(self, value: Any, kind: Any) -> Sources:
        (owner, sources), name = self._argument(value.value), value.attr
        if isinstance(kind, types.BoundFunction):
            return sources
        if isinstance(owner, types.NamedTuple | types.NamedUniTuple):
            return _unpacked(sources, owner.fields.index(name))
        member = getattr(getattr(getattr(owner, "layout", None), "cls", None), name, None)
        if isinstance(member, property):
            return self._call_kernel(member.fget, [(owner, sources)], {})
        if is_entity(owner):
            if name == "row":
                return _ROW if sources == _OWN else _LOCAL
            cls = owner.layout.hints[name]
            if isinstance(kind, types.Record):
                return _component(sources, cls)
            return frozenset([Referent(Origin.SCRATCH if cls.is_per_thread else Origin.SHARED, cls)])
        if isinstance(owner, types.Array) and name in ("shape", "size", "ndim", "dtype"):
            return _length(sources)
        return self._loaded(_members(sources, name), kind)

    def _loaded(self, places: Sources, kind: Any) -> Sources:
        """A number is read, and a pointer is passed on."""
        if not isinstance(kind, types.Number | types.Boolean):
            return places
        found = set()
        for place in places:
            note_read(self.access, place)
            is_known = place.origin in (Origin.ROW, Origin.COUNTER, Origin.NAME, Origin.NAME_FIELD)
            name = Referent(Origin.NAME_FIELD, label=place.label) if place.cls is Named else Referent(Origin.LOCAL)
            found.add(place if is_known else name)
        return frozenset(found)

    def _key(self, step: Any) -> Any:
        """An index, if it is a constant."""
        return getattr(self._type(step.index), "literal_value", None) if isinstance(step.index, ir.Var) else step.index

    def _index(self, target: Any, step: Any) -> Sources:
        (kind, sources), key = self._argument(target), self._key(step)
        if isinstance(kind, types.BaseTuple):
            return _unpacked(sources, key % len(kind) if isinstance(key, int) else None)
        if isinstance(kind, _CONTAINERS):
            return self.listed | sources
        if isinstance(key, str):
            return _members(sources, key)
        variable = step.index if isinstance(step.index, ir.Var) else step.index_var
        given, index = self._argument(variable) if variable else (None, _LOCAL)
        index = _unpacked(index, 0)
        is_own = all(source.origin in (Origin.ROW, Origin.ROWS) for source in index)
        if not any(source.origin is Origin.ROWS for source in sources) and not is_own:
            self._note_use(index)
        if is_entity(kind):
            return _OWN if is_own else _OTHER
        found = set()
        for source in sources:
            if source.origin is Origin.COLUMN:
                source = source._replace(origin=Origin.OWN if is_own else Origin.OTHER)
            elif source.origin is Origin.ROWS and not isinstance(given, types.Array):
                self.access.is_opaque |= index != _COUNTER or not self._is_in_row
                is_one = isinstance(given, types.Integer)
                source = Referent(Origin.LOCAL if isinstance(key, int) else Origin.ROW) if is_one else source
            if isinstance(step, ir.Expr) and isinstance(given, types.Array) and source.origin is not Origin.ROWS:
                note_read(self.access, source)
                source = Referent(Origin.LOCAL)  # It is a copy.
            found.add(source)
        return frozenset(found)

    def _loop(self, variable: Any) -> Sources:
        """What a loop yields. Of two over the rows, one inside the other, only the outer has the row in hand."""
        found = self._elements(*self._argument(variable))
        if self._is_in_row and not isinstance(self._type(variable), types.BaseTuple):
            self._note_use(self._of(variable))
            inner = (Origin.ROW, Origin.COUNTER)
            return frozenset(one._replace(origin=Origin.LOCAL) if one.origin in inner else one for one in found)
        return found

    def _elements(self, kind: Any, sources: Sources) -> Sources:
        if isinstance(kind, types.BaseTuple):
            return _unpacked(sources, None)
        if not isinstance(kind, types.Array):
            return sources | self.listed if isinstance(kind, _CONTAINERS) else sources
        inside = {Origin.ROWS: Origin.ROW, Origin.COLUMN: Origin.OTHER}
        each = frozenset(source._replace(origin=inside.get(source.origin, source.origin)) for source in sources)
        return self._loaded(each, kind.dtype if kind.ndim == 1 else kind)

    def _call(self, call: Any, kind: Any) -> Sources:
        callee, given = self._type(call.func), [*map(self._argument, call.args)]
        named = {name: self._argument(variable) for name, variable in dict(call.kws).items()}
        if call.vararg:
            given += [(one, _unpacked(self._of(call.vararg), at)) for at, one in enumerate(self._type(call.vararg))]
        if isinstance(callee, types.BoundFunction):
            given.insert(0, (callee.this, self._of(call.func)))
        template: Any = getattr(callee, "template", None) or next(iter(getattr(callee, "templates", ())), None)
        if kernel := getattr(template, "kernel", None):
            return self._call_kernel(kernel, given, named)
        if isinstance(callee, types.Dispatcher):
            helper, signature = callee.dispatcher, self.code.calltypes[call]
            compiled = helper.overloads.get(tuple(signature.args))
            if compiled and not compiled.objectmode and hasattr(compiled.type_annotation, "blocks"):
                arguments = _bound(helper.py_func, given, named)
                return self.tracer.follow(_TracedCall(helper.py_func, arguments, None, self._is_in_row), compiled)
            self.access.is_opaque = True
        if isinstance(callee, types.NamedTupleClass) and isinstance(kind, types.BaseNamedTuple):
            return _packed(_bound(callee.instance_class, given, named))
        function = getattr(callee, "typing_key", None)
        if isinstance(callee, types.BoundFunction) and is_entity(callee.this) and hasattr(template, "kernel"):
            return self._entity_call(template.key.__name__, given)
        if function is int or isinstance(callee, types.NumberClass):
            return given[0][1] if given and isinstance(given[0][0], types.Integer) else _LOCAL
        return self._library_call(function, given, named, kind)

    def _entity_call(self, name: str, given: list[Argument]) -> Sources:
        if name == "at":
            return _OWN if given[1][1] == _ROW else _OTHER
        if name == "get":
            return _component(given[0][1], given[1][0].layout.cls)
        if name == "emit":
            self.access.is_opaque |= not self._is_in_row
            queued = Referent(Origin.QUEUED, given[1][0].layout.cls)
            if self.tracer.scope is Scope.NOTHING:
                note_write(self.access, queued, Scope.NOTHING, self.site)
            return frozenset([queued])
        self.access.is_opaque |= self.is_users and name in ("peek", "call")
        return _LOCAL

    def _call_kernel(self, kernel: Any, given: list[Argument], named: dict[str, Argument]) -> Sources:
        function, arguments, caller = kernel.py_func, _bound(kernel.py_func, given, named), None
        if is_ours(function):
            # What a condition reads through `peek` is known only from its text, so its parser answers for that.
            is_pure = all(argument == _LOCAL for argument in arguments) and not any(is_entity(k) for k, _ in given)
            if is_pure or "peek" in function.__code__.co_names:
                return _LOCAL
            caller = self.call.site
            if self.is_users:
                on_entity = bool(given) and is_entity(given[0][0])
                caller = CallSite(self.call.function, self.line, function.__name__, on_entity and arguments[0] == _OWN)
                if on_entity and not caller.is_trusted:
                    self.access.reads_of_others.add(f"{function.__name__}()")
        kinds = [kind for kind, _ in given], {name: kind for name, (kind, _) in named.items()}
        wanted = dict(zip(kernel.signature.parameters, kernel.parameter_types(*kinds), strict=True))
        for name, kind in kernel.signature.bind(*kinds[0], **kinds[1]).arguments.items() if is_users(function) else ():
            self._keep_whole(kind, wanted[name], f"{name} of {function.__name__}()")
        compiled = kernel.helper(tuple(wanted.values()), self.tracer.checked)
        return self.tracer.follow(_TracedCall(function, arguments, caller, self._is_in_row), compiled)

    def _library_call(self, function: Any, given: list[Argument], named: dict[str, Argument], kind: Any) -> Sources:
        name = function[1] if isinstance(function, tuple) else getattr(function, "__name__", function)
        name, module = str(name).rpartition(".")[2], getattr(function, "__module__", None) or ""
        is_drawn = isinstance(getattr(function, "__self__", None), random.Random | np.random.RandomState)
        if is_drawn or module.startswith("numpy.random"):
            self.site.refuse(f"it {SHARED_GENERATOR}")
        if function is symbol and self.is_users:
            return frozenset([Referent(Origin.NAME, label=given[0][0].literal_value)])
        if function is len:
            return _length(given[0][1])
        if function is range and [sources for _, sources in given] == [_COUNTER]:
            return _COUNTER
        if function is enumerate:
            return _packed([_length(given[0][1]), self._elements(*given[0])])
        if function is zip:
            return _packed(self._elements(*each) for each in given)
        changed = (
            given[function.nin :] if isinstance(function, np.ufunc | DUFunc) else given[:1] if name in _CHANGING else []
        )
        for _, sources in [*changed, *([named["out"]] if "out" in named else [])]:
            for source in sources:
                note_write(self.access, source, self.tracer.scope, self.site)
        given = given + list(named.values())
        if _is_users_extension(function, [kind, *(one for one, _ in given)]):
            self.access.is_opaque |= any(is_entity(one) or any(s.cls or s.label for s in held) for one, held in given)
        if given and isinstance(given[0][0], _CONTAINERS):
            self.listed = self.listed.union(*(sources for _, sources in given))
            return self.listed if not isinstance(kind, types.Number) else _LOCAL
        if name in _VIEWING:  # Its rows may be in another order.
            return frozenset(s._replace(origin=Origin.OTHER) if s.origin is Origin.COLUMN else s for s in given[0][1])
        return self._foreign(given, kind)

    def _foreign(self, given: list[Argument], kind: Any) -> Sources:
        """Code that is not followed reads what it is given. A record or an iterator from it may be any of that."""
        found = {
            source for one, sources in given if not is_entity(one) for source in sources if source.cls or source.label
        }
        for _, sources in given:
            self._note_use(sources)
        layouts: list[Any] = [getattr(one, "layout", None) for one, _ in given]
        if isinstance(kind, types.Record) and (named := [one for one in layouts if hasattr(one, "dtype")]):
            return frozenset(source._replace(cls=named[-1].cls) for source in found) or _LOCAL
        for source in found:
            note_read(self.access, source)
        is_new = isinstance(kind, types.Array | types.Number | types.Boolean | types.UnicodeType | types.NoneType)
        return _LOCAL if is_new else _LOCAL | found


def _is_users_extension(function: Any, kinds: list[Any]) -> bool:
    """Whether a call is of an overload, an intrinsic or a jitclass, whose code is not followed."""
    is_jitclass = any(isinstance(kind, types.ClassInstanceType) for kind in kinds)
    return is_jitclass or hasattr(function, "_defn") or (inspect.isfunction(function) and is_users(function))


def _element_type(kind: Any) -> Any:
    return kind.dtype if isinstance(kind, types.Array) else kind


def _length(array: Sources) -> Sources:
    return _COUNTER if any(source.origin is Origin.ROWS for source in array) else _LOCAL


def _component(entity: Sources, cls: type) -> Sources:
    return frozenset([Referent(Origin.OWN if entity == _OWN else Origin.OTHER, cls)])


def _members(sources: Sources, name: str) -> Sources:
    return frozenset(source.member(name) for source in sources)


def _constant(value: Any) -> Sources:
    if isinstance(value, tuple):
        return _packed(map(_constant, value))
    return frozenset([Referent(Origin.NAME, label=symbol_name(value))]) if is_symbol(value) else _LOCAL


def _packed(members: Iterable[Sources]) -> Sources:
    found = frozenset(one._replace(path=(at, *one.path)) for at, member in enumerate(members) for one in member)
    return found if any(source.origin is not Origin.LOCAL for source in found) else _LOCAL


def _unpacked(sources: Sources, place: int | None) -> Sources:
    """One member of a tuple, or any. A source that has no place in it may be in each."""
    fitting = (source for source in sources if place is None or source.path[:1] in ((), (place,)))
    return frozenset(source._replace(path=source.path[1:]) for source in fitting) or _LOCAL


def _bound(function: Any, given: list[Argument], named: dict[str, Argument]) -> tuple[Sources, ...]:
    """The sources of each parameter."""
    signature = inspect.signature(function)
    bound = signature.bind(*(sources for _, sources in given), **{name: one[1] for name, one in named.items()})
    found: Iterator[Any] = (bound.arguments.get(name, _LOCAL) for name in signature.parameters)
    return tuple(_packed(one) if isinstance(one, tuple) else one for one in found)

"""What a world must know of users' behaviours, sensors, facts and reactions before it runs them."""

import warnings
from itertools import takewhile
from typing import Any

from ...ecs import KernelError, Phase, World, symbol
from ...ecs.declarations.records import components
from ...ecs.declarations.slots import placed
from ...ecs.jit.checks.access import Access, instead_of_engines, instead_of_others, label_of
from ...ecs.jit.reports import frame_at
from ...ecs.user_writes import writes_of
from ...schema.toml import normal_name
from ...systems.combat.effects import EFFECTS
from ...systems.conditions.parser import PRIVATE_COMPONENTS
from ...systems.linker import Linker
from ...systems.rules import cause_names

instead_of_others.update(
    Health="use other.heal(points) or other.hurt(amount, cause)",
    Position="use other.teleport(place)",
    Velocity="use other.launch(velocity)",
    Effects="use other.give_effect(effect, level, ticks)",
    Burning="use other.hurt(amount, cause).burn_ticks = ticks",
    Identity="draw random numbers from the mob in hand",
    **dict.fromkeys(("Equipment", "Inventory", "ItemStack"), "use other.give_item(item) or mob.take_item(other)"),
    **dict.fromkeys(("Memory", "MoreMemory", "Lists"), "use mob.tell(other, memory, value)"),
    **dict.fromkeys(("Route", "Gaze", "Controls"), "use mob.tell(other, memory, value), and let its own goals act"),
)
instead_of_engines.update(
    Kind="to make one mob into another, call remove() and spawn(kind, place)",
    Memory="use remember and forget",
    Effects="use give_effect",
    Terrain="use set_block",
    **dict.fromkeys(("Route", "Waypoints"), "use walk_to and stop_walking"),
)

# While mobs think, each writes only these components, its States and those of add-ons.
# Of other mobs, it reads only the rest.
_PRIVATE = {cls.__name__ for cls in PRIVATE_COMPONENTS}
_PRIVATE |= {"MoreMemory", "Lists", "Claims", "Tasks", "Group", "Ratings", "Waypoints", "holds()", "evaluate()"}
_STEADY = {"Identity.id", "Controls.sneak", "Controls.driven"}

# What the engine's `Symbol` fields name, by their label or by the end of it. Any other may hold a user's own name.
_SORTS = {"Kind.name": "mob", "kind": "mob", "Block.name": "block", "block": "block", "Effect.name": "effect"}
_SORTS |= {"effect": "effect", "item": "item", "Block.drops": "item", "Equipment": "item"}
# And those to which a user may add.
_OPEN_SORTS = {"cause": "cause", "memory": "memory", "Slot.name": "memory"}
_SHORT = 4  # letters. Names as short as "rat" and "boar" are all one slip from some other


class UserCode:
    """Those of one world."""

    def __init__(self, world: World) -> None:
        self.world = world
        self._admitted: list[tuple[Any, Any]] = []  # each kernel, and its code at that time

    def has_changed(self) -> bool:
        """Whether a constant has changed, so that they must be published again."""
        return any(kernel.up_to_date is not code for kernel, code in self._admitted)

    def admit(self, linker: Linker) -> None:
        """Check the names that they use, and keep to one thread each phase in which they could race."""
        storage, watch = self.world.storage, self.world.storage.watch
        parts: list[Any] = [part for part in linker.parts if not part.ours]
        admitted = [(part.kernel, part.kernel.up_to_date) for part in parts if part.compiled]
        accesses = {part: part.kernel.access for part in parts if part.compiled}
        stored = {use.name for access in accesses.values() for use in access.names if use.is_stored}
        watch.check_names = lambda access: check_names(access, linker, stored)
        for access in accesses.values():
            watch.check_names(access)
        self._admitted = admitted
        watch.by_hooks = writes_of(hook for part in parts for hook in part.hooks.values())
        watch.has_hooks, watch.accesses = bool(parts), list(accesses.values())
        # Nothing is known of plain Python. It holds the interpreter's lock, so it gains little from threads anyway.
        racing = [part for part in parts if not part.compiled] + racing_parts(accesses, linker.asked_of_others)
        phases = {int(phase) for part in racing for phase in part.phases}
        if any(map(_is_private, _fields_in(linker.asked_of_others))):  # as in `when = "target.anger.most > 0"`
            phases |= {int(Phase.SENSE), int(Phase.SELECT)}
        if watch.one_thread != phases:
            watch.one_thread = phases
            storage.changed()


def racing_parts(accesses: dict[Any, Access], asked_of_others: set[Any]) -> list[Any]:
    """Those that read of another mob what it may be changing, or change what another may be reading."""
    reads = {part: one.reads if part in asked_of_others else one.reads_of_others for part, one in accesses.items()}
    seen = _fields_in(asked_of_others).union(*reads.values())

    def races(part: Any, access: Access) -> bool:
        if tuple(part.phases) == (Phase.PHYSICS,):  # All bodies are on the move.
            return any(label not in _STEADY and not label.endswith(")") for label in reads[part])
        is_seen = (label in seen if label.startswith("user.") else not _is_private(label) for label in access.writes)
        return any(is_seen) or any(map(_is_private, reads[part]))

    return [part for part, access in accesses.items() if access.is_opaque or races(part, access)]


def _fields_in(asked: set[Any]) -> set[str]:
    layouts = [layout for layout in placed if layout.role == "component" and layout.slot in asked]
    return {label_of(layout.cls, name) for layout in layouts for name in layout.fields}


def _is_private(label: str) -> bool:
    name = label.partition(".")[0]
    cls = components.get(name, object)
    is_private = name in _PRIVATE or hasattr(cls, "internal") or cls.__module__.startswith("mobkit.addons.")
    return is_private and label not in _STEADY


def check_names(access: Access, linker: Linker, stored: set[str]) -> None:
    """Raise `KernelError` for a symbol that is surely misspelt, and warn of one that may be.

    A plugin may serve scenes that have other mobs and blocks than this one, and may invent poses, causes or moods.
    """
    if not access.names:
        return
    known = {"mob": linker.kind_names, "block": linker.palette.catalogue.block_names(), "effect": EFFECTS}
    known |= {"item": linker.types.items.names(), "cause": cause_names(), "memory": linker.memories}
    stored = stored | {use.name for use in access.names if use.is_stored}
    known["name"] = stored.union(*known.values())
    for (name, label, is_stored), line in access.names.items():
        symbol(name)  # Cached code holds only the number.
        keys = (label, *label.split(".", 1))
        sort = next((sort for key in keys if (sort := (_SORTS | _OPEN_SORTS).get(key))), "name")
        is_closed = sort in _SORTS.values()
        if not name or name in known[sort] or (name in stored and not (is_closed or is_stored)):
            continue
        nearest = sorted(other for other in known[sort] if _is_slip(normal_name(name), other))
        frame, advice = frame_at(line), f"; did you mean {nearest[0]!r}?" if nearest else ""
        fault = f"in {frame.name}, the scene has no {sort} {name!r}{advice}"
        if is_closed and nearest and len(name) > _SHORT:
            raise KernelError(f"{frame.filename}, line {frame.lineno}: {fault}\n    {frame.line}")
        if is_closed or nearest:
            warnings.warn_explicit(fault, RuntimeWarning, frame.filename, frame.lineno or 0)


def _is_slip(typed: str, meant: str) -> bool:
    """Whether at most one letter is missing, extra or wrong, or two have changed places."""
    for _ in range(2):  # from each end
        same = len([*takewhile(bool, map(str.__eq__, typed, meant))])
        typed, meant = typed[same:][::-1], meant[same:][::-1]
    return max(len(typed), len(meant)) <= 1 or (len(typed) == 2 and typed == meant[::-1])

"""Checks a loaded world, or what users' code has written, before our kernels see it. They do not check indices."""

import bisect
import functools
import graphlib
from collections.abc import Callable, Container, Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np

from ... import components as c
from ...components.brain import LIST_LENGTH, MORE_MEMORIES, Agenda, Brain, Claims, Lists, MoreMemory
from ...components.mind import MAX_MEMORIES
from ...components.navigation import MAX_OPEN_DOORS, MAX_WAYPOINTS
from ...components.utility import Utility
from ...ecs import Identity, InputError, Resource, Snapshot, World, layout_of
from ...ecs.declarations.records import components
from ...ecs.jit.fingerprint import is_ours
from ...ecs.snapshot.capture import blank_of, saved_resources, state_of
from ...ecs.snapshot.migration import check_declared, check_range, leaves
from ...ecs.snapshot.save_checks import save_checks
from ...ecs.user_writes import Writes
from ...mobs import Spawner
from ...mobs.hot_reload import MIND
from ...systems.api.memories import cell_offsets
from ...systems.api.parameters import link_of
from ...systems.navigation.nav_agent import SearchBudget
from ...systems.selection.poi_claims import TicketRequest
from ...systems.sensing.neighbour_grid import MAX_SPECIES
from ...systems.species_registry import SpeciesRegistry
from ...terrain import MAX_COORDINATE, Terrain
from ...terrain.sections import MOST_SHARED, PRIVATE, SIDE, Sections

_FAR = 4 * MAX_COORDINATE
_MEASURES = (c.Contact, c.Gaze, c.Health)  # Any number will do in these, so long as it is one.
_BLOCK_FIELDS = {c.Footing: ("feet", "floor", "ground"), c.FallingBlock: ("state",)}


def check_terrain(snapshot: Snapshot) -> None:
    """This comes before the restore, which makes room for as much terrain as it is told of."""
    values, arrays, key = snapshot.values, snapshot.arrays, "resource/Terrain"
    origin, end = ([values[f"{key}/{axis}{side}"] for axis in "xyz"] for side in "01")
    size = [stop - start for start, stop in zip(origin, end, strict=True)]
    blank = blank_of(Terrain)
    for path, fresh in state_of(Terrain(origin, size)).arrays.items():
        if blank and arrays[path] is blank.arrays[path]:  # It is newer than the save.
            arrays[path] = fresh
        grid, _, name = path.rpartition("/")
        length = values[f"{grid}/used"] if name in Sections.filled else len(fresh)
        if arrays[path].shape != (length, *fresh.shape[1:]):
            raise InputError(f"damaged: the terrain's {name} does not fit its size")
    for grid in ("states", "light"):
        _check_sections(arrays[f"{key}/{grid}/index"], arrays[f"{key}/{grid}/uniform"])
    check_range(arrays[f"{key}/sky"], 0, size[1], "the height of the sky")
    check_range(arrays[f"{key}/light/pages"], 0, 255, "a light")
    check_range(arrays[f"{key}/light/uniform"], PRIVATE, 255, "a light")
    edits = arrays[f"{key}/journal"]
    check_range(edits[edits.any(axis=1)], np.tile(origin, 2) - SIDE, np.tile(end, 2) + SIDE, "the place of an edit")
    check_range(values[f"{key}/revision"], 0, 2**40, "the terrain's revision")
    for name in ("edited", "replaced", "reshaped", "rebuilt", "relit"):
        check_range(arrays.get(f"{key}/{name}", 0), 0, 2**40, "the revision of a chunk")
    check_range(len(values["resource/Bestiary/names"]), 0, MAX_SPECIES, "the number of types")


def _check_sections(index: Any, uniform: Any) -> None:
    check_range(index, 0, len(uniform) - 1, "a section's page")
    uses, private = np.bincount(index.ravel(), minlength=len(uniform)), uniform == PRIVATE
    # So there is a spare page for every section that may come to need one.
    if (uses[private] != 1).any() or np.count_nonzero(~private) > MOST_SHARED:
        raise InputError("damaged: the terrain's pages do not match its sections")


def check_world(spawner: Spawner) -> None:
    world = spawner.world
    if world.resource(SpeciesRegistry).names != [kind.definition.name for kind in spawner.types.values()]:
        raise InputError("damaged: a type is listed twice, or under another name")
    _check_resources(world)
    for check in _all_checks():
        check(spawner)
    for cls in _MEASURES:
        _check_numbers(_held(world, cls), cls, 1e300)
    _check_requests(world)


def guard_writes(spawner: Spawner) -> None:
    """Have what users' code writes to the engine's components checked as a save's content is."""

    world, watch, checks = spawner.world, spawner.world.storage.watch, _all_checks()

    def check_writes(writes: Writes) -> None:
        with _as_a_users_mistake():
            for cls, fields in writes.items():
                _check_column(world, cls, fields)
            for check, classes in checks.items():
                if not writes.keys().isdisjoint(classes):
                    check(spawner)

    def check_requests() -> None:
        with _as_a_users_mistake():
            _check_requests(world)

    watch.check, watch.check_requests = check_writes, check_requests
    watch.guarded = {cls for classes in checks.values() for cls in classes if is_ours(cls)}


@contextmanager
def _as_a_users_mistake() -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise InputError(str(error).removeprefix("damaged: ")) from None


def _check_column(world: World, cls: type, fields: Container[str] | None) -> None:
    """The error names the first entity whose record is at fault."""

    def fault_in(records: Any) -> InputError | None:
        try:
            check_declared(records, layout_of(cls), fields)
            if cls in _MEASURES:
                _check_numbers(records, cls, 1e300, fields)
        except InputError as error:
            return error

    column = world.storage.column(cls)
    if not (fault := fault_in(column if _allows_zeros(cls) else _held(world, cls))):
        return
    rows = world.rows(cls)
    first = bisect.bisect_left(range(len(rows)), True, key=lambda last: bool(fault_in(column[rows[: last + 1]])))
    if first < len(rows):
        fault = InputError(f"{fault_in(column[rows[first : first + 1]])} (entity {world.storage.ids[rows[first]]})")
    raise fault


@functools.cache
def _allows_zeros(cls: type) -> bool:
    """Whether the rows that lack a component pass its check too, so that the others need not be picked out."""
    try:
        check_declared(layout_of(cls).zeros(1), layout_of(cls))
    except InputError:
        return False
    return True


def _held(world: World, cls: type) -> Any:
    rows = world.rows(cls)
    return world.storage.column(cls) if len(rows) == len(world) else world.storage.column(cls)[rows]


def _check_numbers(records: Any, cls: type, limit: float = _FAR, fields: Container[str] | None = None) -> None:
    for field, values in leaves(records, layout_of(cls)):
        if values.dtype.kind == "f" and field.name != "gap" and (fields is None or field.name in fields):
            check_range(values, -limit, limit, field.label)


def _check_resources(world: World) -> None:
    check_range(world.clock.tick, 0, c.FOREVER, "the tick")
    sky, budget = world.resource(c.Environment), world.resource(SearchBudget)
    check_range([sky.time, sky.time_rate, sky.sun_angle], -1e12, 1e12, "the time of day")
    check_range([budget.nodes, budget.nodes_per_mob, budget.debt], -1e15, 1e15, "the budget for searches")
    for resource in saved_resources(world):
        cls = type(resource)
        resource.check(world)
        if is_ours(cls) and cls.check is Resource.check and cls is not Terrain and (blank := blank_of(cls)):
            for key, fresh in blank.arrays.items():
                name = key.split("/", 2)[2]
                if fresh.size and "/" not in name and getattr(resource, name).shape != fresh.shape:
                    raise InputError(f"damaged: {cls.__name__}.{name} has the wrong length")


def _check_ids(spawner: Spawner) -> None:
    storage = spawner.world.storage
    if storage.ids[list(storage.row_of.values())].tolist() != list(storage.row_of):
        raise InputError("damaged: Identity.id is not the entity's id")


def _check_blocks(spawner: Spawner) -> None:
    last = len(spawner.world.resource(Terrain).palette.names) - 1
    for cls, fields in _BLOCK_FIELDS.items():
        for field in fields:
            check_range(spawner.world.storage.column(cls)[field], 0, last, f"{cls.__name__}.{field}")


def _check_riders(spawner: Spawner) -> None:
    world = spawner.world
    under = dict(zip(world.ids(c.Rider), _held(world, c.Rider)["vehicle"].tolist(), strict=True))
    try:
        graphlib.TopologicalSorter({rider: [vehicle] for rider, vehicle in under.items()}).prepare()
    except graphlib.CycleError as error:
        raise InputError(f"damaged: entity {error.args[1][0]} is riding itself") from None


def _check_types(spawner: Spawner) -> None:
    world, types = spawner.world, list(spawner.types.values())
    kinds = _held(world, c.Kind)
    check_range(kinds["species"], 0, len(types) - 1, "Kind.species")
    if (kinds["name"] != np.array([kind.prefab[c.Kind]["name"][0] for kind in types])[kinds["species"]]).any():
        raise InputError("damaged: an entity's type is not the one that it names")
    species = world.storage.column(c.Kind)["species"]
    for cls in MIND:
        allowed = np.array([cls in kind.prefab for kind in types], bool)
        if len(world.rows(cls, c.Kind)) < len(world.rows(cls)) or not allowed[species[world.rows(cls)]].all():
            raise InputError(f"damaged: an entity has {cls.__name__}, and its type does not")
    tables: Any = world.resource(SpeciesRegistry).species

    def check(cls: type, field: str, most: Any, least: int = 0) -> None:
        values = world.storage.column(cls)[field][world.rows(cls)]
        check_range(values.T, least, np.asarray(most)[species[world.rows(cls)]], f"{cls.__name__}.{field}")

    cards = [kind.mind.scoring for kind in types]
    check(c.Goals, "holders", tables["goals"])
    check(c.Goals, "running", (1 << tables["goals"].astype(np.int64)) - 1)
    check(Agenda, "legs", np.maximum(tables["entries"], [scoring.card.tasks_end for scoring in cards]))
    check(Brain, "current", tables["activities"])
    check(Brain, "scheduled", tables["activities"])
    check(Utility, "current", [len(scoring.actions) for scoring in cards])
    for number, kind in enumerate(types):
        for goal, note in enumerate(kind.mind.goals):
            if note.steps:
                steps = world.storage.column(c.Tasks)["of"]["count"][species == number, goal]
                check_range(steps, 0, len(note.steps) - 1, "the step of a sequence")


def _check_memories(spawner: Spawner) -> None:
    world = spawner.world
    room = np.full(len(world), MAX_MEMORIES)
    room[world.rows(MoreMemory)] += MORE_MEMORIES
    check_range(world.storage.column(c.Memory)["count"], 0, room, "Memory.count")
    check_range(_held(world, Lists)["of"]["count"], 0, LIST_LENGTH, "the length of a list")
    tickets, asked = _held(world, Claims)["tickets"], world.queue(TicketRequest).waiting
    cells = np.concatenate([tickets["cell"][tickets["memory"] != 0], asked["cell"][asked["cell"] != 0]])
    check_range(cells, 0, 2**48, "the cell of a site")
    for offsets, length in zip(cell_offsets(cells), world.resource(Terrain).size, strict=True):
        check_range(offsets, 0, length - 1, "the cell of a site")


def _check_routes(spawner: Spawner) -> None:
    world = spawner.world
    routes, waypoints = _held(world, c.Route), _held(world, c.Waypoints)
    for field in ("count", "next"):
        check_range(routes[field], 0, MAX_WAYPOINTS, f"Route.{field}")
    check_range(routes["asked_at"], 0, world.clock.tick, "Route.asked_at")
    check_range(waypoints["doors_open"], 0, MAX_OPEN_DOORS, "Waypoints.doors_open")
    for cls in (c.Route, c.Waypoints, c.Navigator, c.Footing):
        _check_numbers(_held(world, cls), cls, 1e30 if cls is c.Navigator else _FAR)


def _check_parameters(cls: type, spawner: Spawner) -> None:
    """A component can keep a behaviour's `BlockState` or `Blocks`, which are indices."""
    world = spawner.world
    tables = {"block_state": world.resource(Terrain).palette.names, "blocks": world.resource(SpeciesRegistry).lists}
    for field, values in leaves(_held(world, cls), layout_of(cls)):
        if (link := link_of(field)) and link.method in tables:
            check_range(values, 0, len(tables[link.method]) - 1, field.label)


def _run_declared(check: Callable[..., None], classes: tuple[type, ...], spawner: Spawner) -> None:
    world = spawner.world
    check(
        world,
        *(_held(world, cls) if layout_of(cls).role == "component" else world.queue(cls).waiting for cls in classes),
    )


def _check_requests(world: World) -> None:
    for queue in world.contexts[0].queues.values():
        if queue.words[0] and queue.layout.role == "request" and is_ours(queue.layout.cls):
            for field, values in leaves(queue.waiting, queue.layout):
                limit = _FAR if field.name in ("x", "y", "z", "range") else 1e300
                if values.dtype.kind == "f" or limit == _FAR:
                    check_range(values, -limit, limit, field.label)


# Each check that needs more than a field's own range, and the components that it is about.
_CHECKS = {
    _check_ids: (Identity,),
    _check_blocks: tuple(_BLOCK_FIELDS),
    _check_riders: (c.Rider,),
    _check_types: (c.Kind, c.Goals, c.Tasks, Agenda, Brain, Utility),
    _check_memories: (c.Memory, Lists, Claims),
    _check_routes: (c.Route, c.Waypoints, c.Navigator, c.Footing),
}


def _all_checks() -> dict[Callable[[Spawner], None], tuple[type, ...]]:
    """Those, and the ones that follow from declarations."""
    linked = [cls for cls in components.values() if is_ours(cls) and any(map(link_of, layout_of(cls).fields.values()))]
    return {
        **_CHECKS,
        **{functools.partial(_check_parameters, cls): (cls,) for cls in linked},
        **{functools.partial(_run_declared, check, classes): classes for check, classes in save_checks.values()},
    }

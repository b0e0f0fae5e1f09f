"""Makes entities of named types in one world."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .. import components as c
from ..ecs import InputError, Kernel, Phase, Requests, System, World, layout_of, symbol, symbol_name
from ..schema.toml import Problems
from ..systems.api.mob import Mob
from ..systems.blocks.linking import BlockReactions
from ..systems.blocks.tables import ReactionTable
from ..systems.conditions.standalone import StandaloneCondition
from ..systems.linker import Linker
from ..systems.relations import Kin, KinRows, Loot, Relations
from ..systems.rules import SLOTS, Rules
from ..systems.selection.utility_tables import UtilityTables
from ..systems.sensing.neighbour_grid import MAX_SPECIES
from ..systems.spawning.breeding import fit_bodies_to_age
from ..systems.species_registry import SpeciesRegistry
from ..terrain import Palette, Terrain
from .definitions.library import Definition, Library
from .definitions.loot import link_loot
from .definitions.random_attributes import draw_attributes
from .definitions.relations import link_kin
from .linking.minds import Mind, link_species
from .linking.prefab import Prefab, build_prefab
from .linking.user_code import UserCode

MAX_ENTITIES = 2_000_000

# The field that each part of a request goes to, if the type has that component and the part is not 0.
_DETAILS = (
    ("owner", c.Projectile, "owner"),
    ("item", c.ItemStack, "item"),
    ("count", c.ItemStack, "count"),
    ("count", c.Experience, "points"),
    ("state", c.FallingBlock, "state"),
    ("count", c.FallingBlock, "weight"),
    ("fuse", c.Explosive, "fuse"),
)


@dataclass(frozen=True)
class LinkedType:
    definition: Definition
    prefab: Prefab
    kin: Kin
    loot: Loot
    mind: Mind

    @property
    def childhood(self) -> int:
        """The `ticks_to_adult` of a new baby."""
        baby = self.definition.table.baby
        return baby.ticks if baby.grows else c.FOREVER


def link_type(library: Library, name: str, linker: Linker, rows: KinRows) -> LinkedType:
    """Check a type all the way through, and add it to a linker."""
    definition = library.definition(name)
    problems = Problems("")
    prefab = build_prefab(definition, problems)
    prefab[c.Kind] = layout_of(c.Kind).pack(c.Kind(symbol(definition.name), len(linker.species)))
    mind = link_species(definition, prefab, linker, problems)
    own = problems.within(definition.lineage[0].problems())
    kin = link_kin(definition.table, linker, rows, own)
    loot = link_loot(definition.table, linker.species[-1].is_player, linker, rows, own)
    problems.raise_any()
    return LinkedType(definition, prefab, kin, loot, mind)


def check_type(library: Library, name: str) -> LinkedType:
    """Check a type without touching any world, or compiling anything."""
    name = library.source(name).name
    if name not in library.checked:
        library.checked[name] = link_type(library, name, Linker(Palette(library.blocks), library), KinRows())
    return library.checked[name]


class Spawner:
    """A type enters the world's registry, and has its kernels compiled, when it is first spawned."""

    def __init__(self, world: World, library: Library, compile_all: Callable[[list[Kernel]], None]) -> None:
        self.world, self.library, self._compile_all = world, library, compile_all
        self.blocks = BlockReactions(world.resource(Terrain).palette)
        self._user_code = UserCode(world)
        self.relink()

        def spawn_requested(requests: Requests[c.Spawn], world: World) -> None:
            """Make the entities that systems and behaviours have asked for."""
            self._spawn_requested(requests[:])

        def link_new_blocks(world: World) -> None:
            """Give the blocks that are new to the palette their reactions."""
            self.link_blocks()

        self.system, self.block_system = System(spawn_requested, Phase.LIFE), System(link_new_blocks, Phase.INPUT)

    def relink(self) -> None:
        """Rebuild the registry's tables from its names, as after a restore."""
        for name in self.library.sources:
            symbol(name)  # so that a kernel's request can be read back
        registry = self.world.resource(SpeciesRegistry)
        self.linker = Linker(self.world.resource(Terrain).palette, self.library)
        self._conditions: dict[str, StandaloneCondition] = {}
        self._rows = KinRows()
        self.types = {name: link_type(self.library, name, self.linker, self._rows) for name in registry.names}
        self.publish()

    def follow(self, library: Library, afresh: bool = False) -> None:
        """Be as the registry's names and a library say. Nothing is linked again if that is so already."""
        if afresh or library is not self.library or self.world.resource(SpeciesRegistry).names != list(self.types):
            self.library = library
            self.relink()

    def install(self, names: Iterable[str], publish: bool = True) -> None:
        """Add types to the registry."""
        registry = self.world.resource(SpeciesRegistry)
        new = [name for name in dict.fromkeys(self.library.source(n).name for n in names) if name not in self.types]
        if len(self.types) + len(new) > MAX_SPECIES:
            raise InputError(f"a world can hold {MAX_SPECIES} types of entity")
        known = len(registry.names)
        try:
            for name in new:
                self.types[name] = link_type(self.library, name, self.linker, self._rows)
                registry.names.append(name)
            if new and publish:
                self.publish()
        except BaseException:  # A type that is half linked, or whose code does not compile, must not be spawned.
            del registry.names[known:]
            self.relink()
            raise

    def publish(self) -> None:
        """Compile what the linker has been given, and make it live."""
        # Blocks come last, so that a type's lists lie where they do whichever blocks the world has met.
        linker = self.linker.fork()
        reactions = self.blocks.link(linker)
        self._compile_all(linker.kernels)
        for part in [*linker.parts, *(entry.reaction for entry, _ in reactions)]:
            self.world.view(part.view)
        self._user_code.admit(linker)
        linker.publish(self.world.resource(SpeciesRegistry))
        self.blocks.publish(reactions, self.world.resource(ReactionTable))
        self.world.resource(Rules).items = self.library.items.records
        types = self.types.values()
        self.world.resource(Relations).publish([kind.kin for kind in types], [kind.loot for kind in types], self._rows)
        self.world.resource(UtilityTables).publish([kind.mind.scoring for kind in self.types.values()])

    def link_blocks(self) -> None:
        """Make the reactions of new block states live. This can add to the palette, so no mere question may call it."""
        if self.blocks.catch_up() or self._user_code.has_changed():
            self.publish()

    def condition(self, text: str) -> StandaloneCondition:
        """An expression to ask of entities. It is parsed the first time."""
        if text not in self._conditions or self._conditions[text].is_stale:
            condition = StandaloneCondition(text, self.linker.memories)
            for kernel in condition.users_kernels:
                self.world.storage.watch.check_names(kernel.access)
            self._conditions[text] = condition
        return self._conditions[text]

    def type_of(self, name: str) -> LinkedType:
        if name not in self.types:
            self.install([name])
        return self.types[self.library.source(name).name]

    def spawn(self, name: str, places: NDArray[Any], fields: Mapping[type, Mapping[str, Any]]) -> list[int]:
        """Make one entity for each row of x, y, z. `fields` has stored values: one for all, or one each."""
        kind = self.type_of(name)
        if len(self.world) + len(places) > MAX_ENTITIES:
            raise InputError(f"a world can hold {MAX_ENTITIES:,} entities")
        if kind.definition.table.fixed:
            height = kind.prefab[c.BoundingBox]["height"][0]
            places = np.floor(places) + np.array([0.5, (1 - height) / 2, 0.5])
        records, own = dict(kind.prefab), self._individual_fields(kind, len(places), fields)
        fields = {cls: {**own.get(cls, {}), **fields.get(cls, {})} for cls in (*fields, *own)}
        for cls, values in {**fields, c.Position: dict(zip("xyz", places.T, strict=True))}.items():
            if not (cls is c.Velocity and kind.definition.table.fixed):
                blank = records.get(cls, layout_of(cls).blank)
                records[cls] = np.repeat(blank.view(layout_of(cls).raw), len(places)).view(layout_of(cls).dtype)
                for field, value in values.items():
                    records[cls][field] = value
        if c.Equipment in fields:
            records[c.StartingGear] = records[c.Equipment].view(layout_of(c.StartingGear).dtype)
        entities = self.world.create_many(len(places), records)
        if c.Age in records and kind.definition.is_mob and records[c.Age]["ticks_to_adult"].any():
            fit_bodies_to_age(self.world.view(Mob, entities[0]), len(entities))
        return entities

    def _individual_fields(
        self, kind: LinkedType, count: int, given: Mapping[type, Mapping[str, Any]]
    ) -> dict[type, dict[str, Any]]:
        """The fields in which new mobs differ from their type, by chance or by age."""
        table, fields = kind.definition.table, {}
        if table.random_attributes:
            random = np.random.default_rng([self.world.clock.seed, self.world.esper.ids.last, symbol("attributes")])
            fields = draw_attributes(table.random_attributes, count, random)
        if not table.baby.equipped and c.Equipment in kind.prefab:
            babies = given.get(c.Age, {}).get("ticks_to_adult", 0)
            fields[c.Equipment] = {slot: np.where(babies, 0, kind.prefab[c.Equipment][slot]) for slot in SLOTS}
        return fields

    def _spawn_requested(self, requests: NDArray[Any]) -> None:
        for kind in dict.fromkeys(requests["kind"].tolist()):
            batch = requests[requests["kind"] == kind]
            made = self.type_of(symbol_name(kind))
            prefab = made.prefab
            fields: dict[type, dict[str, Any]] = {c.Velocity: {axis: batch[f"velocity_{axis}"] for axis in "xyz"}}
            for part, cls, field in _DETAILS:
                if cls in prefab:
                    fields.setdefault(cls, {})[field] = np.where(batch[part], batch[part], prefab[cls][field])
            if made.definition.is_mob and batch["baby"].any():
                fields[c.Age] = {"ticks_to_adult": batch["baby"] * made.childhood}
            places = np.stack([batch[axis] for axis in "xyz"], axis=1)
            _bring_inside(places, self.world.resource(Terrain), float(prefab[c.BoundingBox]["width"][0]) / 2)
            entities = self.spawn(symbol_name(kind), places, fields)
            for entity, owner in zip(entities, batch["owner"].tolist(), strict=True):
                if made.definition.is_mob and owner in self.world:
                    adopt(self.world, made.definition, entity, owner)


def _bring_inside(places: NDArray[Any], terrain: Terrain, half_width: float) -> None:
    for along, low, high in ((places[:, 0], terrain.x0, terrain.x1), (places[:, 2], terrain.z0, terrain.z1)):
        along[along < low], along[along >= high] = low + half_width, high - half_width


def adopt(world: World, definition: Definition, pet: int, owner: int) -> None:
    """Give a mob an owner, and the health of a tame one."""
    for entity, component in ((pet, c.Allegiance), (owner, c.LastHit)):
        if not world.has(entity, component):
            world.add(entity, component())
    world.get(pet, c.Allegiance).owner = owner
    if (taming := definition.table.taming) and taming.health:
        health = world.get(pet, c.Health)
        health.maximum = health.points = taming.health

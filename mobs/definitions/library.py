"""Finds entity types by name, and works out what `extends` makes of each."""

import functools
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Any

from ...components import Cloud, Explosive, Motion
from ...ecs import InputError, symbol, unknown
from ...schema.toml import DATA, FileProblems, Problems, merged, normal_name, read_toml, validated
from ...systems.api.parameters import schema_of
from ...systems.blocks.linking import check_reactions
from ...systems.linker import Linker
from ...systems.rules import ItemCatalogue
from ...systems.species_registry import Spawnable
from ...terrain import Palette
from ...terrain.blocks.catalogue import BUILT_IN, Catalogue
from .catalogues import block_catalogue, item_catalogue, stand_ins
from .inheritance import ancestry, flattened
from .mob_keys import MobTable, Table
from .models import Sketch, sketch
from .quirks import left_standing, quirks_for
from .sensor_tables import built_in_sensors, sensor_tables
from .skins import skin_pixels
from .sources import Source, SourceStore
from .walk_definition import implied_memories, names_in


@dataclass(frozen=True)
class Definition:
    """A type with all that it inherits."""

    lineage: tuple[Source, ...]  # itself first
    table: MobTable
    library: "Library"
    skin: bytes = b""
    flaws: tuple[str, ...] = ()  # what is wrong with the keys that `table` leaves out
    quirks: dict[str, Any] = field(default_factory=dict)  # the values that it owes to them, by dotted key

    @property
    def name(self) -> str:
        return self.lineage[0].name

    @property
    def is_mob(self) -> bool:
        return not self.table.fixed and self.table.components.get("Motion", False) is False

    @property
    def answers_to(self) -> set[str]:
        """The names by which `of = [...]` picks it out."""
        return {*(source.name for source in self.lineage), *self.table.tags, "mob" if self.is_mob else "thing"}

    @property
    def model(self) -> str | Sketch:
        return self.library.model_of(self.name)

    def source_of(self, *keys: str) -> Source:
        """The definition in which a key was written, so that a problem is reported in the right file."""
        for source in self.lineage:
            table: Any = source.table
            for key in keys:
                table = table.get(key) if isinstance(table, dict) else None
            if table is not None:
                return source
        return self.lineage[0]


class Library(SourceStore):
    """The built-in types, then the user's, and the user's blocks, items, sensors and models."""

    def __init__(self) -> None:
        super().__init__()
        self.sources = self.named["mobs"] = dict(_built_in())
        self.changed()

    def changed(self) -> None:
        self._definitions: dict[Source, Definition] = {}
        self._models: dict[str, str | Sketch] = {}
        self.checked: dict[str, Any] = {}  # kept by `check_type`
        for name in ("blocks", "items", "sensors", "faults", "kind_names"):
            vars(self).pop(name, None)

    @functools.cached_property
    def blocks(self) -> Catalogue:
        return block_catalogue(self.named["blocks"])

    @functools.cached_property
    def items(self) -> ItemCatalogue:
        return item_catalogue(self.named["items"], self.named["blocks"], self.blocks)

    @functools.cached_property
    def sensors(self) -> dict[str, Table]:
        """The user's own."""
        return sensor_tables(self.named["sensors"])

    @functools.cached_property
    def faults(self) -> list[str]:
        """What is wrong with the user's blocks, items and sensors. Stand-ins take their place, so checks can go on."""
        problems, blocks, items = Problems(""), self.named["blocks"], self.named["items"]

        def is_faulty(sort: str) -> bool:
            with problems.at(""):
                getattr(self, sort)
            return sort not in vars(self)

        if is_faulty("blocks"):
            self.blocks = block_catalogue(stand_ins(blocks, set(BUILT_IN.block_names())))
        if is_faulty("items"):
            self.items = item_catalogue(stand_ins(items, set(ItemCatalogue(self.blocks).names())), {}, self.blocks)
        if is_faulty("sensors"):
            self.sensors = {name: source.table for name, source in self.named["sensors"].items()}
            for name, source in self.named["sensors"].items():
                with suppress(InputError):
                    self.sensors[name] = flattened(source, "use", self.named["sensors"], built_in_sensors())
        for block in blocks.values():
            with problems.within(block.problems()).at("blasted_into"):
                self.source(block.table.get("blasted_into") or "item")
            linker = Linker(Palette(self.blocks), self)
            if block.name in self.blocks.extra:
                check_reactions(block.name, block.table, linker, problems.within(block.problems()))
        return problems.lines

    def check_additions(self) -> None:
        """Raise the `faults`, if there are any."""
        problems = Problems("")
        problems.extend(self.faults)
        problems.raise_any()

    @functools.cached_property
    def kind_names(self) -> set[str]:
        """Every name and tag."""
        tags = {tag for source in self.sources.values() for tag in names_in(source.table.get("tags"))}
        return {*self.sources, *tags, "mob", "thing"}

    def source(self, name: str) -> Source:
        if not isinstance(name, str) or normal_name(name) not in self.sources:
            beside = [path.with_name(f"{name}.toml") for path in self.watched[-1:] if str(name).isidentifier()]
            if beside and len(str(name)) <= 64 and beside[0].is_file() and beside[0] not in self.watched:
                raise InputError(f"unknown mob {name!r}; move {beside[0]} into a folder called mobs, beside the scene")
            raise unknown("mob", str(name), self.sources)
        return self.sources[normal_name(name)]

    def definition(self, name: str) -> Definition:
        source = self.source(name)
        if source not in self._definitions:
            self._definitions[source] = self._define(source)
        return self._definitions[source]

    def spawnable(self, name: str) -> Spawnable:
        definition = self.definition(name)
        if definition.flaws:
            raise FileProblems("\n".join(definition.flaws))
        if definition.is_mob:
            return Spawnable(symbol(definition.name))
        components = definition.table.components

        def part(cls: Any) -> Any:
            source, key = definition.source_of("components", cls.__name__), f"components.{cls.__name__}"
            return validated(schema_of(cls), components.get(cls.__name__) or {}, source.file, f"{source.key}.{key}")

        motion, has = part(Motion), {name for name, given in components.items() if given is not False}
        kind = Spawnable(symbol(definition.name), motion.order, motion.gravity, motion.keep_up, motion.thrust)
        if "Explosive" in has:
            charge = part(Explosive)
            kind.burst, kind.gust = (2 * charge.power, 0.0) if charge.hurts else (0.0, charge.power)
        kind.burst = max(kind.burst, part(Cloud).radius) if "Cloud" in has else kind.burst
        return kind

    def model_of(self, name: str, skinned: bool = False) -> str | Sketch:
        """What draws a type: the name of a built-in model, or the user's own model or skin."""
        if skinned:  # as it would be, if it had one
            return self._model(replace(self.definition(name), skin=b"?"))
        if name not in self._models:
            self._models[name] = self._model(self.definition(name))
        return self._models[name]

    def _model(self, definition: Definition) -> str | Sketch:
        given, own, author = definition.table.model, self.named["models"], definition.source_of("model")
        if not given:
            given = next((s.name for s in definition.lineage if s.built_in or s.name in own), definition.name)
        if isinstance(given, str) and given in own:
            return sketch(own[given], own, definition.skin)
        if isinstance(given, str) and not definition.skin:
            return given
        if not (definition.table.model or definition.lineage[-1].built_in):
            given = "humanoid"  # A skin alone is one of the game's, for a player.
        table = given if isinstance(given, dict) else {"extends": given}
        key = f"{author.key}.model".lstrip(".")
        return sketch(Source("", table, author.file, key, sort="models"), own, definition.skin)

    def _define(self, source: Source) -> Definition:
        """Keys that are wrong are noted and left out, so that the rest can be checked too."""
        problems, lineage, table = Problems(""), [source], {}
        with problems.at(""):
            lineage = ancestry(source, "extends", self.sources, ())
        for ancestor in reversed(lineage):
            table = _inherit(table, problems.within(ancestor.problems()).pruned(MobTable, ancestor.table))
        checked = problems.within(source.problems()).salvage(MobTable, table) or MobTable()
        if quirks := quirks_for(self.quirks or {}, Definition(tuple(lineage), checked, self).answers_to):
            checked = problems.within(source.problems()).salvage(MobTable, merged(quirks, table)) or checked
        for index, entry in enumerate(checked.sensors):
            if (name := normal_name(str(entry.get("use")))) in self.named["sensors"]:
                checked.sensors[index] = self.sensors[name] | {key: entry[key] for key in entry if key != "use"}
        checked.memories = implied_memories(checked)
        wearer, skin = next((s for s in lineage if "skin" in s.table), source), b""
        with problems.within(wearer.problems()).at("skin"):
            if isinstance(wearer.skin, InputError):
                raise wearer.skin
            if checked.skin:
                skin_pixels(wearer.skin)
                skin = wearer.skin
        return Definition(
            tuple(lineage), checked, self, skin, tuple(problems.lines), dict(left_standing(quirks, table))
        )


def _inherit(parent: dict[str, Any], child: dict[str, Any]) -> dict[str, Any]:
    """Tables merge and lists replace. A new height takes the eyes with it, unless it says where they are."""
    table = merged(parent, child)
    old, new = parent.get("body", {}), child.get("body", {})
    if "height" in new and "eye_height" not in new and "eye_height" in old:
        table["body"]["eye_height"] = old["eye_height"] * new["height"] / old.get("height", 1.8)
    return table


@functools.cache
def _built_in() -> dict[str, Source]:
    paths = sorted((DATA / "mobs").glob("**/*.toml"))
    return {path.stem: Source(path.stem, read_toml(path), str(path), built_in=True) for path in paths}

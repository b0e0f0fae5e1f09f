"""Which models there are, and users' own as they are handed to the viewer."""

import json
from collections.abc import Mapping
from dataclasses import dataclass, field

from ...schema.toml import DATA
from .inheritance import flattened
from .sources import Source


@dataclass(frozen=True)
class Sketch:
    """A model that is not simply a built-in one. Equal sketches draw the same, whichever world they come from."""

    text: str  # its table as JSON; an `extends` in it names a built-in model
    file: str = field(compare=False)  # for messages
    key: str
    skin: bytes = b""


def built_in_models() -> set[str]:
    return {path.stem for path in (DATA / "models").glob("*.toml")}


def sketch(source: Source, own: Mapping[str, Source], skin: bytes = b"") -> Sketch:
    table = flattened(source, "extends", own, built_in_models())
    return Sketch(json.dumps(table, default=str), source.file, source.key, skin)

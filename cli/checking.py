"""`mobkit check`."""

from pathlib import Path
from typing import Annotated, Any

import typer

from .options import Mobs, Plugins
from .printing import plain
from .starting import load_plugins


def check(
    paths: Annotated[list[Path], typer.Argument(help="TOML files, or folders of them.")],
    plugins: Plugins = None,
    mobs: Mobs = None,
) -> None:
    """Check mobs, scenes and scenarios without running them, for mistakes and for what would fail silently."""
    from ..app.authoring.checking import Inspection
    from ..app.authoring.review import Review
    from ..lab import check_file

    inspection = Inspection(Review(load_plugins(plugins), _check_looks), mobs, [check_file], _scenes_of)
    for path, sort, notes in inspection.run(paths):
        print(plain("\n".join([f"{path}: ok ({sort})", *notes])))


def _scenes_of(path: Path, mobs: Path | None) -> list[Any]:
    from ..lab.scenarios.suites import load_file

    return [scenario.scene for scenario in load_file(path, mobs)]


def _check_looks(library: Any, sources: list[Any]) -> None:
    from ..render.models.loading import check_looks

    check_looks(library, sources)

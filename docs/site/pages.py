"""MkDocs hooks that lay the site out as the repository is, so that one link works in both."""

import importlib
import posixpath
import re
import shutil
from pathlib import Path

from mkdocs.plugins import event_priority
from mkdocs.structure.files import File, Files, InclusionLevel

import mobkit

ROOT = Path(__file__).resolve().parents[2]
LINK = re.compile(r"(?<=\]\()[\w./-]+(?=\))")
LANGUAGES = {".py": "python", ".pyi": "python", ".toml": "toml", "": "text"}

# Each page of the API: its title, and how the path of a name's home starts. A name goes on the last page that fits.
API_PAGES = {
    "behaviours": ("Behaviours and parameters", ""),
    "simulation": ("Simulation", "app"),
    "ecs": ("Components, systems and the world", "ecs"),
    "overlays": ("Overlays", "mobs.overlays"),
    **{name: (f"mobkit.{name}", f"mobkit.{name}") for name in ("components", "terrain", "lab", "render")},
}
# Each view is listed without the members of those before it, and without those that only the engine uses.
VIEWS = ("Body", "Mob", "Claimant", "Planner")
FOR_THE_ENGINE = {"at", "call", "check_blocks", "check_state", "kin", "peek", "slot", "slot_of", "species"}
# What `Simulation` returns, though users need not import it.
RESULTS = [
    "mobkit.mobs.explain.explanation.Explanation",
    "mobkit.mobs.explain.explanation.Candidate",
    "mobkit.app.paths.Path",
    "mobkit.app.paths.RouteReport",
    "mobkit.app.embedding.poses.Poses",
]


@event_priority(100)  # before mkdocstrings looks for the copy
def on_config(config):
    """mkdocstrings reads the source from a folder called mobkit, and a checkout may have any name."""
    copy = ROOT / "build" / "source" / "mobkit"
    shutil.rmtree(copy, ignore_errors=True)
    skipped = shutil.ignore_patterns(".*", "__pycache__", "benchmarks", "build", "data", "docs", "examples", "tests")
    shutil.copytree(ROOT, copy, ignore=skipped)


def on_files(files, config):
    def add(path, **source):
        site.append(File.generated(config, path, **source))

    site = Files([file for file in files if file.src_dir != config.docs_dir])  # the theme's
    own = [
        Path(file.abs_src_path)
        for file in files
        if file.src_dir == config.docs_dir and not file.inclusion.is_excluded()
    ]
    linked = set()
    for path in [*own, *ROOT.glob("*.md")]:
        add(path.relative_to(ROOT).as_posix(), abs_src_path=str(path))
        if path.suffix == ".md":
            linked |= {(path.parent / link).resolve() for link in LINK.findall(path.read_text(encoding="utf-8"))}
    for path in sorted(_with_contents(path for path in linked if _is_source(path))):
        add(f"{path.relative_to(ROOT).as_posix()}.md", content=_source_page(path), inclusion=InclusionLevel.NOT_IN_NAV)
    for name, text in _api_pages().items():
        add(f"api/{name}.md", content=text)
    return site


def on_page_markdown(markdown, page, config, files):
    """Turn each link to a source file or a folder into one to its page."""

    def to_page(link):
        target = posixpath.normpath(posixpath.join(posixpath.dirname(page.file.src_uri), link[0]))
        return f"{link[0]}.md" if files.get_file_from_path(f"{target}.md") else link[0]

    return LINK.sub(to_page, markdown)


def _is_source(path):
    return path.suffix in LANGUAGES and path.exists() and path.name != "__pycache__"


def _with_contents(paths):
    return {each for path in paths for each in (path, *path.rglob("*")) if _is_source(each)}


def _source_page(path):
    head = f"---\nsearch:\n  exclude: true\n---\n# `{path.relative_to(ROOT).as_posix()}`\n\n"
    if path.is_dir():
        return head + "".join(
            f"- [`{e.name}`]({path.name}/{e.name})\n" for e in sorted(path.iterdir()) if _is_source(e)
        )
    return f"{head}````{LANGUAGES[path.suffix]}\n{path.read_text(encoding='utf-8')}````\n"


def _api_pages():
    stub = (ROOT / "__init__.pyi").read_text(encoding="utf-8")
    homes = {f"mobkit.{name}": home for home, name in re.findall(r"from \.(\S+) import (\w+)", stub)}
    pages = {page: [f"# {title}"] for page, (title, _) in API_PAGES.items()}
    for module in ("mobkit", "mobkit.components", "mobkit.terrain", "mobkit.lab", "mobkit.lab.audit", "mobkit.render"):
        for name in sorted(
            {*importlib.import_module(module).__all__} - {*VIEWS}, key=lambda n: (n != "Simulation", n.lower())
        ):
            path = f"{module}.{name}"
            matching = [page for page, (_, start) in API_PAGES.items() if homes.get(path, path).startswith(start)]
            pages[matching[-1]].append(f"::: {path}")
    pages["simulation"] += [f"::: {path}" for path in RESULTS]
    pages["mob"] = ["# Mob and Body", *_views()]
    return {page: "\n\n".join(lines) for page, lines in pages.items()}


def _views():
    listed = set(FOR_THE_ENGINE)
    for name in VIEWS:
        members = sorted({each for each in dir(getattr(mobkit, name)) if each[0] != "_"} - listed)
        listed.update(members)
        yield f"::: mobkit.{name}\n    options: {{ merge_init_into_class: false, members: {members} }}"

"""The files that `mobkit new` writes."""

import re
from pathlib import Path

from ...ecs import InputError
from ...ecs.declarations.records import components
from ...schema.toml import normal_name
from ...systems.api.parameters import snake_case

_MOB = """\
# See it:    mobkit view FILE
# Check it:  mobkit check FILE
# A scene sees it once it is in a folder called mobs beside that scene.
about = "Wanders, chases players, and runs off when it is badly hurt."
model = "pillager"  # mobkit list models
body = { width = 0.6, height = 1.8 }
attributes = { health = 20, speed = 0.25, attack_damage = 2 }

# Whom it attacks. The lowest priority number wins.
targets = [
    { do = "revenge", priority = 1 },
    { do = "nearest", of = ["player"], priority = 2 },
]

# What it does: mobkit list behaviours. What `when` can ask: mobkit list facts.
goals = [
    { do = "float", priority = 0 },
    { do = "flee", memory = "attack_target", speed = 1.3, when = "health < 0.3", priority = 1 },
    { do = "melee", when = "health >= 0.3", priority = 2 },
    { do = "stroll", priority = 5 },
    { do = "look_around", priority = 6 },
]
"""

_SCENE = """\
# See it:  mobkit view FILE
# Run it:  mobkit run FILE --ticks 200
# It also sees every mob in a folder called mobs beside it.
about = "Sheep in a meadow, a player with wheat, and a wolf."
seed = 1
time = "noon"

[terrain]
kind = "flat"  # or void, hills or wilds
origin = [-16, -8, -16]
size = [32, 32, 32]

[[fill]]  # ends included
from = [0, 0, -4]
to = [0, 0, 4]
block = "oak_fence"

[[spawn]]
mob = "player"
name = "player"
at = [4.5, 0, 0.5]
equipment.main_hand = "wheat"

[[spawn]]
mob = "sheep"  # mobkit list mobs
count = 8      # scattered over the ground

[[spawn]]
mob = "wolf"
at = [-12.5, 0, -12.5]
"""

_SCENARIO = """\
# Run it, in four rotations:  mobkit lab FILE
about = "A zombie finds its way round a fence to a player."
ticks = 300
time = "midnight"
terrain = { kind = "flat", origin = [-16, -8, -16], size = [32, 32, 32] }
fill = [{ from = [0, 0, -3], to = [0, 0, 3], block = "oak_fence" }]
spawn = [
    { mob = "zombie", name = "hunter", at = [-4.5, 0, 0.5] },
    { mob = "player", name = "quarry", at = [4.5, 0, 0.5] },
]

[[check]]
entity = "hunter"
eventually = "distance('quarry') < 2"

[[check]]
entity = "hunter"
always = "position.y < 1.4"  # it never climbs the fence
"""

_SYSTEM = '''\
"""Run it:  mobkit run village --plugin FILE --ticks 200

To give a mob the component, add this line to its TOML:  components.CLASS = { rate = 0.01 }
Its conditions can then ask for it:  when = "SNAKE.level > 0.5"
"""

from mobkit import Column, Phase, Rows, component, system


@component
class CLASS:
    """A need that grows."""

    level: float = 0.0  # from 0 to 1
    rate: float = 0.001  # a tick


@system(Phase.LIFE)
def grow_SNAKE(rows: Rows, needs: Column[CLASS]) -> None:
    """This is compiled, and is given the rows of all that have the component."""
    for row in rows:
        need = needs[row]
        need.level = min(need.level + need.rate, 1.0)
'''

_MODEL = """\
# Put this in mobs/models, and a mob of the same name wears it; or name it with model = "NAME".
# Lengths are sixteenths of a block. It faces +z, with its feet at y = 0.
size = [0.6, 0.9]  # the width and height that it is drawn for, in blocks
inks = { k = "#1c1a1a" }

[joints]
head = { pivot = [0, 9, 0], looks = true }
right_leg = { pivot = [-2, 4, 0], swing = 45 }
left_leg = { pivot = [2, 4, 0], swing = -45 }

[boxes]
body = { box = [-4, 4, -3, 4, 9, 3], colour = "#4f8fc0" }
head = { box = [-3, 9, -3, 3, 14, 3], joint = "head", colour = "#7fb4dc", front = ["......", ".k..k.", "......", "..kk..", "......"] }
leg = { box = [-3, 0, -1, -1, 4, 1], joint = "right_leg", twin = "left_leg", colour = "#e0a030" }
"""  # noqa: E501

STARTERS = {"mob": _MOB, "scene": _SCENE, "scenario": _SCENARIO, "system": _SYSTEM, "model": _MODEL}
_SUFFIXES = {"system": ".py", "skin": ".png"}


def starter_path(sort: str, name: str) -> Path:
    """NAME.toml, or the like. The name may have folders before it, and the suffix after it."""
    path, suffix = Path(name), _SUFFIXES.get(sort, ".toml")
    stem = normal_name(path.stem if path.suffix.lower() == suffix else path.name)
    if sort == "system":
        stem = stem.replace("-", "_")  # so that it can be imported
    if not re.fullmatch(r"[^\W\d][\w-]{0,63}", stem) or not name.isprintable():
        raise InputError(
            f"{name[:100]!r} will not do as a name; use up to 64 letters, digits and underscores, a letter first"
        )
    return path.with_name(stem + suffix)


def starter_text(sort: str, path: Path) -> str:
    title = "".join(word.capitalize() for word in path.stem.split("_"))
    if title in {*components, "Column", "Phase", "Rows", "None", "True", "False"} or not title.isidentifier():
        title = f"My{title}"
    words = {"FILE": re.sub(r'[\\"]', "/", str(path)), "NAME": path.stem, "CLASS": title, "SNAKE": snake_case(title)}
    return re.sub("|".join(words), lambda found: words[found[0]], STARTERS[sort])


def write_new(path: Path, content: bytes) -> None:
    """Make a file that is not there yet."""
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with path.open("xb") as file:
            file.write(content)
    except OSError as error:
        if path.exists() or path.is_symlink():
            raise InputError(f"{path}: it exists already, and is left as it is; choose another name") from None
        raise InputError(f"{path}: {error.strerror}") from None

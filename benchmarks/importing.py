"""From a file to a lit terrain: the samples beside the checkout if they are there, and large builds made here."""

import tempfile
from pathlib import Path
from time import perf_counter

import nbtlib
import numpy as np

from mobkit import Simulation

SAMPLES = Path(__file__).resolve().parents[2] / "shared" / "samples"
SECONDS = 2
NAMES = ["minecraft:air", "minecraft:stone", "minecraft:oak_planks", "minecraft:oak_stairs", "minecraft:glass"]


def town(size):
    """Rock below, and scattered blocks above."""
    blocks = np.random.default_rng(1).choice(len(NAMES), size, p=[0.9, 0.025, 0.025, 0.025, 0.025]).astype(np.int8)
    blocks[:, : size[1] // 2] = 1
    return blocks


def write_large_builds(folder):
    blocks = town((256, 64, 256))
    tags = dict(zip(("Width", "Height", "Length"), map(nbtlib.Short, blocks.shape), strict=True))
    tags["Palette"] = nbtlib.Compound({name: nbtlib.Int(number) for number, name in enumerate(NAMES)})
    tags["BlockData"] = nbtlib.ByteArray(blocks.transpose(1, 2, 0).ravel())
    nbtlib.File(tags, gzipped=True).save(folder / "256x64x256.schem")

    blocks, triple = town((48, 48, 48)), nbtlib.List[nbtlib.Int]  # the most that a structure block saves
    cells = [nbtlib.Compound(pos=triple(at), state=nbtlib.Int(state)) for at, state in np.ndenumerate(blocks)]
    palette = [nbtlib.Compound(Name=nbtlib.String(name)) for name in NAMES]
    tags = {"size": triple(blocks.shape), "palette": nbtlib.List(palette), "blocks": nbtlib.List(cells)}
    nbtlib.File(tags, gzipped=True).save(folder / "48x48x48.nbt")


def main():
    slowest = 0.0
    with tempfile.TemporaryDirectory() as folder:
        write_large_builds(Path(folder))
        paths = [*sorted(path for path in SAMPLES.glob("*.*") if path.suffix != ".md"), *sorted(Path(folder).iterdir())]
        Simulation.from_scene(paths[0])  # loads the kernels
        for path in paths:
            start = perf_counter()
            sim = Simulation.from_scene(path)
            seconds = perf_counter() - start
            print(f"importing: {path.name}, {sum(sim.terrain.count_blocks().values()):,} blocks, in {seconds:.2f} s")
            slowest = max(slowest, seconds)
    return slowest <= SECONDS

"""One flock in each engine, on the same hills. Each function gives the CPU milliseconds a tick and the share moving."""

import math
import shutil
import subprocess
from pathlib import Path
from time import process_time

import numpy as np
import worlds

from mobkit.app import measure

WARMUP, TICKS = 200, 200
LARGEST_CROWD = 16_383  # DetourCrowd's neighbour grid has 16-bit links, four for each agent
HERE = Path(__file__).parent
MOBS_REDO = "/usr/share/games/minetest/mods/mobs_redo"
MINETEST_SETTINGS = {
    "bind_address": "127.0.0.1",
    "ipv6_server": "false",
    "server_announce": "false",
    "name": "flock",
    "dedicated_server_step": 0.05,
    "mg_name": "singlenode",
    "max_forceloaded_blocks": 100_000,
    "max_objects_per_block": 10_000,
    "server_map_save_interval": 1e6,
    "remove_far_mobs": "false",
    "mobs_spawn": "false",
}


def mobkit(count, pillars, folder):
    sim = worlds.flock(count, threads=1, pillars=pillars)
    sim.step(WARMUP)
    start = process_time()
    sim.step(TICKS)
    return 1000 * (process_time() - start) / TICKS, measure(sim, 20)["moving_share"]


def detour_crowd(count, pillars, folder):
    crowds = math.ceil(count / LARGEST_CROWD)
    program, side = folder / "detour_crowd", write_heights(count // crowds, pillars, folder)
    flags = ["-O2", "-std=c++17", "-I/usr/include/recastnavigation", "-lDetourCrowd", "-lDetour", "-lRecast"]
    subprocess.run(["g++", "-o", program, HERE / "detour_crowd.cpp", *flags], check=True)
    output = subprocess.check_output(
        [program, folder / "heights", *map(str, (side, count // crowds, crowds, WARMUP, TICKS))]
    )
    return tuple(map(float, output.split()))


def minetest(count, pillars, folder):
    flock = {"side": write_heights(count, pillars, folder), "count": count, "warmup": WARMUP, "ticks": TICKS}
    settings = MINETEST_SETTINGS | {f"flock_{key}": value for key, value in flock.items()}
    (folder / "minetest.conf").write_text("".join(f"{key} = {value}\n" for key, value in settings.items()))
    (folder / "world.mt").write_text("gameid = minetest\nbackend = dummy\n")
    shutil.copytree(MOBS_REDO, folder / "worldmods/mobs")
    mod = folder / "worldmods/flock"
    mod.mkdir()
    shutil.copy(HERE / "sheep.lua", mod / "init.lua")
    (mod / "mod.conf").write_text("name = flock\ndepends = mobs, default\n")
    options = ["--world", folder, "--config", folder / "minetest.conf", "--logfile", "", "--quiet"]
    server = ["/usr/games/minetestserver", *options]
    if (run := subprocess.run(server, env={"HOME": folder}, timeout=900, capture_output=True, text=True)).returncode:
        raise RuntimeError(f"Minetest failed: {run.stderr}")
    milliseconds, moving, alive = map(float, (folder / "result.txt").read_text().split())
    if alive != count:
        raise RuntimeError(f"Minetest kept {alive:.0f} of its {count} sheep")
    return milliseconds, moving


def write_heights(count, pillars, folder):
    """The ground of a flock of this size, as a byte for each column. Returns its side."""
    terrain = worlds.pasture(count, pillars=pillars).terrain
    terrain.sky.astype(np.uint8).tofile(folder / "heights")
    return terrain.size.x

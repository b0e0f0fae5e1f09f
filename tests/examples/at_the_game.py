"""Plays examples/own_game with xdotool. test_own_game.py runs this under Xvfb, and reads what it got through."""

import subprocess
import sys
from pathlib import Path

import numpy as np
from panda3d.core import ClockObject

sys.path.append(str(Path(__file__).parents[2] / "examples" / "own_game"))

import island
from game import START, Game

from mobkit.components import Health, Hurt, Position


def xdotool(*words):
    return subprocess.run(["xdotool", *map(str, words)], check=True, capture_output=True, text=True).stdout.strip()


def expect(name, condition):
    for _ in range(600):
        if condition():
            print(name)
            game.win.save_screenshot(f"{sys.argv[1]}/{name}.png")
            return
        game.task_mgr.step()
    sys.exit(f"it did not happen: {name}")


def health():
    return sim.world.get(game.player, Health).points


def agree():
    names = np.array([sim.block_name(n) for n in range(len(sim.terrain.palette.states))])
    return (names[sim.terrain.read((0, 0, 0), island.SIZE)] == np.array(island.PALETTE)[game.blocks]).all()


game = Game()
sim, hurts = game.sim, []
sim.on(Hurt, hurts.append)
clock = ClockObject.get_global_clock()
clock.mode, clock.dt = ClockObject.M_non_real_time, 0.08  # the same game on a slow machine
expect("start", lambda: sim.tick > 5)
xdotool("windowfocus", xdotool("search", "--name", "Island"), "keydown", "w")
expect("walk", lambda: sim.world.get(game.player, Position).z > START[2] + 1)
xdotool("keyup", "w", "key", "e")
expect("build", lambda: sim.terrain.count_blocks().get("cobblestone") == 1)
xdotool("key", "q")
expect("dig", lambda: "cobblestone" not in sim.terrain.count_blocks())
expect("bitten", lambda: health() < 20)
xdotool("key", "m")
expect("models", lambda: len(game.figures) >= 20)
xdotool("key", "m")
sheep = sim.spawn("sheep", at=game.ahead(1.5))
xdotool("key", "f")
expect("hit", lambda: any(hurt.by == game.player for hurt in hurts))
solid = np.count_nonzero(game.blocks)
xdotool("key", "c")
expect("blast", lambda: np.count_nonzero(game.blocks) < solid - 3)
expect("agree", agree)
expect("respawn", lambda: game.deaths and health() > 0)

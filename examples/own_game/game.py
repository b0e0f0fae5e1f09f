"""A small Panda3D game with its own window, player and blocks, and mobkit's mobs. Run: python game.py"""

import math

import island
import numpy as np
from direct.gui.OnscreenText import OnscreenText
from direct.showbase.ShowBase import ShowBase
from panda3d.core import ClockObject, TextNode, load_prc_file_data

from mobkit import Simulation, heading, to_panda
from mobkit.components import BlockChanged, Died, Health, Shoved
from mobkit.render import MobRenderer

KEYS = "W S walk   A D turn   Space jump   F hit   E build   Q dig   C creeper   M models   Esc quit"
START = (20.5, 6.0, 16.5)
SPEED, TURN, JUMP, GRAVITY = 4.5, 150.0, 8.5, 28.0  # in blocks, degrees and seconds


class Game(ShowBase):
    def __init__(self):
        load_prc_file_data("", "window-title Island\nwin-size 960 600\naudio-library-name null")
        super().__init__()
        self.disable_mouse()
        self.set_background_color(0.62, 0.79, 0.95)
        self.camLens.set_min_fov(50)
        self.blocks, self.ground = island.make_island(), None
        self.feet, self.velocity, self.yaw, self.deaths = np.array(START), np.zeros(3), 0.0, 0
        self.hero = self.add_figure(island.BRICKS)
        self.hero.set_scale(0.6, 0.6, 1.8)
        self.status = self.add_text("", self.a2dTopLeft, -0.09, 0.06)
        self.add_text(KEYS, self.a2dBottomLeft, 0.05, 0.05)

        # mobkit gets a copy of the blocks, and a stand-in for the player.
        self.sim = Simulation.from_blocks(self.blocks, island.PALETTE, time_rate=0)
        self.player = self.sim.spawn("player", at=START, external=True)
        for mob, count in {"sheep": 8, "cow": 3, "pig": 3, "chicken": 4}.items():
            self.sim.spawn_many(mob, count, **{"from": [8, 0, 18], "to": [32, 8, 32]})
        for x in (12.5, 27.5):
            self.sim.spawn("zombie", at=(x, 8, 33.5), equipment={"head": "iron_helmet"})  # against the sun
        self.sim.on(BlockChanged, self.block_changed)
        self.sim.on(Shoved, self.shoved)
        self.sim.on(Died, self.died)
        self.sim.prepare()

        # Either mobkit draws the mobs, or we do.
        self.mobs, self.figures = MobRenderer(self.sim, self.render, self.cam), {}

        self.accept("f", self.hit)
        self.accept("e", self.build, [island.BRICKS])
        self.accept("q", self.build, [island.AIR])
        self.accept("c", lambda: self.sim.spawn("creeper", at=self.ahead(6) + (0, 2, 0)))
        self.accept("m", lambda: self.mobs.root.show() if self.mobs.root.is_hidden() else self.mobs.root.hide())
        self.accept("escape", self.userExit)
        self.task_mgr.add(self.frame, "frame")

    def frame(self, task):
        seconds = min(ClockObject.get_global_clock().dt, 0.1)
        self.walk(seconds)
        self.sim.move(self.player, self.feet, yaw=self.yaw)
        self.sim.advance(seconds)
        self.mobs.update()
        self.pose_figures()
        self.draw()
        return task.cont

    # What mobkit tells the game

    def block_changed(self, change):
        name = self.sim.block_name(change.after)
        self.blocks[change.x, change.y, change.z] = island.PALETTE.index(name) if name in island.PALETTE else island.AIR
        self.redraw_ground()

    def shoved(self, shove):
        self.velocity += np.multiply((shove.x, shove.y, shove.z), 20)  # It counts in ticks.

    def died(self, death):
        if death.entity == self.player:
            self.feet, self.velocity, self.deaths = np.add(START, (0, 6, 0)), np.zeros(3), self.deaths + 1
            self.sim.set(self.player, "Health", points=20)

    def pose_figures(self):
        """Our own models, in place of mobkit's."""
        poses, shown = self.sim.poses().in_panda_axes(), {}
        for n, entity in enumerate(poses.id.tolist() if self.mobs.root.is_hidden() else ()):
            if entity != self.player:
                block = island.LEAVES if poses.type[n] in ("zombie", "creeper") else island.STONE
                shown[entity] = figure = self.figures.pop(entity, None) or self.add_figure(block)
                figure.set_pos_hpr(tuple(poses.position[n]), (poses.yaw[n], 0, 90 * (poses.action[n] == "die")))
                figure.set_scale(*poses.size[n, [0, 0, 1]])
                figure.set_color_scale((1, 0.3, 0.3, 1) if poses.hurt[n] else (1, 1, 1, 1))
        for figure in self.figures.values():
            figure.remove_node()
        self.figures = shown

    # What the game tells mobkit

    def hit(self):
        poses = self.sim.poses()
        near = np.linalg.norm(poses.position - self.ahead(1.5), axis=1) < 1.8
        for entity in poses.id[near & (poses.id != self.player)].tolist():
            self.sim.hurt(entity, 7, by=self.player, cause="attack")

    def build(self, block):
        """Fill the lowest empty cell in front of the player, or empty the highest full one."""
        x, y, z = np.floor(self.ahead(1.5)).astype(int)
        for level in (y + 1, y, y - 1) if block == island.AIR else (y - 1, y, y + 1):
            if 0 < level < island.SIZE[1] and bool(self.blocks[x, level, z]) != bool(block):
                self.blocks[x, level, z] = block
                self.sim.set_blocks((x, level, z), self.blocks[x : x + 1, level : level + 1, z : z + 1], island.PALETTE)
                self.redraw_ground()
                return

    # The game's own business

    @property
    def forward(self):
        return np.array([-math.sin(math.radians(self.yaw)), 0, math.cos(math.radians(self.yaw))])

    def ahead(self, distance):
        return np.clip(self.feet + self.forward * distance, 0.5, np.subtract(island.SIZE, 0.5))

    def held(self, key):
        return self.mouseWatcherNode.is_button_down(key)

    def walk(self, seconds):
        self.yaw += (self.held("d") - self.held("a")) * TURN * seconds
        wanted = self.forward * (self.held("w") - self.held("s")) * SPEED
        self.velocity[::2] += (wanted - self.velocity)[::2] * min(8 * seconds, 1)
        self.velocity[1] -= GRAVITY * seconds
        for axis in (0, 2, 1):
            moved = self.feet.copy()
            moved[axis] += np.clip(self.velocity[axis] * seconds, -0.9, 0.9)
            if not island.collides(self.blocks, moved):
                self.feet = moved
            elif axis == 1 and self.velocity[1] < 0:
                self.feet[1], self.velocity[1] = math.floor(self.feet[1]), JUMP * self.held("space")
            else:
                self.velocity[axis] = 0

    def draw(self):
        self.ground = self.ground or self.render.attach_new_node(island.mesh(self.blocks))
        self.hero.set_pos_hpr(tuple(to_panda(self.feet)), (heading(self.yaw), 0, 0))
        self.camera.set_pos(*to_panda(self.feet - self.forward * 6 + (0, 4.5, 0)))
        self.camera.look_at(*to_panda(self.feet + self.forward * 4 + (0, 0.5, 0)))
        self.status.text = f"Health {self.sim.world.get(self.player, Health).points:.0f}    Deaths {self.deaths}"

    def redraw_ground(self):
        if self.ground:
            self.ground.remove_node()
        self.ground = None

    def add_figure(self, block):
        """One unit wide and high, and facing +y."""
        figure = self.render.attach_new_node("figure")
        for side in (-0.24, 0.24):
            island.add_box(figure, island.LOG, (0.38, 0.45, 0.36)).set_x(side - 0.19)
        island.add_box(figure, block, (1, 0.6, 0.38), lift=0.36)
        island.add_box(figure, island.DIRT, (0.72, 0.72, 0.25), lift=0.75).set_y(0.46)
        return figure

    def add_text(self, text, corner, up, scale):
        look = {"fg": (1, 1, 1, 1), "shadow": (0, 0, 0, 0.8), "align": TextNode.A_left, "mayChange": True}
        return OnscreenText(text, parent=corner, pos=(0.05, up), scale=scale, **look)


if __name__ == "__main__":
    Game().run()

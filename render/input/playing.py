"""Taking over a player, or any mob: its legs, its hands, its armour and its game mode."""

import math
from collections.abc import Collection
from typing import Any, NamedTuple

import numpy as np

from ...app import Simulation
from ...components import Attributes, Equipment, GameMode, Goals, Health, Mode, Navigator, Player, Position, Rider
from ...ecs import InputError
from ..reports.formatting import title_of
from ..simulation_thread import SimulationThread
from . import tools
from .aiming import Ray, aim_at_blocks, feet_of
from .camera import Camera

HOTBAR = ("", "iron_sword", "wheat", "bone", "gold_ingot", "carrot", "wheat_seeds", "cobblestone", "water_bucket")
ARMOURS = ("none", "leather", "golden", "chainmail", "iron", "diamond", "netherite")
MODES = tuple(mode.name.lower() for mode in GameMode)
KEYS = frozenset({"w", "a", "s", "d", "space", "shift", "control"})
ARMS_LENGTH = 5.0  # blocks, from the middle of the body
_PIECES = {"head": "helmet", "chest": "chestplate", "legs": "leggings", "feet": "boots"}
_SNEAKING_PACE = 0.3
_NEAR_PLAYER = 64  # blocks from the camera's focus
_DISTANCE, _PITCH = 9.0, 25.0  # of the camera behind a player


class Vitals(NamedTuple):
    title: str
    health: tuple[float, float]
    held: str
    armour: str
    mode: str  # empty for a mob that is no player


def vitals_of(sim: Simulation, mob: int) -> Vitals | None:
    world = sim.world
    if not world.has(mob, Equipment):
        return None
    health, worn = world.get(mob, Health), world.get(mob, Equipment)
    armour = next((str(item).rpartition("_")[0] for slot in _PIECES if (item := getattr(worn, slot))), "none")
    mode = world.get(mob, Player).game_mode.name.lower() if world.has(mob, Player) else ""
    return Vitals(title_of(sim, mob), (health.points, health.maximum), str(worn.main_hand), armour, mode)


class Pilot:
    """It gives an order only when the keys change, so that a history holds few."""

    def __init__(self, thread: SimulationThread, camera: Camera) -> None:
        self.thread, self.sim, self.camera = thread, thread.sim, camera
        self.entity: int | None = None
        self.hotbar, self.slot = list[str](HOTBAR), 0
        self._sent: Any = None
        self._taps: dict[str, int] = {}  # a key counts as held until a tick has seen it

    def take_over(self, mob: int | None = None) -> None:
        """With no mob named: the selected player, or the nearest, or a new one in the middle of the picture."""
        focus, ray = self.camera.focus, Ray(tuple(self.camera.eye), tuple(self.camera.axes[2]))
        self.thread.act(lambda: self._begin(self._find_player(focus, ray) if mob is None else mob))

    def let_go(self) -> None:
        """In a rewound world that gives no order, which would drop the future."""
        mob, self.entity = self.entity, None
        if mob is not None and not self.thread.is_rewound:
            self.thread.act(lambda: mob in self.sim.world and self.sim.stop(mob))

    def tap(self, key: str) -> None:
        self._taps[key] = self.thread.frame.tick

    def steer(self, held: Collection[str]) -> None:
        thread, mob = self.thread, self.entity
        self._taps = {
            key: tick for key, tick in self._taps.items() if 0 <= thread.frame.tick - tick <= thread.is_running
        }
        keys = KEYS & {*held, *self._taps}
        lifts_keys = self._sent and self._sent[0] and not thread.is_rewound
        if (thread.paused or thread.is_rewound) and not (keys or lifts_keys):
            self._sent = None  # Looking round changes nothing, and a rewound world plays on until a key is pressed.
        elif mob is not None and self._sent != (wish := (keys, round(self.camera.yaw, 1))):
            self._sent = wish
            thread.act(lambda: self._drive(mob, *wish), shows=False)

    def hold(self, slot: int, item: str | None = None) -> None:
        self.slot, mob = slot, self.entity
        self.hotbar[slot] = held = self.hotbar[slot] if item is None else item
        if mob is not None:
            self.thread.act(lambda: self.sim.equip(mob, "main_hand", held))

    def wear(self, armour: str) -> None:
        pieces = {slot: "" if armour == "none" else f"{armour}_{piece}" for slot, piece in _PIECES.items()}
        if (mob := self.entity) is not None:
            self.thread.act(lambda: self.sim.set(mob, "Equipment", **pieces))

    def set_mode(self, mode: str) -> None:
        if (mob := self.entity) is not None:
            self.thread.act(lambda: self.sim.set_game_mode(mob, mode))

    def next_mode(self) -> None:
        def advance() -> None:
            if (mob := self.entity) is not None and self.sim.world.has(mob, Player):
                mode = MODES[(self.sim.world.get(mob, Player).game_mode + 1) % len(MODES)]
                self.sim.set_game_mode(mob, mode)

        self.thread.act(advance)

    def hit(self, click: tools.Click) -> None:
        """An entity, or else a block."""
        sim, mob = self.sim, self.entity
        if mob is None:
            return
        if (other := click.entity_in_sight(sim)) is not None:
            self._check_reach(mob, click.point + sim.terrain.origin)  # pyright: ignore[reportOptionalOperand]
            sim.attack(mob, other)
        elif aim := aim_at_blocks(sim.terrain, click.ray, firm=False):
            self._check_reach(mob, aim.point)
            tools.break_block(sim, aim)

    def use(self, click: tools.Click) -> None:
        """Use what is in hand on an entity, or swing a door, or place a block. A hotbar never runs out."""
        sim, mob = self.sim, self.entity
        if mob is None:
            return
        held = str(sim.world.get(mob, Equipment).main_hand)
        if (other := click.entity_in_sight(sim)) is not None:
            self._check_reach(mob, click.point + sim.terrain.origin)  # pyright: ignore[reportOptionalOperand]
            done = sim.use(mob, other)
            self.thread.say(f"{title_of(sim, other)}: {', '.join(done) or 'nothing happened'}")
            if str(sim.world.get(mob, Equipment).main_hand) != held:
                sim.equip(mob, "main_hand", held)
        elif aim := aim_at_blocks(sim.terrain, click.ray, firm=False):
            self._check_reach(mob, aim.point)
            block = held and (sim.item(held).pours or held)
            if not tools.swing_door(sim, aim) and block in sim.terrain.palette.catalogue:
                tools.place_block(sim, aim, click.ray, block)

    def _check_reach(self, mob: int, point: Any) -> None:
        if math.dist(feet_of(self.sim.world, mob) + (0, 1, 0), point) > ARMS_LENGTH:
            raise InputError("That is out of reach.")

    def _find_player(self, focus: Any, ray: Ray) -> int:
        sim, world = self.sim, self.sim.world
        if self.thread.selected is not None and world.has(self.thread.selected, Player):
            return self.thread.selected
        rows = world.rows(Player, Position, Health)
        places = world.storage.column(Position)[rows := rows[world.storage.column(Health)["points"][rows] > 0]]
        gaps = np.linalg.norm(np.column_stack([places[axis] for axis in "xyz"]) - focus - sim.terrain.origin, axis=1)
        if gaps.min(initial=math.inf) < _NEAR_PLAYER:
            return int(world.storage.ids[rows[gaps.argmin()]])
        if aim_at_blocks(sim.terrain, ray):
            return tools.spawn(sim, ray, "player")
        return sim.spawn_many("player", 1)[0]

    def _begin(self, mob: int) -> None:
        world = self.sim.world
        if not world.has(mob, Goals):
            raise InputError(f"{title_of(self.sim, mob)} is not a mob, and cannot be played.")
        if self.entity not in (None, mob) and self.entity in world:
            self.sim.stop(self.entity)
        held = str(world.get(mob, Equipment).main_hand)
        self.slot = self.hotbar.index(held) if held in self.hotbar else len(self.hotbar) - 1
        self.hotbar[self.slot] = held
        camera = self.camera
        camera.flying, camera.distance, camera.pitch = False, _DISTANCE, _PITCH
        self.entity, self._sent = mob, None

    def _drive(self, mob: int, keys: Collection[str], yaw: float) -> None:
        sim, world = self.sim, self.sim.world
        if not world.has(mob, Goals):
            return
        if "shift" in keys and world.has(mob, Rider):
            sim.dismount(mob)
        navigator = world.get(mob, Navigator)
        # A mob presses its keys only as hard as its speed, where a player presses them fully.
        push = 1.0 if navigator.full_throttle else min(world.get(mob, Attributes).speed, 1.0)
        soars = navigator.mode >= Mode.SWIM
        push *= _SNEAKING_PACE if "shift" in keys and not soars else 1
        sim.drive(
            mob,
            forward=push * (("w" in keys) - ("s" in keys)),
            strafe=push * (("a" in keys) - ("d" in keys)),
            up=push * (("space" in keys) - ("shift" in keys)) * soars,
            yaw=yaw,
            jump="space" in keys,
            sneak="shift" in keys,
            sprint="control" in keys and "w" in keys,
        )

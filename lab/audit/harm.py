"""Decides whether a wound has a cause other than the mob's own folly, or its friends'."""

from collections import deque
from typing import Any

import numpy as np

from ...components import Breath, Hurt
from ...ecs import NOBODY, Array, Column, kernel, symbol, symbol_name
from ...mobs.explain.obstacles import figure
from ...systems.combat.line_of_fire import rides_with
from ...terrain import WATER, Terrain, cell_of
from .subject import AuditSubject, Finding
from .trails import AuditedMob, MobTrail
from .watching import CALM_TICKS, DROWN, excuse, toucher

# Any other cause, such as poison or burning, is an accident only after the touch of a harmful block.
_KINDS = {"fall": "fall", "void": "fall", "drown": "drowning", "in_wall": "suffocation", "cramming": "suffocation"}
_KINDS |= dict.fromkeys(("in_fire", "hot_floor", "lava"), "fire")
_KINDS |= dict.fromkeys(("cactus", "sweet_berry_bush", "freeze", "falling_block"), "injury")
ACCIDENTS = tuple(map(symbol, _KINDS))
ATTACK, EXPLOSION = symbol("attack"), symbol("explosion")
AFTERMATH_TICKS = 60
AIR_RANGE = 16  # blocks
_STEPS = ((0, 1, 0), (1, 0, 0), (-1, 0, 0), (0, 0, 1), (0, 0, -1), (0, -1, 0))


@kernel
def sift_wounds(
    mobs: AuditedMob, hurts: Column[Hurt], ordered: int, trails: Column[MobTrail], doubtful: Array[np.int32]
) -> int:
    """Put the places of the wounds that need a closer look in `doubtful`. The first `ordered` are the user's doing."""
    count = 0
    for index in range(len(hurts)):
        hurt = hurts[index]
        victim, attacker = mobs.find(hurt.entity), mobs.find(hurt.by)
        if attacker.is_mob:
            trails[attacker.row].struck_at = mobs.clock.tick
        if not victim.is_mob or trails[victim.row].id == NOBODY:
            continue
        trail, is_doubtful = trails[victim.row], False
        if index < ordered or hurt.by != NOBODY or hurt.cause == EXPLOSION:
            excuse(trail)
            trail.beaten_at = mobs.clock.tick
            if victim.contact.rider and victim.rider.is_mob:
                excuse(trails[victim.rider.row])
            is_doubtful = index >= ordered and hurt.cause != EXPLOSION and attacker.is_mob
            is_doubtful = is_doubtful and not are_foes(attacker, victim, trails)
        elif hurt.cause in ACCIDENTS or mobs.clock.tick - trail.strayed_at <= AFTERMATH_TICKS:
            is_doubtful = trail.calm >= CALM_TICKS or hurt.cause == DROWN
            trail.calm *= trail.calm >= CALM_TICKS
            if is_doubtful and trail.jostled_by == NOBODY and trail.on_ground and victim.contact.landed_from == 0:
                trail.jostled_by = toucher(victim)
        doubtful[count] = index
        count += is_doubtful
    return count


@kernel
def are_foes(first: AuditedMob, second: AuditedMob, trails: Column[MobTrail]) -> bool:
    """Whether the first is a player or the second itself, either has lately meant to attack the other, or the second
    rides with one whom the first has.
    """
    ours, theirs = trails[first.row], trails[second.row]
    hunts = second.id == ours.target or second.id == ours.former_target
    hunts |= first.find(ours.target).exists and rides_with(first.find(ours.target), second)
    return hunts or theirs.target == first.id or first.is_player or first.row == second.row


def judge_wound(victim: AuditSubject, hurt: Any) -> Finding | None:
    """For a wound that `sift_wounds` has let through."""
    cause, trail = symbol_name(int(hurt["cause"])), victim.trail
    lost = f"lost {figure(hurt['amount'], 1)} health to {cause}"
    if victim.is_puppet or hurt["amount"] <= 0:
        return None
    if hurt["by"] != NOBODY:
        attacker = victim.other(int(hurt["by"]))
        is_friendly = _are_friends(attacker, victim, hurt["cause"] != ATTACK)
        return ("friendly_fire", f"{lost} from its ally, {attacker}, which did not aim at it") if is_friendly else None
    kind = _KINDS.get(cause, "fire" if cause == "on_fire" else "injury")
    if kind == "drowning":
        return _judge_drowning(victim, lost)
    if cause == "fall":
        lost = f"fell {figure(victim.mob.contact.landed_from, 1)} blocks, and {lost.removesuffix(' to fall')}"
    if kind == "suffocation" or not victim.is_a_mob(shover := int(trail["jostled_by"])):
        return kind, f"{lost}{victim.doing}"
    if are_foes(victim.other(shover).mob, victim.mob, victim.trails):
        trail["calm"] = 0
        return None
    return "shove", f"{lost}, after {victim.other(shover)} pressed on it{victim.doing}"


def _are_friends(attacker: AuditSubject, victim: AuditSubject, from_afar: bool) -> bool:
    """A stray shot also wrongs one of the same type, a fellow monster, or one who fights the same foe."""
    is_alike = attacker.name == victim.name or all("monster" in one.definition.answers_to for one in (attacker, victim))
    shares_foe = attacker.trail["target"] == victim.trail["target"] != NOBODY
    return attacker.mob.is_ally_of(victim.mob) or (from_afar and (is_alike or shares_foe))


def _judge_drowning(victim: AuditSubject, lost: str) -> Finding | None:
    """It takes long enough that a mob which was put or thrown there is expected to save itself, if it can."""
    is_excused = victim.trail["calm"] < CALM_TICKS
    if victim.world.get(victim.entity, Breath).gills:
        return None if is_excused else ("drowning", f"left the water, and {lost}{victim.doing}")
    if steps := _steps_to_air(victim.terrain, cell_of(victim.mob.eyes)):
        return "drowning", f"{lost}, with air {steps} blocks off{victim.doing}"
    return None if is_excused else ("drowning", f"went far from air, and {lost}{victim.doing}")


def _steps_to_air(terrain: Terrain, start: tuple[int, int, int]) -> int:
    """Through open cells, or 0 if there is none within `AIR_RANGE` steps."""
    blocks, seen, waiting = np.asarray(terrain.palette.blocks), {start}, deque([(start, 1)])
    states = terrain.read([axis - AIR_RANGE for axis in start], [axis + AIR_RANGE + 1 for axis in start])
    is_open, is_wet = blocks["box_count"][states] == 0, blocks["fluid"][states] == WATER
    while waiting:
        (x, y, z), steps = waiting.popleft()
        for cell in ((x + across, y + up, z + along) for across, up, along in _STEPS):
            index = tuple(axis - middle + AIR_RANGE for axis, middle in zip(cell, start, strict=True))
            if cell not in seen and is_open[index] and terrain.has_column(cell[0], cell[2]):
                if not is_wet[index]:
                    return steps
                seen.add(cell)
                waiting.extend([(cell, steps + 1)] * (steps < AIR_RANGE))
    return 0

"""The compiled part of an audit, which sees every mob in every tick. It writes only to trails and scratch space."""

import numpy as np

from ...components import BehaviourStopped, BlockChanged, Breath, Mode, Rider
from ...components.brain import MAX_CLAIMS, Claims
from ...ecs import NOBODY, Array, Column, cold_kernel, kernel, symbol
from ...systems.api.memories import ATTACK_TARGET
from ...terrain import WATER, Box, Vec, distance, grown, overlap
from .enclosures import watch_enclosure
from .progress import watch_route
from .trails import Alarm, AuditedMob, MobTrail, raise_alarm

CALM_TICKS = 15  # in safety, after which a mob answers for itself. Harmful blocks hurt every 10
BURIED_TICKS = 10
TELEPORT = 4.0  # blocks in a tick
SPOT = 1.5  # blocks: a mob that keeps within this has gained no ground
WINDOW = 200  # ticks on one spot, in which these are too many:
MOST_TURNED, MOST_SWUNG, MOST_INTERRUPTIONS = 4 * 360.0, 20 * 360.0, 12
SITE_TICKS, SITE_REACH = 600, 3.0
LOOK_TICKS = 20

DROWN, LEVITATION = symbol("drown"), symbol("levitation")


@kernel
def before_tick(mobs: AuditedMob, rows: Array[np.int32], trails: Column[MobTrail]) -> None:
    """Notice whom the user has spawned or moved since the last tick."""
    for row in rows:
        mob, trail = mobs.at(row), trails[row]
        if trail.id == NOBODY or mob.feet != Vec(trail.x, trail.y, trail.z):
            _begin(mob, trail)
            excuse(trail)


@kernel
def after_tick(
    mobs: AuditedMob,
    rows: Array[np.int32],
    trails: Column[MobTrail],
    stops: Column[BehaviourStopped],
    alarmed: Array[np.int32],
) -> int:
    """Bring every trail up to date. The rows with alarms go in `alarmed`, and their number is returned."""
    count, tick = 0, mobs.clock.tick
    for stop in stops:
        mob = mobs.find(stop.entity)
        if stop.interrupted and mob.exists:
            trail = trails[mob.row]
            trail.interruptions += trail.interrupted_at != tick and tick - trail.struck_at > WINDOW
            trail.interrupted_at = tick
    for row in rows:
        mob, trail = mobs.at(row), trails[row]
        if trail.id == NOBODY:  # The engine has put it there, and is to blame if that is a bad place.
            _begin(mob, trail)
            trail.calm = CALM_TICKS
        trail.alarms = 0
        if mob.health.points > 0:
            _watch(mob, trail, trails)
        trail.x, trail.y, trail.z = mob.feet
        trail.yaw, trail.on_ground = mob.rotation.yaw, mob.contact.on_ground
        alarmed[count] = row
        count += trail.alarms != 0
    return count


@kernel
def excuse_the_rammed(mobs: AuditedMob, vehicles: Array[np.int32], trails: Column[MobTrail]) -> None:
    """A boat or a minecart has no mind to blame."""
    for row in vehicles:
        box = grown(mobs.at(row).bounds, 0.1, 0.1, 0.1)
        for near in mobs.grid.near(box):
            if mobs.at(row).contact.moving and overlap(box, mobs.at(near.row).bounds):
                excuse(trails[near.row])


@kernel
def excuse_the_undermined(mobs: AuditedMob, changes: Column[BlockChanged], trails: Column[MobTrail]) -> None:
    """A mob is not to blame when one that is no friend takes the floor from under it."""
    blocks = mobs.terrain.palette.blocks
    for change in changes:
        digger, (x, y, z) = mobs.find(change.by), (float(change.x), float(change.y), float(change.z))
        if digger.is_mob and blocks[change.before].box_count and not blocks[change.after].box_count:
            soles = Box(x, y, z, x + 1, y + blocks[change.before].top + 0.1, z + 1)
            for near in mobs.grid.near(soles):
                other = mobs.at(near.row)
                is_friend = near.species == digger.kind.species or digger.is_ally_of(other)
                if overlap(soles, other.bounds) and not is_friend:
                    excuse(trails[near.row])


@kernel
def excuse(trail: MobTrail) -> None:
    """Something else has put the mob where it is, so it is not to blame for what follows until it is safe again."""
    trail.calm, trail.anchored = 0, False


@kernel
def _begin(mob: AuditedMob, trail: MobTrail) -> None:
    trail.id, trail.yaw = mob.id, mob.rotation.yaw
    trail.x, trail.y, trail.z = mob.feet


@kernel
def _watch(mob: AuditedMob, trail: MobTrail, trails: Column[MobTrail]) -> None:
    contact, moved = mob.contact, distance(mob.feet, Vec(trail.x, trail.y, trail.z))
    if mob.memory.count:
        _note_target(mob, trail)
    if contact.entangled and mob.terrain.block_around(mob.feet).harms:
        trail.touched_harm_at = mob.clock.tick
        trail.strayed_at = mob.clock.tick if trail.calm >= CALM_TICKS else trail.strayed_at
    if _is_helpless(mob, trails):
        excuse(trail)
        _mark(mob, trail)
        return
    if trail.calm < CALM_TICKS:
        _calm_down(mob, trail)
    trail.buried = trail.buried + 1 if contact.buried and not mob.box.ghost else 0
    if trail.buried == BURIED_TICKS and trail.calm >= CALM_TICKS:
        raise_alarm(trail, Alarm.BURIED.value)
    if contact.on_ground and trail.on_ground:
        trail.jostled_by = NOBODY
    elif trail.on_ground and mob.velocity.y <= 0:
        trail.jostled_by = toucher(mob)
    if contact.carried or moved > TELEPORT:
        trail.anchored = False
        _mark(mob, trail)
        return
    if moved > 0 or not trail.anchored:
        watch_enclosure(mob, trail)
    _watch_spot(mob, trail)
    watch_route(mob, trail)
    if (mob.clock.tick + mob.id) % LOOK_TICKS == 0 and mob.has(Claims):
        _watch_sites(mob, trail)


@kernel
def _note_target(mob: AuditedMob, trail: MobTrail) -> None:
    target = int(mob.recall(ATTACK_TARGET))
    if target != NOBODY and target != trail.target:
        trail.former_target, trail.target = trail.target, target


@kernel
def _is_helpless(mob: AuditedMob, trails: Column[MobTrail]) -> bool:
    """Whether somebody else has its controls, or it is being floated or carried off."""
    if mob.controls.driven or mob.effect(LEVITATION):
        return True
    if mob.contact.rider != NOBODY and mob.rider.is_mob and mob.rider.controls.driven:
        return True
    if mob.contact.carried and mob.has(Rider):
        vehicle = mob.find(mob.get(Rider).vehicle)
        return not vehicle.is_mob or trails[vehicle.row].calm < CALM_TICKS
    return False


@cold_kernel
def _calm_down(mob: AuditedMob, trail: MobTrail) -> None:
    contact, has_gills = mob.contact, mob.has(Breath) and mob.get(Breath).gills
    is_borne = contact.on_ground or contact.carried or contact.water_depth > 0 or mob.navigator.mode == Mode.FLY
    breathes = contact.water_depth > 0 if has_gills else contact.eye_fluid != WATER or mob.is_immune(DROWN)
    is_harmed = trail.touched_harm_at == mob.clock.tick and mob.clock.tick - mob.last_hurt.tick <= CALM_TICKS
    if is_harmed or contact.sticky_across or (contact.buried and not mob.box.ghost):
        trail.calm = 0
    elif is_borne and breathes:
        trail.calm += 1
    elif trail.on_ground and mob.velocity.y < 0 and mob.clock.tick - trail.beaten_at < WINDOW:
        trail.anchored = False  # It slid off the edge that it was knocked onto.


@cold_kernel
def toucher(mob: AuditedMob) -> int:
    """The id of another mob that presses on this one, if any does."""
    box = grown(mob.bounds, 0.1, 0.1, 0.1)
    for near in mob.grid.near(box):
        other = mob.at(near.row)
        if near.pushable and near.row != mob.row and other.is_mob and overlap(box, other.bounds):
            return other.id
    return NOBODY


@kernel
def _mark(mob: AuditedMob, trail: MobTrail) -> None:
    trail.mark_x, trail.mark_y, trail.mark_z = mob.feet
    trail.trying = 0
    _open_window(trail)


@kernel
def _open_window(trail: MobTrail) -> None:
    trail.window, trail.interruptions, trail.turned, trail.swung = 0, 0, 0.0, 0.0


@kernel
def _watch_spot(mob: AuditedMob, trail: MobTrail) -> None:
    """Count what it does while it gets nowhere."""
    if distance(mob.feet, Vec(trail.mark_x, trail.mark_y, trail.mark_z)) > SPOT:
        _mark(mob, trail)
    if mob.rotation.yaw != trail.yaw and trail.calm >= CALM_TICKS:
        turn = (mob.rotation.yaw - trail.yaw + 180) % 360 - 180
        trail.turned, trail.swung = trail.turned + turn, trail.swung + abs(turn)
    trail.window += 1
    if trail.window == WINDOW and (abs(trail.turned) >= MOST_TURNED or trail.swung >= MOST_SWUNG):
        raise_alarm(trail, Alarm.SPINNING.value)
    if trail.window == WINDOW and trail.interruptions >= MOST_INTERRUPTIONS:
        raise_alarm(trail, Alarm.FLAPPING.value)
    if trail.window > WINDOW:
        _open_window(trail)


@cold_kernel
def _watch_sites(mob: AuditedMob, trail: MobTrail) -> None:
    is_near = False
    for number in range(MAX_CLAIMS):
        ticket = mob.get(Claims).tickets[number]
        is_near |= ticket.memory != 0 and mob.distance_to(mob.place_from(ticket.cell)[1]) <= SITE_REACH
    trail.at_site += LOOK_TICKS * is_near
    if trail.at_site >= SITE_TICKS:
        trail.at_site = 0
        raise_alarm(trail, Alarm.AT_SITE.value)

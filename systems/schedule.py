"""The built-in systems, in the order of a tick."""

from . import external, reservations, sky
from .blocks import contacts, editing, falling, nature, swapping, updates
from .combat import breath, clouds, damage, death, effects, explosions, fire, loot
from .items import pickup, transfer
from .navigation import path_budget, route_requests
from .navigation.following import doors, look_control, mount_control, path_following
from .navigation.reaching import turns
from .navigation.traffic import watching
from .physics import boxes, impulses, projectiles, pushing, riding, things, travel
from .physics.fitting import resizing
from .selection import brain, counters, goals, groups, mob_requests, poi_claims, utility
from .sensing import neighbour_grid, poi_index, sensor_system
from .spawning import breeding, expiry, summons

BUILT_IN = (
    # Input
    *(external.track_externals, neighbour_grid.sort_neighbours, pushing.find_jostled, boxes.reach_parts),
    *(counters.count_events, counters.run_counters, poi_index.survey_sites, poi_claims.keep_tickets),
    # Sense and select
    *(sensor_system.run_sensors, goals.select_goals, brain.run_brains, groups.run_groups, utility.run_utilities),
    # Navigate
    *(resizing.change_postures, turns.give_turns),
    *(mount_control.pass_routes_down, watching.watch_traffic, path_budget.grant_searches, route_requests.plan_routes),
    *(path_following.follow_routes, doors.work_doors),
    *(impulses.apply_impulses, mount_control.pass_keys_down, look_control.turn_heads),
    # Physics
    *(pushing.push, pushing.crush, projectiles.fly, travel.travel, resizing.clear_blocks),
    *(things.move_things, riding.carry),
    # Life
    *(swapping.swap_blocks, transfer.take_items, transfer.hand_over, reservations.settle_reservations),
    *(riding.let_off, contacts.react_to_bodies),
    *(fire.catch_sun, fire.burn, breath.take_chills, breath.breathe, clouds.linger, effects.run_effects),
    *(falling.land_blocks, explosions.burn_fuses, explosions.explode),
    *(damage.deal_damage, effects.give_effects, death.die, loot.drop_loot),
    *(expiry.recover, pickup.gather_items, pickup.gather_experience, expiry.expire),
    *(summons.alert_kin, summons.answer_summons, summons.submit, breeding.mate, breeding.nourish, breeding.grow),
    *(breeding.grow_up, mob_requests.spread_word, mob_requests.shelter),
    *(nature.fall_snow, editing.edit_blocks, updates.update_blocks, sky.turn_sky, external.report_shoves),
)

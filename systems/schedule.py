"""The built-in systems, in the order of a tick."""

from .blocks.contacts import react_to_bodies
from .blocks.editing import edit_blocks
from .blocks.falling import land_blocks
from .blocks.nature import fall_snow
from .blocks.swapping import swap_blocks
from .blocks.updates import update_blocks
from .combat.breath import breathe, take_chills
from .combat.clouds import linger
from .combat.damage import deal_damage
from .combat.death import die
from .combat.effects import give_effects, run_effects
from .combat.explosions import burn_fuses, explode
from .combat.fire import burn, catch_sun
from .combat.loot import drop_loot
from .external import report_shoves, track_externals
from .items.pickup import gather_experience, gather_items
from .items.transfer import hand_over, take_items
from .navigation.following.look_control import turn_heads
from .navigation.following.mount_control import pass_keys_down, pass_routes_down
from .navigation.following.path_following import follow_routes
from .navigation.path_budget import grant_searches
from .navigation.route_requests import plan_routes
from .physics.boxes import reach_parts
from .physics.impulses import apply_impulses
from .physics.projectiles import fly
from .physics.pushing import crush, find_jostled, push
from .physics.riding import carry, let_off
from .physics.things import move_things
from .physics.travel import travel
from .reservations import settle_reservations
from .selection.brain import run_brains
from .selection.counters import count_events, run_counters
from .selection.goals import select_goals
from .selection.groups import run_groups
from .selection.mob_requests import shelter, spread_word
from .selection.poi_claims import keep_tickets
from .selection.utility import run_utilities
from .sensing.neighbour_grid import sort_neighbours
from .sensing.poi_index import survey_sites
from .sensing.sensor_system import run_sensors
from .sky import turn_sky
from .spawning.breeding import grow, mate, nourish
from .spawning.expiry import expire, recover
from .spawning.summons import alert_kin, answer_summons, submit

BUILT_IN = (
    *(track_externals, sort_neighbours, find_jostled, reach_parts, count_events, run_counters),
    *(survey_sites, keep_tickets, run_sensors),
    *(select_goals, run_brains, run_groups, run_utilities),
    *(pass_routes_down, grant_searches, plan_routes, follow_routes, apply_impulses, pass_keys_down, turn_heads),
    *(push, crush, fly, travel, move_things, carry),
    *(swap_blocks, take_items, hand_over, settle_reservations, let_off, react_to_bodies),
    *(catch_sun, burn, take_chills, breathe, linger, run_effects, land_blocks, burn_fuses, explode),
    *(deal_damage, give_effects, die, drop_loot, recover, gather_items, gather_experience, expire),
    *(alert_kin, answer_summons, submit, mate, nourish, grow, spread_word, shelter),
    *(fall_snow, edit_blocks, update_blocks, turn_sky, report_shoves),
)

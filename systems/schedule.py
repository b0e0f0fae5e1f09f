"""The built-in systems, in the order of a tick."""

from .blocks.contacts import react_to_bodies
from .blocks.editing import edit_blocks
from .blocks.falling import land_blocks
from .blocks.nature import fall_snow
from .blocks.swapping import swap_blocks
from .blocks.updates import update_blocks
from .dealings import shelter, spread_word
from .digging.building import refund_blocks
from .digging.planning import plan_digging
from .digging.pursuit import pursue
from .external import report_shoves, track_externals
from .life.ageing import expire, recover
from .life.breath import breathe, take_chills
from .life.calls import alert_kin, answer_summons, submit
from .life.clouds import linger
from .life.counting import count_events, run_counters
from .life.damage import deal_damage
from .life.death import die
from .life.effects import give_effects, run_effects
from .life.explosions import burn_fuses, explode
from .life.fire import burn, catch_sun
from .life.growing import grow, mate, nourish
from .life.items import gather_experience, gather_items
from .life.loot import drop_loot
from .life.taking import hand_over, take_items
from .navigation.following import follow_routes
from .navigation.granting import grant_searches
from .navigation.looking import turn_heads
from .navigation.planning import plan_routes
from .navigation.reins import pass_keys_down, pass_routes_down
from .physics.boxes import reach_parts
from .physics.impulses import apply_impulses
from .physics.projectiles import fly
from .physics.pushing import crush, find_jostled, push
from .physics.riding import carry, let_off
from .physics.things import move_things
from .physics.travel import travel
from .reservations import settle_reservations
from .selection.policies import POLICIES
from .sensing.grid import sort_neighbours
from .sensing.hearing import overhear
from .sensing.scanning import run_sensors
from .sky import turn_sky

BUILT_IN = (
    *(track_externals, sort_neighbours, find_jostled, reach_parts),
    *(count_events, run_counters),
    *(overhear, run_sensors),
    *POLICIES,
    apply_impulses,
    *(pass_routes_down, grant_searches, plan_routes, follow_routes, plan_digging, pursue, pass_keys_down, turn_heads),
    *(push, crush, fly, travel, move_things, carry),
    *(swap_blocks, refund_blocks, take_items, hand_over, settle_reservations),
    *(
        let_off,
        react_to_bodies,
        catch_sun,
        burn,
        take_chills,
        breathe,
        linger,
        run_effects,
        land_blocks,
        burn_fuses,
        explode,
    ),
    *(deal_damage, give_effects, die, drop_loot, recover, gather_items, gather_experience, expire),
    *(alert_kin, answer_summons, submit, mate, nourish, grow),
    *(spread_word, shelter),
    *(fall_snow, edit_blocks, update_blocks, turn_sky, report_shoves),
)

# These are compiled when they first have work, and not as a scene starts.
RARE = (take_chills, explode, update_blocks, answer_summons, submit, spread_word, shelter)
RARE += (swap_blocks, refund_blocks, take_items, hand_over, react_to_bodies)
RARE += (crush, drop_loot)

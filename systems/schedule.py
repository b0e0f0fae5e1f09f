"""The built-in systems, in the order of a tick."""

from .life.blocks import edit_blocks
from .life.damage import deal_damage
from .life.death import die
from .life.effects import give_effects, run_effects
from .life.fire import burn, catch_sun
from .navigation.following import follow_routes
from .navigation.looking import turn_heads
from .navigation.planning import grant_searches, plan_routes
from .physics.pushing import push
from .physics.travel import travel
from .selection.goals import select_goals
from .sensing.grid import sort_neighbours
from .sensing.scanning import run_sensors
from .sky import turn_sky

BUILT_IN = (
    sort_neighbours,
    run_sensors,
    select_goals,
    grant_searches,
    plan_routes,
    follow_routes,
    turn_heads,
    push,
    travel,
    catch_sun,
    burn,
    run_effects,
    give_effects,
    deal_damage,
    die,
    edit_blocks,
    turn_sky,
)

# These are compiled when they first have work, and not as a scene starts.
RARE = ()

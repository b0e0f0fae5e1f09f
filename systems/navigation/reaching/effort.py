"""How hard a behaviour's route is searched for: a short search, then a long one, and last of all a deep one."""

from ....components import Ending
from ....ecs import kernel
from ....terrain import Vec, distance
from ..nav_agent import NavAgent
from ..path_budget import NEW_GOAL
from .limits import last_reshaping_within

SAME_FAR_GOAL = 3.0  # blocks
NODES_PER_TICK_RESTED = 3  # after a deep search has failed


@kernel
def is_worth_a_long_search(mob: NavAgent, goal: Vec) -> bool:
    """It is if the mob keeps to a goal that a short search missed, or if the way there is known to be long."""
    path, slack = mob.waypoints, NEW_GOAL if mob.route.ending == Ending.REACHED else SAME_FAR_GOAL
    return _is_near(mob, goal, path.far_goal, slack) and not _is_lost(mob, goal)


@kernel
def judge_effort(mob: NavAgent, was_long: bool) -> None:
    """After a search that was not short. If it ran out of nodes, the next is a long one, and the last a deep one."""
    path, ending = mob.waypoints, mob.search.ending
    path.far_goal = int(mob.value_of(mob.goal))
    if not was_long:
        path.goes_deep, path.gave_up_early = False, ending == Ending.OUT_OF_NODES and not _is_lost(mob, mob.goal)
    elif path.goes_deep and ending != Ending.REACHED:
        path.goes_deep, path.lost_goal, path.lost_revision = False, path.far_goal, mob.terrain.revision
        path.deep_from = mob.clock.tick + mob.route.searched // NODES_PER_TICK_RESTED
    elif ending == Ending.OUT_OF_NODES:
        is_rested = mob.clock.tick >= path.deep_from
        path.goes_deep = path.gave_up_early = is_rested and not _is_near(mob, mob.goal, path.lost_goal, 2 * NEW_GOAL)


@kernel
def _is_lost(mob: NavAgent, goal: Vec) -> bool:
    """Whether a deep search has missed a goal, and no block near has been reshaped since."""
    path = mob.waypoints
    is_same = _is_near(mob, goal, path.lost_goal, SAME_FAR_GOAL)
    return is_same and last_reshaping_within(mob, mob.search_range) <= path.lost_revision


@kernel
def _is_near(mob: NavAgent, goal: Vec, cell: int, slack: float) -> bool:
    return cell != 0 and distance(goal, mob.place_from(cell)[1]) <= slack

"""The look control."""

from ....components import Controls, External, Gaze, Rotation, Route
from ....ecs import Column, Phase, Rows, system
from ....ecs.jit.prefetching import prefetch, upcoming
from ....terrain.geometry import turned
from .path_following import follow_routes

NECK = 75.0  # degrees that the head can turn from the body
NOD = 40.0  # degrees of pitch a tick
RELAX = 10.0


@system(Phase.NAVIGATE, after=follow_routes, threads=True, without=External)
def turn_heads(
    rows: Rows, gaze: Column[Gaze], rotation: Column[Rotation], route: Column[Route], controls: Column[Controls]
) -> None:
    """Heads turn to where mobs mean to look, and drift back. A body that stands still comes round after its head."""
    for index, row in enumerate(rows):
        prefetch(route, upcoming(rows, index))
        wish, facing = gaze[row], rotation[row]
        if wish.ticks_left > 0:
            wish.ticks_left -= 1
            facing.head_yaw = turned(facing.head_yaw, wish.yaw, wish.turn)
            facing.pitch = turned(facing.pitch, wish.pitch, NOD)
        elif facing.head_yaw != facing.yaw or facing.pitch != 0:
            facing.head_yaw = turned(facing.head_yaw, facing.yaw, RELAX)
            facing.pitch = turned(facing.pitch, 0.0, RELAX)
        else:
            continue
        if route[row].next < route[row].count or controls[row].driven:
            facing.head_yaw = turned(facing.yaw, facing.head_yaw, NECK)
        else:
            facing.yaw = turned(facing.head_yaw, facing.yaw, NECK)

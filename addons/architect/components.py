"""What a few behaviours keep beyond their tasks. A mob gets each with the behaviour that needs it."""

from ...ecs import Float32, Int32, component


@component
class Footwork:
    """A step that a mob takes with no route, and without turning its back. The wish lasts one tick."""

    internal = True
    tick: int = -1
    x: Float32 = 0.0  # the direction
    z: Float32 = 0.0
    facing: Float32 = 0.0  # a yaw
    pace: Float32 = 1.0


@component
class Vigil:
    """The spot that a mob has observed, and the building that has gone on round it since."""

    internal = True
    x: float = 0.0
    y: float = 0.0
    z: float = 0.0
    range: Float32 = 0.0  # 0 until it has observed
    edits_left: Int32 = 0  # in the present run of them, before what it saw is stale
    edits: Int32 = 0  # that make a run
    edited_at: int = 0  # the tick
    revision: int = 0  # of the terrain, when it last looked

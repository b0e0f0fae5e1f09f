"""Who is on whose side."""

from ...components import Allegiance
from ...ecs import kernel
from ..api.base_body import BaseBody

MAX_OWNERS = 8  # in a chain, which may go round in a circle


@kernel
def owner_of(body: BaseBody) -> int:
    """The id of its owner, or 0."""
    return body.get(Allegiance).owner if body.has(Allegiance) else 0


@kernel
def _side(body: BaseBody) -> tuple[int, int]:
    """The id of its root owner, or else its own, and the first team on the way there."""
    root, team = body.id, 0
    for _ in range(MAX_OWNERS):
        if not (body.exists and body.has(Allegiance)):
            break
        bond = body.get(Allegiance)
        root, team = bond.owner or root, team or bond.team
        body = body.find(bond.owner)
    return root, team


@kernel
def are_allies(first: BaseBody, second: BaseBody) -> bool:
    """Whether two have one root owner or one team or, if neither has a team, one has the other among its `allies`."""
    (root, team), (other_root, other_team) = _side(first), _side(second)
    if root == other_root or team or other_team:
        return root == other_root or team == other_team
    return second.is_one_of(first.kin.allies) or first.is_one_of(second.kin.allies)

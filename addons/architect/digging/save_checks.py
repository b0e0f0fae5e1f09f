"""Checks the diggers of a loaded world. A kernel would go round a ring of nodes for ever."""

from typing import Any

import numpy as np

from mobkit import NOBODY, Column, InputError, World, check_range, save_check
from mobkit.terrain import MAX_COORDINATE

from .components import MAX_SCAFFOLD, MAX_TACTICAL, Ice, Replanning
from .node_pool import NodePool


@save_check(Ice)
def check_ice(world: World, ice: Column[Ice]) -> None:
    check_range(ice["scaffold"], np.maximum(ice["count"] - MAX_TACTICAL, 0), MAX_SCAFFOLD, "Ice.scaffold")


@save_check(Replanning)
def check_searches(world: World, searches: Column[Replanning]) -> None:
    pool, owners = world.resource(NodePool), np.array(world.ids(Replanning), int)
    check_range(searches["radius"], 0, 4 * MAX_COORDINATE, "Replanning.radius")
    for field in ("top", "newest"):
        nodes = searches[field]
        strays = (nodes >= pool.count) | (pool.nodes["owner"][np.minimum(nodes, pool.count - 1)] != owners)
        check_range(nodes[strays], 0, 0, f"Replanning.{field}")
    _check_links(pool, owners, searches)


def _check_links(pool: NodePool, owners: Any, searches: Any) -> None:
    """Every link is already known to be in range."""
    nodes = pool.nodes[: pool.count]
    links = {name: nodes[name].tolist() for name in ("owner", "older", "child", "sibling", "before")}
    _require(len(_chain(links, pool.free, NOBODY)) == len(nodes) - 1 - pool.live)
    queued = np.zeros(len(nodes), bool)
    for owner, newest, top in zip(owners.tolist(), searches["newest"].tolist(), searches["top"].tolist(), strict=True):
        heap = _heap(links, top)
        _require(heap <= _chain(links, newest, owner))
        queued[list(heap)] = True
    in_use = np.isin(nodes["owner"], owners)  # The rest wait to be swept up, and are never followed.
    loose = nodes[in_use & ~queued]
    _require(nodes["queued"][queued].all() and not any(loose[name].any() for name in ("queued", "child", "sibling")))


def _chain(links: dict[str, list[int]], index: int, owner: int) -> set[int]:
    """The nodes of one owner, from its newest."""
    found: set[int] = set()
    while index:
        _require(index not in found and links["owner"][index] == owner)
        found.add(index)
        index = links["older"][index]
    return found


def _heap(links: dict[str, list[int]], top: int) -> set[int]:
    """The nodes of a queue, which make a tree."""
    found, pending = set[int](), [top] if top else []
    _require(not (top and links["sibling"][top]))
    while pending:
        index = pending.pop()
        _require(index not in found)
        found.add(index)
        for below in filter(None, (links["child"][index], links["sibling"][index])):
            _require(links["before"][below] == index)
            pending.append(below)
    return found


def _require(is_sound: object) -> None:
    if not is_sound:
        raise InputError("damaged: the nodes of its searches are linked wrongly")

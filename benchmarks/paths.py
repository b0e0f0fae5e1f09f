"""`find_paths` beside dijkstra3d, on one core, on the same ground and the same routes.

The ground is 256 by 256 hills, with a tenth of the columns under pillars three high. dijkstra3d runs A* in
the box of each route's ends plus 8, and knows nothing of headroom, jumps or drops. It is told that a step
costs 1 (`compass_norm`), or it would scan its whole box on every call to find that out.
"""

from time import process_time

import dijkstra3d
import numpy as np
import worlds
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components, dijkstra

SIDE, HEIGHT, ROUTES, MARGIN = 256, 32, 300, 8
TARGET = 2.0  # times as fast as the peer
LONGEST = 0.1  # over the shortest


def walkable_graph(ground, pillars):
    """Eight neighbours, with no corner of a pillar cut, for the shortest lengths."""
    x, z = np.indices((SIDE - 2, SIDE - 2)).reshape(2, -1) + 1
    edges = []
    for dx, dz in ((1, 0), (0, 1), (1, 1), (1, -1)):
        rise = ground[x + dx, z + dz] - ground[x, z]
        free = ~(pillars[x, z] | pillars[x + dx, z + dz] | pillars[x + dx, z] | pillars[x, z + dz]) & (abs(rise) <= 1)
        length = np.sqrt(dx * dx + dz * dz + rise**2)
        edges.append(np.stack([x * SIDE + z, (x + dx) * SIDE + z + dz, length])[:, free])
    first, second, length = np.concatenate(edges, axis=1)
    return coo_array((length, (first.astype(int), second.astype(int))), (SIDE**2,) * 2).tocsr()


def routes(random, distance, connected, ground):
    """Pairs of cells that are this far apart and joined, as x, y, z."""
    starts, bearings = random.integers(1, SIDE - 1, (20 * ROUTES, 2)), random.uniform(0, 2 * np.pi, 20 * ROUTES)
    goals = starts + np.rint(distance * np.stack([np.cos(bearings), np.sin(bearings)], axis=1)).astype(int)
    pairs = np.stack([starts, goals])[:, ((goals > 0) & (goals < SIDE - 1)).all(axis=1)]
    pairs = pairs[:, connected[pairs[..., 0], pairs[..., 1]].all(axis=0)][:, :ROUTES]
    return np.stack([pairs[..., 0], ground[pairs[..., 0], pairs[..., 1]], pairs[..., 1]], axis=-1)


def peer_jobs(starts, goals, ground, pillars):
    field = np.where((np.arange(HEIGHT)[None, :, None] == ground[:, None, :]) & ~pillars[:, None, :], 1, np.inf)
    for start, goal in zip(starts, goals, strict=True):
        low, high = np.maximum(np.minimum(start, goal) - MARGIN, 0), np.maximum(start, goal) + MARGIN + 1
        yield np.asfortranarray(field[tuple(map(slice, low, high))], np.float32), tuple(start - low), tuple(goal - low)


def microseconds_each(work):
    """The best of several passes, in CPU time."""
    times = []
    for _ in range(7):
        start = process_time()
        work()
        times.append(process_time() - start)
    return 1e6 * min(times) / ROUTES


def compare(sim, ends, ground, pillars, graph):
    starts, goals = ends + np.array([0.5, 0, 0.5])
    jobs = list(peer_jobs(*ends, ground, pillars))
    paths = sim.find_paths("zombie", starts, goals, max_range=1000)
    ours = microseconds_each(lambda: sim.find_paths("zombie", starts, goals, max_range=1000))
    theirs = microseconds_each(lambda: [dijkstra3d.dijkstra(*job, compass=True, compass_norm=1) for job in jobs])
    sources, targets = ends[..., 0] * SIDE + ends[..., 2]
    shortest = dijkstra(graph, directed=False, indices=sources)[np.arange(ROUTES), targets]
    return ours, theirs, sum(path.reached for path in paths), np.array([path.length for path in paths]) / shortest - 1


def main():
    random = np.random.default_rng(2)
    sim = worlds.hills(SIDE)
    ground, pillars = worlds.raise_pillars(sim.terrain, 0.1)
    graph = walkable_graph(ground, pillars)
    regions = connected_components(graph, directed=False)[1]
    connected = (regions == np.bincount(regions).argmax()).reshape(SIDE, SIDE)
    met = True
    for distance in (16, 32, 128):
        ours, theirs, found, excess = compare(sim, routes(random, distance, connected, ground), ground, pillars, graph)
        print(
            f"paths of {distance:3}: {ours:5.1f} us, dijkstra3d {theirs:5.1f} us, {theirs / ours:.2f} times as fast; "
            f"{found} of {ROUTES} found, {excess.mean():.1%} longer than the shortest (at worst {excess.max():.1%})"
        )
        met &= theirs / ours >= TARGET and found == ROUTES and excess.max() <= LONGEST
    return met

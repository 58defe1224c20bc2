"""Writes a task for roy-mcti: task_graphs.py PREFIX SHAPE NUMBER..."""

import json
import random
import sys


def lasso(lead, loop):
    return [(i, i + 1) for i in range(lead + loop - 1)] + [(lead + loop - 1, lead)]


def branching(nodes, extra, seed):
    """A chain that loops back, with extra edges between any two nodes."""
    rng = random.Random(seed)
    return lasso(1, nodes - 1) + [(rng.randrange(nodes), rng.randrange(1, nodes)) for _ in range(extra)]


def skipping(nodes, extra, seed):
    """One long loop with short cuts, which keeps periods long."""
    rng = random.Random(seed)
    starts = [rng.randrange(nodes - 5) for _ in range(extra)]
    return lasso(1, nodes - 1) + [(start, start + rng.randrange(2, 5)) for start in starts]


def entered(nodes, extra, seed):
    """A long loop with many ways in, each with a shortest loop of its own."""
    rng = random.Random(seed)
    ways = [(source, rng.randrange(1, nodes // 2)) for source in (0, nodes - 1) for _ in range(extra // 2)]
    return lasso(1, nodes - 1) + ways


def loops(*lengths):
    """A branch into one loop of each length."""
    edges, first = [], 1
    for length in lengths:
        edges += [(0, first)] + [(first + i, first + (i + 1) % length) for i in range(length)]
        first += length
    return edges


def wielandt(nodes):
    """Loops of n and n - 1, which leave gaps until about n squared."""
    return lasso(0, nodes) + [(nodes - 1, 1)]


prefix, shape, *numbers = sys.argv[1:]
graph = {}
for number, (source, target) in enumerate(globals()[shape](*map(int, numbers))):
    graph.setdefault(source, []).append({"node": f"n{target}", "transition": f"{prefix}{number}"})
nodes = [{"source": f"n{source}", "targets": targets} for source, targets in graph.items()]
json.dump({"start": "n0", "graph": nodes}, sys.stdout)

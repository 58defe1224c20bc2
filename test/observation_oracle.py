"""observation_oracle.py COUNT: K on random systems, beside the twin-plant test for diagnosability.

Jiang, Huang, Chandra and Kumar, "A polynomial algorithm for testing diagnosability of
discrete-event systems", 2001. It pairs two runs that look alike, and builds no beliefs.
"""

import json
import random
import subprocess
import sys

SIZE = 4


def generate(rng):
    """Every place has a step, and unseen steps only lead upwards, so every run is seen for ever."""
    edges = [(place, rng.choice("abc"), rng.randrange(SIZE)) for place in list(range(SIZE)) + [rng.randrange(SIZE)]]
    for event in "uf":
        source, target = sorted(rng.sample(range(SIZE), 2))
        edges.append((source, event, target))
    return edges


def twins(edges, pair):
    (a, a_faulty), (b, b_faulty) = pair
    for source, event, target in edges:
        if event in "uf" and source == a:
            yield (target, a_faulty or event == "f"), (b, b_faulty)
        if event in "uf" and source == b:
            yield (a, a_faulty), (target, b_faulty or event == "f")
        if event not in "uf" and source == a:
            yield from (((target, a_faulty), (t, b_faulty)) for s, e, t in edges if (s, e) == (b, event))


def expected(edges):
    pairs, queue = set(), [((0, False), (0, False))]
    while queue:
        pair = queue.pop()
        queue += [] if pair in pairs else twins(edges, pair)
        pairs.add(pair)
    doubtful = {pair for pair in pairs if pair[0][1] and not pair[1][1]}
    while ending := {pair for pair in doubtful if doubtful.isdisjoint(twins(edges, pair))}:
        doubtful -= ending
    return [not doubtful, all(a[0] == 0 for a, b in pairs if b[0] == 0), True]


verdicts = set()
for seed in range(int(sys.argv[1])):
    edges = generate(random.Random(seed))
    lines = ["system:s", "int:1:0:1:0:faulty", "process:P"] + [f"event:{event}" for event in "abcuf"]
    lines += ["clock:1:x"] * (seed % 2)
    invariant = "invariant:x<=1:" * (seed % 2)
    lines += [f"location:P:l{place}{{{invariant}{'initial:' * (place == 0)}}}" for place in range(SIZE)]
    lines += [f"edge:P:l{s}:l{t}:{e}{{do:{'x=0;' * (seed % 2)}{'faulty=1' * (e == 'f')}}}" for s, e, t in edges]
    seen = ",".join({event for _, event, _ in edges} - set("uf"))
    queries = ["AG(faulty -> AF K(faulty))", "AG(P.l0 -> K(P.l0))", "AG(K(faulty) -> faulty && K(K(faulty)))"]
    command = ["roy-check", "-", "--observe", seen] + [part for query in queries for part in ("-q", query)]
    output = subprocess.run(command, input="\n".join(lines), text=True, stdout=subprocess.PIPE, check=True).stdout
    values = [json.loads(line)["value"] for line in output.splitlines()]
    assert values == expected(edges), (seed, edges, values)
    verdicts.add(values[0])
assert verdicts == {True, False}

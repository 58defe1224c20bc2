"""Games on random nets, solved by roy-check and by a naive fixed point.

Usage: control_oracle.py COUNT
"""
import itertools
import json
import random
import subprocess
import sys

PLACES = 4


def check(seed):
    rng = random.Random(seed)
    # Each transition moves one token, so the net is bounded.
    moves = [rng.sample(range(PLACES), 2) for _ in range(rng.randint(3, 7))]
    own = rng.sample(range(len(moves)), rng.randint(1, len(moves)))
    markings = [m for m in itertools.product(range(3), repeat=PLACES) if sum(m) == 2]

    def successors(marking, controlled):
        return [tuple(n - (p == source) + (p == target) for p, n in enumerate(marking))
                for t, (source, target) in enumerate(moves) if marking[source] and (t in own) == controlled]

    def forces(marking, good):
        ours, theirs = successors(marking, True), successors(marking, False)
        if theirs:
            return all(m in good for m in theirs)
        return any(m in good for m in ours) if ours else marking in good

    reach, safe = {m for m in markings if m[2]}, {m for m in markings if m[3] < 2}
    for _ in markings:
        reach |= {m for m in markings if forces(m, reach)}
        safe &= {m for m in markings if forces(m, safe)}
    net = "pl p0 (1)\npl p1 (1)\npl p2\npl p3\n"
    net += "".join(f"tr t{t} p{source} -> p{target}\n" for t, (source, target) in enumerate(moves))
    command = ["roy-check", "-", "--type", "net", "-q", "AF p2>0", "-q", "AG p3<2",
               "--controllable", ",".join(f"t{t}" for t in own)]
    done = subprocess.run(command, input=net, text=True, stdout=subprocess.PIPE, check=True)
    found = [json.loads(line)["value"] for line in done.stdout.splitlines()]
    assert found == [(1, 1, 0, 0) in reach, (1, 1, 0, 0) in safe], (seed, net, own, found)


for number in range(int(sys.argv[1])):
    check(number)

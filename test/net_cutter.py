"""net_cutter.py COUNT: cuts random nets in two, and compares the networks with the whole nets.

One cut divides the places and synchronises the transitions. The other divides the transitions and
shares the places. A further part that does nothing sends the same net through the zone graph.
"""

import json
import random
import subprocess
import sys
from pathlib import Path

PLACES = [f"p{i}" for i in range(6)]


def generate(rng, timed):
    transitions = []
    for i in range(7):
        size, low = rng.choice([1, 1, 2]), rng.randint(0, 3)
        interval = rng.choice([f"[{low},{low + 2}]", f"]{low},{low + 1}]", f"[{low},{low}]", f"[{low},w[", ""])
        transitions.append((f"t{i}", interval * timed, rng.sample(PLACES, size), rng.sample(PLACES, size)))
    return {place: rng.choice([0, 1, 1]) for place in PLACES}, transitions


def write(path, marking, transitions):
    lines = [f"pl {place} ({tokens})" for place, tokens in marking.items()]
    for name, interval, inputs, outputs in transitions:
        inputs, outputs = (" ".join(p for p in side if p in marking) for side in (inputs, outputs))
        lines.append(f"tr {name} {interval} {inputs} -> {outputs}")
    Path(path).write_text("\n".join(lines) + "\n")


def space(path, network=None):
    if network:
        Path(path).write_text(json.dumps(network))
    record = json.loads(subprocess.check_output(["roy-check", path, "--space"]))
    markings = record.get("markings", record.get("discrete_states", record["states"]))
    return markings, record["deadlock"], record["states"], record["edges"]


def compare(whole, halves, joints, seed):
    assert space("cut.json", {"instances": halves, **joints}) == whole, seed
    mixed = space("cut.json", {"instances": {**halves, "idle": "idle.tck"}, **joints})
    assert mixed[:2] == whole[:2], (seed, mixed, whole)


Path("idle.tck").write_text("system:s\nprocess:P\nlocation:P:l{initial:}\n")
for seed in range(int(sys.argv[1])):
    marking, transitions = generate(random.Random(seed), seed % 3 > 0)
    write("whole.net", marking, transitions)
    whole, halves = space("whole.net"), {"a": "a.net", "b": "b.net"}

    write("a.net", {place: marking[place] for place in PLACES[:3]}, transitions)
    write("b.net", {place: marking[place] for place in PLACES[3:]}, [(t[0], "", *t[2:]) for t in transitions])
    compare(whole, halves, {"sync": {t[0]: ["a." + t[0], "b." + t[0]] for t in transitions}}, seed)

    write("a.net", marking, transitions[:3])
    write("b.net", dict.fromkeys(marking, 0), transitions[3:])
    compare(whole, halves, {"share": {place: ["a." + place, "b." + place] for place in PLACES}}, seed)

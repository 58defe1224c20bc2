#!/usr/bin/env python3
"""Walk1D: x starts at 1 and takes up to 25 standard normal steps.

It fails when |x| reaches the threshold, which is 10 unless an argument gives another.
"""

import json
import random
import statistics
import sys

NORMAL = statistics.NormalDist()


class Walk:
    def __init__(self, threshold: float) -> None:
        self.threshold = threshold
        self.initialize()

    def initialize(self) -> None:
        self.x = 1.0
        self.steps = 0

    def update(self) -> tuple[float, bool, float]:
        z = random.gauss(0, 1)
        self.x += z
        self.steps += 1
        dist = max(self.threshold - abs(self.x), 0)
        return NORMAL.pdf(z), dist == 0, dist

    def is_terminal(self) -> bool:
        return self.steps == 25 or abs(self.x) >= self.threshold


def serve(simulator: Walk) -> None:
    """The adapter: all that roy-ast needs around the three functions."""
    for request in map(json.loads, sys.stdin):
        simulator.initialize()
        steps = []
        for seed in request["seeds"]:
            random.seed(seed)
            prob, event, dist = simulator.update()
            state = {"x": simulator.x} if request.get("trace") else None
            steps.append({"prob": prob, "event": event, "dist": dist, "state": state})
            if simulator.is_terminal():
                break
        print(json.dumps({"id": request.get("id"), "steps": steps}), flush=True)


if __name__ == "__main__":
    serve(Walk(float(sys.argv[1]) if len(sys.argv) > 1 else 10))

#!/usr/bin/env python3
"""A car brakes for an obstacle 90 m ahead. A persistent executor: one job a line, one reply a line.

With --abs, the brakes keep more of their grip.
"""

import json
import random
import sys

OBSTACLE = 90.0  # m
GRIP = {"dry": 0.8, "wet": 0.6, "ice": 0.25}


def stopping_distance(speed: float, reaction: float, grip: float) -> float:
    return speed * reaction + speed**2 / (2 * 9.81 * grip)


def main() -> None:
    gain = 1.15 if "--abs" in sys.argv else 1.0
    for line in sys.stdin:
        job = json.loads(line)
        sample = job["sample"]
        grip = GRIP[sample["surface"]] * gain * random.Random(job["seed"]).uniform(0.9, 1.1)
        distance = stopping_distance(sample["speed"], sample["reaction"], grip)
        reply = {"id": job["id"], "preds": {"crash": distance > OBSTACLE}}
        print(json.dumps(reply | {"aux": {"distance": distance}}), flush=True)


if __name__ == "__main__":
    main()

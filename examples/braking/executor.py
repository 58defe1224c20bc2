#!/usr/bin/env python3
"""The car as an executor for roy-exec: one job a line."""

import json
import random
import sys

from car import Car

for line in sys.stdin:
    job = json.loads(line)
    sample, source = job["sample"], random.Random(job["seed"])
    car = Car(sample["speed"], sample["road"], bool(sample["watchdog"]))
    trace = [car.state()]
    while not car.is_over():
        car.step(source)
        trace.append(car.state())
    reply = {"id": job["id"], "preds": {"crash": car.has_crashed()}, "aux": {"trace": trace}}
    print(json.dumps(reply), flush=True)

#!/usr/bin/env python3
"""The car as a simulator for roy-ast, at 25 m/s: simulator.py dry|wet [watchdog]"""

import json
import random
import sys

from car import Car

for line in sys.stdin:
    request = json.loads(line)
    car = Car(25, sys.argv[1], "watchdog" in sys.argv)
    steps = []
    for seed in request["seeds"]:
        step: dict[str, object] = {"prob": car.step(random.Random(seed))}
        step |= {"event": car.has_crashed(), "dist": car.margin()}
        steps.append(step | {"state": car.state()} if request.get("trace") else step)
        if car.is_over():
            break
    print(json.dumps({"id": request["id"], "steps": steps}), flush=True)

#!/usr/bin/env python3
"""A heated room, as an executor for roy-exec. Each reply has its trace, a row a minute."""

import json
import random
import sys


def simulate(outside: float, power: float, source: random.Random) -> list[dict[str, object]]:
    temperature, heating = 19.0, False
    rows: list[dict[str, object]] = []
    for minute in range(120):
        heating = temperature < (21 if heating else 19.5)
        rows.append({"time": minute, "temperature": round(temperature, 2), "heating": heating})
        temperature += power * heating + 0.01 * (outside - temperature) + source.gauss(0, 0.03)
    return rows


for line in sys.stdin:
    job = json.loads(line)
    trace = simulate(job["sample"]["outside"], job["sample"]["power"], random.Random(job["seed"]))
    print(json.dumps({"id": job["id"], "preds": {}, "aux": {"trace": trace}}), flush=True)

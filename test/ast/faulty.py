"""A coin-tossing simulator that misbehaves, in the way named, at about one seed in 300."""

import json
import os
import random
import sys
import time

fault = sys.argv[1]
REPLIES = {
    "garbage": "this is not JSON",
    "no-steps": '{"step": []}',
    "too-many": json.dumps({"steps": [{"prob": 1, "event": False}] * 1000}),
    "negative": '{"steps": [{"prob": -0.5, "event": false}]}',
    "nan": '{"steps": [{"prob": NaN, "event": false}]}',
    "infinite": '{"steps": [{"prob": Infinity, "event": false}]}',
    "nan-dist": '{"steps": [{"prob": 1, "event": false, "dist": NaN}]}',
    "no-prob": '{"steps": [{"event": false}]}',
    "no-event": '{"steps": [{"prob": 1}]}',
    "empty": '{"steps": []}',
    "wrong-id": '{"id": -1, "steps": [{"prob": 1, "event": false}]}',
}

for count, request in enumerate(map(json.loads, sys.stdin)):
    if fault == "wears-out" and count == 100:
        sys.exit("worn out")
    seeds = request["seeds"][:6]
    if fault != "none" and any(seed % 300 == 0 for seed in seeds):
        if fault == "crash":
            sys.exit("the coin rolled away")
        if fault == "hang":
            time.sleep(60)
        if fault in REPLIES:
            print(REPLIES[fault], flush=True)
            continue
    steps, heads = [], 0
    for seed in seeds:
        shows_heads = (random.random() if fault == "unseeded" else seed % 1000 / 1000) < 0.25
        heads += shows_heads
        state = {"time": 0.5, "coin": {"heads": heads, "last": [shows_heads]}}
        # It goes on after the event, and those steps cost as much as any.
        steps.append({"prob": 0.25 if shows_heads else 0.75, "event": heads >= 4, "state": state})
    if "STEP_LOG" in os.environ:
        with open(os.environ["STEP_LOG"], "a") as log:
            print(json.dumps({"steps": len(steps), "event": heads >= 4}), file=log)
    print(json.dumps({"id": request["id"], "steps": steps}), flush=True)

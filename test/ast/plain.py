"""A simulator as plain as the protocol allows. It logs its steps once its input has ended."""

import json
import os
import queue
import sys
import threading
import time

habits = sys.argv[1:]
output = open(sys.stdout.fileno(), "w", closefd=False)
taken = 0


def answer(line):
    global taken
    request = json.loads(line)
    steps = [{"prob": 0.5, "event": False, "dist": seed % 7} for seed in request["seeds"][:5]]
    is_first = not taken
    taken += len(steps)
    if "slow-start" in habits and is_first:
        time.sleep(2.5)
    echo = {"id": request["id"]} if "echo" in habits else {}
    print(json.dumps({**echo, "steps": steps}), file=output, flush="no-flush" not in habits)


def log_steps():
    with open("steps", "a") as log:
        print(taken, file=log)


def read_ahead(lines):
    for line in sys.stdin:
        lines.put(line)
    if "quit" in habits:
        log_steps()
        os._exit(0)
    lines.put(None)


lines = sys.stdin
if "read-ahead" in habits:
    waiting = queue.Queue()
    threading.Thread(target=read_ahead, args=[waiting]).start()
    lines = iter(waiting.get, None)
for line in lines:
    answer(line)
output.flush()
log_steps()

#!/usr/bin/env python3
"""Is the triangle acute? Answers each line with a line, so it also works with --persistent."""

import json
import sys


def is_acute(sample: dict[str, float]) -> bool:
    """Every angle is acute when the longest side is shorter than Pythagoras would have it."""
    x0, x1, x2 = sample["x0"], sample["x1"], sample["x2"]
    y0, y1, y2 = sample["y0"], sample["y1"], sample["y2"]
    a = (x1 - x0) ** 2 + (y1 - y0) ** 2
    b = (x2 - x1) ** 2 + (y2 - y1) ** 2
    c = (x0 - x2) ** 2 + (y0 - y2) ** 2
    return a < b + c and b < c + a and c < a + b


def main() -> None:
    for line in sys.stdin:
        job = json.loads(line)
        reply = {"id": job.get("id"), "preds": {"acute": is_acute(job["sample"])}}
        sys.stdout.write(json.dumps(reply) + "\n")
        sys.stdout.flush()


if __name__ == "__main__":
    main()

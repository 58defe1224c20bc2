#!/usr/bin/env python3
"""published.py FOLDER LEAST MOST: checks the published figures and verdicts of the nets in
expected.csv whose number of states is in that range, and prints how many of each it checked."""
import csv
import json
import subprocess
import sys


def table(name):
    with open(f"{sys.argv[1]}/{name}", newline="") as file:
        return list(csv.DictReader(file))


nets = [n for n in table("expected.csv") if int(sys.argv[2]) <= int(n["states"]) <= int(sys.argv[3])]
verdicts = 0
for net in nets:
    queries = [query for query in table("queries.csv") if query["file"] == net["file"]]
    command = ["roy-check", f"{sys.argv[1]}/{net['file']}", "--bounds", "--no-witness"]
    command += [word for query in queries for word in ("-q", query["query"])]
    space, *answers = map(json.loads, subprocess.check_output(command).splitlines())
    space.setdefault("markings", space["states"])
    for column in ("states", "edges", "markings", "deadlock", "max_place", "max_marking"):
        assert net[column] in ("", json.dumps(space[column])), (net["file"], column, space[column])
    for query, answer in zip(queries, answers, strict=True):
        assert json.dumps(answer["value"]) == query["answer"], (net["file"], query["number"])
    verdicts += len(queries)
print(f"{len(nets)} nets, {verdicts} verdicts")

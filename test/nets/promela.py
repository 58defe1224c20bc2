#!/usr/bin/env python3
"""promela.py NET.pnml.gz MOST_TOKENS: writes the net for Spin, with places as small as they can be."""
import collections
import gzip
import sys
from xml.etree import ElementTree

with gzip.open(sys.argv[1]) as file:
    root = ElementTree.parse(file).getroot()
most = int(sys.argv[2])
kind = "bit" if most == 1 else "byte" if most < 256 else "short"
names = {}
for place in root.iterfind(".//{*}place"):
    name = names[place.get("id")] = f"p{len(names)}"
    print(f"{kind} {name} = {int(place.findtext('{*}initialMarking/{*}text', '0'))};")
needs, changes = (collections.defaultdict(collections.Counter) for _ in range(2))
for arc in root.iterfind(".//{*}arc"):
    source, target = arc.get("source"), arc.get("target")
    weight = int(arc.findtext("{*}inscription/{*}text", "1"))
    if source in names:
        needs[target][names[source]] += weight
        changes[target][names[source]] -= weight
    else:
        changes[source][names[target]] += weight
print("active proctype net() { end: do")
for transition, change in changes.items():
    guard = " && ".join(f"{place} >= {weight}" for place, weight in needs[transition].items())
    updates = "".join(f"; {place} = {place} + ({by})" for place, by in change.items() if by)
    print(f":: d_step {{ {guard or 'true'}{updates} }}")
print("od }")

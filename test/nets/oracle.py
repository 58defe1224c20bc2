#!/usr/bin/env python3
"""oracle.py timed|nested|open|untimed COUNT: checks roy-check on random nets against naive explorers."""
import json
import random
import subprocess
import sys
from fractions import Fraction

# Closed intervals need only whole times. A window's two edges need half units.
TICKS = 2
MOST_STATES = 600


class Transition:
    def __init__(self, rng, index, places, kind):
        def some(counts, weights):
            return {p: rng.choice(weights) for p in rng.sample(range(places), rng.choice(counts))}

        self.name = f"t{index}"
        self.take, self.give = some([1, 1, 1, 2], [1, 1, 1, 2]), some([0, 1, 1, 1, 2], [1, 1, 1, 2])
        self.read, self.below = some([0, 0, 0, 1], [1, 2]), some([0, 0, 0, 1], [1, 2, 3])
        self.low = 0 if kind == "untimed" else rng.randrange(3)
        self.high = None if kind == "untimed" or rng.random() < 0.2 else self.low + rng.randrange(3)
        wide = kind == "open" and self.high != self.low
        self.low_open, self.high_open = wide and rng.random() < 0.5, wide and rng.random() < 0.5
        self.superiors = []

    def __str__(self):
        end = "w[" if self.high is None else f"{self.high}{'[' if self.high_open else ']'}"
        arcs = [(self.take, "*"), (self.read, "?"), (self.below, "?-"), (self.give, "*")]
        sides = [" ".join(f"p{p}{mark}{w}" for p, w in side.items()) for side, mark in arcs]
        start = f"{']' if self.low_open else '['}{self.low}"
        lines = [f"tr {self.name} {start},{end} {' '.join(sides[:3])} -> {sides[3]}"]
        return "\n".join(lines + [f"pr {self.name} < {t.name}" for t in self.superiors])

    def enabled(self, marking):
        needs = [*self.take.items(), *self.read.items()]
        return all(marking[p] >= w for p, w in needs) and all(
            marking[p] < w for p, w in self.below.items()
        )


class Net:
    def __init__(self, seed, kind):
        rng = self.rng = random.Random(seed)
        places = rng.randrange(3, 7)
        count = rng.randrange(26, 30) if seed % 10 == 0 and kind == "untimed" else rng.randrange(3, 7)
        self.start = tuple(rng.choice([0, 0, 1, 1, 2]) for _ in range(places))
        self.transitions = [Transition(rng, i, places, kind) for i in range(count)]
        if kind == "untimed" and seed % 3 == 0:
            self.transitions[0].superiors = self.transitions[1:2]
        if kind != "untimed" and all(t.high is None for t in self.transitions):
            self.transitions[0].high = self.transitions[0].low + 1

    def __str__(self):
        places = [f"pl p{p} ({tokens})" for p, tokens in enumerate(self.start)]
        return "\n".join(places + [str(t) for t in self.transitions]) + "\n"

    def condition(self):
        place, tokens = self.rng.randrange(len(self.start)), self.rng.randrange(3)
        if self.rng.random() < 0.5:
            return f"(p{place} = {tokens})", lambda marking: marking[place] == tokens
        return f"(p{place} != {tokens})", lambda marking: marking[place] != tokens

    def firable(self, marking):
        return [
            t
            for t in self.transitions
            if t.enabled(marking) and not any(u.enabled(marking) for u in t.superiors)
        ]

    def fire(self, fired, marking, clocks):
        between = [n - fired.take.get(p, 0) for p, n in enumerate(marking)]
        after = tuple(n + fired.give.get(p, 0) for p, n in enumerate(between))
        keeps = [
            t is not fired and t.enabled(marking) and t.enabled(between) and t.enabled(after)
            for t in self.transitions
        ]
        return after, tuple(clock if keep else 0 for clock, keep in zip(clocks, keeps))

    def ask(self, *options):
        return self.run("roy-check", "-j1", "--memory", "20M", *options)

    def run(self, *command):
        done = subprocess.run(command, input=str(self), text=True, stdout=subprocess.PIPE, check=True)
        return [json.loads(line) for line in done.stdout.splitlines()]

    def marking_of(self, row):
        return tuple(row[f"p{p}"] for p in range(len(self.start)))

    def replay(self, rows, timed):
        marking, clocks, now = self.start, [0] * len(self.transitions), 0
        assert self.marking_of(rows[0]) == marking and rows[0]["time"] == 0
        for row in rows[1:]:
            delay, now = Fraction(row["time"]) - now, Fraction(row["time"])
            assert delay >= 0
            clocks = [clock + delay for clock in clocks]
            for t, clock in zip(self.transitions, clocks):
                if timed and t.enabled(marking) and t.high is not None:
                    assert clock < t.high if t.high_open else clock <= t.high
            if row["action"]:
                index = int(row["action"][1:])
                t = self.transitions[index]
                assert t in self.firable(marking)
                assert clocks[index] > t.low if t.low_open else clocks[index] >= t.low
                marking, clocks = self.fire(t, marking, clocks)
            assert self.marking_of(row) == marking
            assert row["deadlock"] == (not self.firable(marking))


def explore(start, successors):
    graph, queue = {start: None}, [start]
    for state in queue:
        graph[state] = successors(state)
        for target in graph[state]:
            if target not in graph:
                graph[target] = None
                queue.append(target)
        if len(graph) > MOST_STATES:
            return None
    return graph


def until(graph, quantifier, meanwhile, goal):
    holds = set(goal)
    while more := {s for s in meanwhile - holds if quantifier(t in holds for t in graph[s] or [s])}:
        holds |= more
    return holds


# A state's `now` is None until a nested window's watch starts.
def tick_graph(net, horizon, nested=False):
    def successors(state):
        marking, clocks, now = state
        pairs = list(zip(net.transitions, clocks))
        enabled = [(t, clock) for t, clock in pairs if t.enabled(marking)]
        found = [(*net.fire(t, marking, clocks), now) for t, c in enabled if c >= TICKS * t.low]
        if all(t.high is None or clock < TICKS * t.high for t, clock in enabled):
            later = [min(c + 1, TICKS * (t.high or t.low)) * t.enabled(marking) for t, c in pairs]
            found.append((marking, tuple(later), None if now is None else min(now + 1, horizon)))
        return found + ([(marking, clocks, 0)] if now is None else [])

    start = (net.start, (0,) * len(net.transitions), None if nested else 0)
    return start, explore(start, successors)


def compare(net, expected, timed):
    words = [word for query in expected for word in ("-q", query)]
    guesses = net.ask(*words, "--method", "statistical", "-n5", "--steps", "30", "--seed", "1")
    for answer, guess, (query, value) in zip(net.ask(*words), guesses, expected.items(), strict=True):
        assert guess["value"] in (value, None), f"simulation finds {query} to be {guess['value']}"
        assert answer["value"] == value, f"{query} is {answer['value']}, not {value}"
        if "witness" in answer:
            net.replay(answer["witness"], timed)
        if "loop" in answer:
            ends = answer["witness"][answer["loop"]], answer["witness"][-1]
            assert net.marking_of(ends[0]) == net.marking_of(ends[1])


def check_timed(net):
    low = net.rng.randrange(3)
    high = low + net.rng.randrange(3)
    start, graph = tick_graph(net, TICKS * high + 1)
    if not graph:
        return False
    markings = {state[0] for state in graph}
    assert net.ask("--space")[0]["markings"] == len(markings)
    terms = [" && ".join(f"p{p} = {n}" for p, n in enumerate(marking)) for marking in markings]
    expected = {f"AG({' || '.join(terms)})": True}
    everything = set(graph)
    inside = {state for state in graph if TICKS * low <= state[2] <= TICKS * high}
    for _ in range(3):
        (p, in_p), (q, in_q) = net.condition(), net.condition()
        ps, qs = ({state for state in graph if test(state[0])} for test in (in_p, in_q))
        for letter, quantifier, dual in (("E", any, all), ("A", all, any)):
            for window, during in (("", everything), (f"[{low},{high}]", inside)):
                eventually = until(graph, quantifier, everything, qs & during)
                expected[f"{letter}F{window} {q}"] = start in eventually
                escapes = until(graph, dual, everything, during - qs)
                expected[f"{letter}G{window} {q}"] = start not in escapes
                expected[f"{letter}({p} U{window} {q})"] = start in until(
                    graph, quantifier, ps, qs & during
                )
        expected[f"AG({p} -> AF {q})"] = ps <= until(graph, all, everything, qs)
    compare(net, expected, True)
    return True


def check_nested(net):
    low = net.rng.choice([0, 0, 1, 2])
    high = low + net.rng.randrange(3)
    graph = tick_graph(net, TICKS * high + 1, nested=True)[1]
    if not graph:
        return False
    watched = {state for state in graph if state[2] is not None}
    inside = {state for state in watched if TICKS * low <= state[2] <= TICKS * high}
    window, expected = f"[{low},{high}]", {}
    for _ in range(3):
        (p, in_p), (q, in_q), (r, in_r) = net.condition(), net.condition(), net.condition()
        qs, rs = ({state for state in watched if test(state[0])} for test in (in_q, in_r))
        starts = {(marking, clocks, 0) for marking, clocks, now in graph if now is None and in_p(marking)}
        for letter, quantifier, dual, outer in (("E", any, all, "EF({} && {})"), ("A", all, any, "AG({} -> {})")):
            for text, states in (
                (f"{letter}F{window} {q}", until(graph, quantifier, watched, qs & inside)),
                (f"{letter}G{window} {q}", watched - until(graph, dual, watched, inside - qs)),
                (f"{letter}({r} U{window} {q})", until(graph, quantifier, rs, qs & inside)),
            ):
                expected[outer.format(p, text)] = quantifier(state in states for state in starts)
    compare(net, expected, True)
    return True


def check_simulation(net, timed):
    net.replay(net.run("roy-sim", "--steps", "25", "--seed", str(net.rng.randrange(999))), timed)


# Whole times miss runs of these nets, so only their runs and witnesses are checked.
def check_open(net):
    check_simulation(net, True)
    words = []
    for _ in range(4):
        condition = net.condition()[0]
        words += ["-q", f"EF {condition}", "-q", f"EF>2 {condition}", "-q", f"AF<3 {condition}"]
    for answer in net.ask("--memory", "200K", "--method", "exact", *words):
        if "witness" in answer:
            net.replay(answer["witness"], True)
    return True


def random_ctl(net, graph, depth):
    everything = set(graph)
    if depth == 0:
        text, test = net.condition()
        return text, {marking for marking in graph if test(marking)}
    (p, ps), (q, qs) = random_ctl(net, graph, depth - 1), random_ctl(net, graph, net.rng.randrange(depth))
    letter, quantifier, dual = net.rng.choice([("E", any, all), ("A", all, any)])
    choices = [
        (f"({letter}F {p})", lambda: until(graph, quantifier, everything, ps)),
        (f"({letter}G {p})", lambda: everything - until(graph, dual, everything, everything - ps)),
        (f"({letter}X {p})", lambda: {s for s in graph if quantifier(t in ps for t in graph[s] or [s])}),
        (f"({letter}({p} U {q}))", lambda: until(graph, quantifier, ps, qs)),
        (f"({p} -> {q})", lambda: (everything - ps) | qs),
        (f"({p} && !{q})", lambda: ps - qs),
        (f"({p} <-> {q})", lambda: everything - (ps ^ qs)),
    ]
    text, states = net.rng.choice(choices)
    return text, states()


def check_untimed(net):
    check_simulation(net, False)
    graph = explore(net.start, lambda m: [net.fire(t, m, [])[0] for t in net.firable(m)])
    if not graph:
        return False
    space = net.ask("--space")[0]
    assert (space["states"], space["edges"]) == (len(graph), sum(map(len, graph.values())))
    formulas = [random_ctl(net, graph, net.rng.randrange(1, 4)) for _ in range(12)]
    expected = {text: net.start in states for text, states in formulas}
    expected["EF deadlock"] = not all(graph.values())
    expected["sup(p0 - 2 * p1)"] = max(m[0] - 2 * m[1] for m in graph)
    compare(net, expected, False)
    return True


def main():
    kind, count = sys.argv[1], int(sys.argv[2])
    check = {"timed": check_timed, "nested": check_nested, "open": check_open, "untimed": check_untimed}[kind]
    checked = 0
    for seed in range(count):
        net = Net(seed, kind)
        try:
            checked += check(net)
        except (AssertionError, subprocess.CalledProcessError):
            print(f"seed {seed}:\n{net}", file=sys.stderr)
            raise
    assert checked > count / 2, f"only {checked} nets were small enough"


main()

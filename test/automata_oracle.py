"""automata_oracle.py MODE FIRST_SEED COUNT: roy-check on random timed automata, beside a naive explorer.

The explorer holds single clock values, never zones. In the mode `closed` every bound is closed and
time passes in whole units. In `open` and `diagonal` it goes from region to region, which also
decides deadlocks, liveness and deadlines. Every witness is replayed with exact fractions.
"""

import itertools
import json
import operator
import random
import subprocess
import sys
from fractions import Fraction

COMPARE = {"<": operator.lt, "<=": operator.le, "==": operator.eq, ">=": operator.ge, ">": operator.gt}
CLOCKS, MOST, UNIT = ["x", "y"], 3, 8


class System:
    def __init__(self, rng, mode):
        self.rng, self.mode = rng, mode
        self.signs = ["<=", "==", ">="] if mode == "closed" else list(COMPARE)
        self.locations = [[self.location(i) for i in range(3)] for _ in range(2)]
        self.edges = [[self.edge(i % 3) for i in range(rng.randint(5, 8))] for _ in range(2)]
        self.weak = rng.random() < 0.3
        for edge in self.edges[1]:
            if self.weak and edge["event"] == "s":
                edge["guard"] = []

    def atom(self):
        rng, clock = self.rng, self.rng.randrange(2)
        if self.mode == "diagonal" and rng.random() < 0.4:
            return clock, 1 - clock, rng.choice(self.signs), rng.randint(-2, 2)
        return clock, None, rng.choice(self.signs), rng.randint(0, MOST)

    def location(self, index):
        rng = self.rng
        sign = rng.choice([sign for sign in self.signs if "<" in sign])
        invariant = [(rng.randrange(2), None, sign, rng.randint(1, MOST))] * (rng.random() < 0.45)
        invariant += [self.atom()] * (index > 0 and rng.random() < 0.08)
        return {"invariant": invariant, "kind": rng.choice([""] * 12 + ["urgent", "committed"])}

    def edge(self, source):
        rng = self.rng
        return {
            "source": source, "target": (source + rng.choice([0, 1, 1, 2])) % 3, "event": rng.choice("aaas"),
            "guard": [self.atom() for _ in range(rng.choice([0, 0, 1, 1, 1, 2]))],
            "needs": rng.choice([None] * 8 + [0, 1]), "adds": rng.choice([0] * 6 + [1, -1]),
            "resets": {c: rng.choice([0, 0, 0, 1]) for c in range(2) if rng.random() < 0.4},
        }

    def text(self):
        lines = ["system:random", "event:a", "event:s", "clock:1:x", "clock:1:y", "int:1:-2:3:0:n"]
        for process, name in enumerate("PQ"):
            lines.append(f"process:{name}")
            for i, location in enumerate(self.locations[process]):
                parts = ["invariant:" + "&&".join([*map(spell, location["invariant"]), "n>=0", "n<=1"])]
                parts += [key + ":" for key in (location["kind"], "initial" * (i == 0)) if key]
                lines.append(f"location:{name}:l{i}{{{' : '.join(parts)}}}")
            for edge in self.edges[process]:
                guard = list(map(spell, edge["guard"])) + [f"n=={edge['needs']}"] * (edge["needs"] is not None)
                do = [f"{CLOCKS[c]}={value}" for c, value in edge["resets"].items()] + [f"n=n+{edge['adds']}"]
                lines.append(f"edge:{name}:l{edge['source']}:l{edge['target']}:{edge['event']}"
                             f"{{provided:{'&&'.join(guard)} : do:{';'.join(do)}}}")
        return "\n".join(lines + ["sync:P@s:Q@s" + "?" * self.weak, ""])

    def kinds(self, places):
        return [self.locations[p][places[p]]["kind"] for p in range(2)]

    def allows(self, places, clocks, unit):
        return all(holds(atom, clocks, unit) for p in range(2) for atom in self.locations[p][places[p]]["invariant"])

    def steps(self, places, n, clocks, unit):
        def edges(p, event):
            return [(p, e) for e in self.edges[p]
                    if e["source"] == places[p] and e["event"] == event and e["needs"] in (None, n)]

        groups = [[one] for p in range(2) for one in edges(p, "a")]
        groups += map(list, itertools.product(edges(0, "s"), edges(1, "s")))
        groups += [[one] for one in edges(0, "s") if self.weak and not edges(1, "s")]
        kinds = self.kinds(places)
        for group in groups:
            ok = "committed" not in kinds or any(kinds[p] == "committed" for p, _ in group)
            after, m, reset = list(places), n, list(clocks)
            for p, edge in group:
                after[p], m = edge["target"], m + edge["adds"]
                ok = ok and all(holds(atom, clocks, unit) for atom in edge["guard"])
                for clock, value in edge["resets"].items():
                    reset[clock] = value * unit
            if ok and 0 <= m <= 1 and self.allows(after, reset, unit):
                yield group[0][1]["event"], (tuple(after), m, tuple(reset))


def spell(atom):
    clock, minus, sign, bound = atom
    return f"{CLOCKS[clock]}{'' if minus is None else '-' + CLOCKS[minus]}{sign}{bound}"


def holds(atom, clocks, unit):
    clock, minus, sign, bound = atom
    return COMPARE[sign](clocks[clock] - (0 if minus is None else clocks[minus]), bound * unit)


def normal(clocks, mode):
    """One value for each region. A third clock is the time since the start."""
    clocks, far = list(clocks), (MOST + 1) * UNIT
    if mode == "diagonal":
        low, high = sorted(range(2), key=clocks.__getitem__)
        while clocks[high] - clocks[low] > far:
            clocks[high] -= UNIT
        while clocks[low] > far + UNIT:
            clocks[low], clocks[high] = clocks[low] - UNIT, clocks[high] - UNIT
    live = [i for i, value in enumerate(clocks) if value <= MOST * UNIT or (mode == "diagonal" and i < 2)]
    ranks = sorted({0} | {clocks[i] % UNIT for i in live})
    return tuple(value // UNIT * UNIT + 2 * ranks.index(value % UNIT) if i in live else far
                 for i, value in enumerate(clocks)), live


def wait(clocks, mode):
    parts = [clocks[i] % UNIT for i in normal(clocks, mode)[1]] or [0]
    delay = UNIT if mode == "closed" else 1 if 0 in parts else UNIT - max(parts)
    return tuple(value + delay for value in clocks)


def restart(state):
    """Sets the third clock to 0, as where a nested deadline starts."""
    return state[0], state[1], normal((*state[2][:2], 0), "open")[0]


class Graph:
    def __init__(self, system, clock_count, restarts=False):
        self.start = ((0, 0), 0, (0,) * clock_count)
        self.next, self.before, waits, acting = {}, {}, {}, set()
        queue = [self.start]
        while queue:
            places, n, clocks = state = queue.pop()
            if state in self.next:
                continue
            found = [(p, m, normal(c, system.mode)[0]) for _, (p, m, c) in system.steps(*state, UNIT)]
            acting |= {state} if found else set()
            later = wait(clocks, system.mode)
            if not any(system.kinds(places)) and system.allows(places, later, UNIT):
                found.append((places, n, normal(later, system.mode)[0]))
                waits.setdefault(found[-1], []).append(state)
            self.next[state] = found
            for target in found:
                self.before.setdefault(target, []).append(state)
            queue += found + ([restart(state)] if restarts else [])
        self.all = set(self.next)
        self.dead = self.all - self.back(acting, self.all, waits)

    def back(self, goal, within, before=None):
        seen, queue = set(goal), list(goal)
        while queue:
            fresh = set((self.before if before is None else before).get(queue.pop(), [])) & within - seen
            seen |= fresh
            queue += fresh
        return seen

    def always(self, kept):
        """From where a maximal run stays among these states."""
        kept, queue = set(kept), list(kept)
        while queue:
            state = queue.pop()
            if state in kept and self.next[state] and kept.isdisjoint(self.next[state]):
                kept.remove(state)
                queue += self.before.get(state, [])
        return kept

    def where(self, test):
        return {state for state in self.all if test(state, UNIT)}


def condition(system, with_clock):
    rng = system.rng
    process, place, atom = rng.randrange(2), rng.randrange(3), system.atom()
    text = f"{'PQ'[process]}.l{place}"
    if not with_clock:
        return text, lambda state, unit: state[0][process] == place
    join = rng.choice([all, any])
    return (f"({text} {'&&' if join is all else '||'} {spell(atom)})",
            lambda state, unit: join([state[0][process] == place, holds(atom, state[2], unit)]))


def questions(system, graph):
    """Each is a query, its answer, and a test for the last row of its witness."""
    rng, start = system.rng, graph.start
    for with_clock in (False, True, True):
        (p, test), (q, other) = condition(system, with_clock), condition(system, with_clock)
        ps, qs = graph.where(test), graph.where(other)
        yield f"EF {p}", bool(ps), test
        if system.mode == "closed":
            continue
        yield f"EF({p} && deadlock)", bool(ps & graph.dead), test
        yield f"EF({p} && !deadlock)", bool(ps - graph.dead), test
        yield f"EG !{p}", start in graph.always(graph.all - ps), None
        yield f"E(!{q} U {p})", start in graph.back(ps, graph.all - qs), test
        yield f"AG({p} -> AF {q})", not ps & graph.always(graph.all - qs), None
        if not with_clock:
            yield "AG(!deadlock -> AF " + q + ")", not graph.always(graph.all - qs) - graph.dead, None
        if len(start[2]) == 3:
            low, high = sorted(rng.randint(0, MOST) for _ in range(2))
            inside = {state for state in ps if low * UNIT <= state[2][2] <= high * UNIT}
            yield f"EF[{low},{high}] {p}", bool(inside), test
            yield f"AF[{low},{high}] {p}", start not in graph.always(graph.all - inside), None


def nested_deadlines(system):
    graph = Graph(system, 3, restarts=True)
    for with_clock in (False, False, True):
        (p, test), (q, other) = condition(system, with_clock), condition(system, with_clock)
        starts = set(map(restart, graph.where(test)))
        low, high = sorted(system.rng.randint(0, MOST) for _ in range(2))
        inside = {state for state in graph.where(other) if low * UNIT <= state[2][2] <= high * UNIT}
        yield f"AG({p} -> AF[{low},{high}] {q})", not starts & graph.always(graph.all - inside), None
        yield f"EF({p} && EF[{low},{high}] {q})", bool(starts & graph.back(inside, graph.all)), other


def state_of(row):
    return (int(row["P"][1]), int(row["Q"][1])), row["n"], (Fraction(row["x"]), Fraction(row["y"]))


def replay(system, rows):
    state, now = ((0, 0), 0, (0, 0)), 0
    assert state_of(rows[0]) == state
    for row in rows[1:]:
        delay, now = Fraction(row["time"]) - now, Fraction(row["time"])
        state = state[0], state[1], tuple(clock + delay for clock in state[2])
        assert delay == 0 or (delay > 0 and not any(system.kinds(state[0]))), row
        assert system.allows(state[0], state[2], 1), row
        options = list(system.steps(*state, 1)) if row["action"] else [("", state)]
        state = state_of(row)
        assert (row["action"], state) in options, row
    return state


def is_stuck(system, places, n, clocks):
    """Tries each delay at which a clock is whole, and one between each two of those."""
    whole = sorted({0} | {k - clock for clock in clocks for k in range(MOST + 3) if k > clock})
    delays = whole + [Fraction(a + b) / 2 for a, b in zip(whole, whole[1:] + [whole[-1] + 1])]
    futures = [[clock + delay for clock in clocks] for delay in ([0] if any(system.kinds(places)) else delays)]
    return not any(system.allows(places, later, 1) and list(system.steps(places, n, later, 1)) for later in futures)


def ask(text, *arguments):
    done = subprocess.run(["roy-check", "-", "-j1", *arguments], input=text, text=True, capture_output=True)
    assert done.returncode == 0, done.stderr
    return [json.loads(line) for line in done.stdout.splitlines()]


def examine(system, seed):
    graph = Graph(system, 3 if system.mode == "open" and seed % 3 == 0 else 2)
    (space,) = ask(system.text(), "--space")
    assert space["discrete_states"] == len({state[:2] for state in graph.all}), space
    assert system.mode == "closed" or space["deadlock"] == bool(graph.dead), space
    asked = list(questions(system, graph))
    asked = system.rng.sample(asked, system.rng.choice([1, 3, len(asked)]))
    asked += nested_deadlines(system) if system.mode == "open" and seed % 3 == 1 else []
    answers = ask(system.text(), *(part for query, _, _ in asked for part in ("-q", query)))
    assert len(answers) == len(asked)
    for (query, expected, test), answer in zip(asked, answers):
        assert (answer["value"], answer["method"]) == (expected, "exact"), (expected, answer)
        assert "witness" in answer or not (test and expected), answer
        if "witness" in answer:
            last = replay(system, answer["witness"])
            assert not test or test(last, 1), answer
            assert answer["witness"][-1]["deadlock"] == is_stuck(system, *last), answer


def main(mode, first, count):
    for seed in range(int(first), int(first) + int(count)):
        system = System(random.Random(seed), mode)
        try:
            examine(system, seed)
        except AssertionError:
            print(f"# {mode}, seed {seed}\n{system.text()}", file=sys.stderr)
            raise


main(*sys.argv[1:])

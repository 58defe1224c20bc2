"""Checks P of nested path formulas against exact fractions, on random models.

A chain is split on one temporal operator after another, with no automaton. A decision process gets
formulas about what recurs, and every set of states is tried as the place where a run ends.
Usage: linear_oracle.py MODELS
"""
import itertools
import json
import random
import subprocess
import sys
from fractions import Fraction

CONNECTIVES = {"&": lambda a, b: a and b, "|": lambda a, b: a or b,
               "=>": lambda a, b: not a or b, "<=>": lambda a, b: a == b}


def until(chain, hold, goal):
    hopeful = set(goal)
    for _ in chain:
        hopeful |= {s for s in hold if hopeful & chain[s].keys()}
    unknown = sorted(hopeful - goal)
    rows = [[Fraction(s == t) - chain[s].get(t, 0) for t in unknown]
            + [sum(p for t, p in chain[s].items() if t in goal)] for s in unknown]
    for i in range(len(rows)):
        pivot = [x / rows[i][i] for x in rows[i]]
        rows = [[x - row[i] * y for x, y in zip(row, pivot)] if row[i] else row for row in rows]
        rows[i] = pivot
    return {s: Fraction(s in goal) for s in chain} | {s: row[-1] for s, row in zip(unknown, rows)}


class Splitter:
    """A chain whose states are (model's state, truth of each operator so far ...)."""

    def __init__(self, choices):
        self.chain = {(s,): {(t,): p for t, p in own[0].items()} for s, own in enumerate(choices)}
        self.start = {(0,): Fraction(1)}

    def split(self, chance, truth):
        """truth(state, next state) is the operator's value; chance[state] its probability."""
        def given(weights):
            return {t + (v,): p * q for t, p in weights.items()
                    for v, q in ((True, chance[t]), (False, 1 - chance[t])) if q}
        index = len(next(iter(self.chain)))
        self.start = given(self.start)
        self.chain = {s: {t: p / q for t, p in given(self.chain[s[:-1]]).items() if truth(s, t) == s[-1]}
                      for s, q in given(dict.fromkeys(self.chain, 1)).items()}
        return lambda s: s[index]

    def condition(self, formula):
        operator, *operands = formula
        if operator == "in":
            return lambda s: s[0] in operands[0]
        a, b = ([self.condition(operand) for operand in operands] * 2)[:2]
        if operator == "!":
            return lambda s: not a(s)
        if operator in CONNECTIVES:
            return lambda s: CONNECTIVES[operator](a(s), b(s))
        if operator == "X":
            chance = {s: sum(p for t, p in row.items() if a(t)) for s, row in self.chain.items()}
            return self.split(chance, lambda s, t: a(t))
        hold, goal, negated = {
            "U": (a, b, False), "F": (lambda s: True, a, False),
            "G": (lambda s: True, lambda s: not a(s), True),
            "R": (lambda s: not a(s), lambda s: not b(s), True),
            "W": (lambda s: not b(s), lambda s: not a(s) and not b(s), True)}[operator]
        chance = until(self.chain, set(filter(hold, self.chain)), set(filter(goal, self.chain)))
        holds = self.split(chance, lambda s, t: goal(s) or (hold(s) and t[-1]))
        return lambda s: holds(s) != negated


def chain_value(choices, formula):
    splitter = Splitter(choices)
    holds = splitter.condition(formula)
    return sum(p for s, p in splitter.start.items() if holds(s))


def recurs(formula, states):
    operator, *operands = formula
    if operator in CONNECTIVES:
        return CONNECTIVES[operator](*(recurs(operand, states) for operand in operands))
    marked = operands[0][1][1]
    return bool(states & marked) if operator == "G" else states <= marked


def is_end_component(choices, states):
    edges = {s: {t for choice in choices[s] if choice.keys() <= states for t in choice} for s in states}
    for _ in states:
        edges = {s: edges[s].union(*(edges[t] for t in edges[s])) for s in states}
    return all(reached == states for reached in edges.values())


def greatest(choices, formula, wanted):
    everywhere = set(range(len(choices)))
    sets = [set(states) for n in everywhere for states in itertools.combinations(everywhere, n + 1)]
    goal = set().union(*(states for states in sets
                         if is_end_component(choices, states) and recurs(formula, states) == wanted))
    return max(until(dict(enumerate(picked)), everywhere, goal)[0] for picked in itertools.product(*choices))


def random_choice(rng, state, count):
    targets = rng.choices(range(max(0, state - rng.choice([0, 1, 1, 3])), count), k=rng.randint(1, 3))
    return {t: Fraction(targets.count(t), len(targets)) for t in targets}


def random_set(rng, count):
    return "in", set(rng.sample(range(count), rng.randint(1, count - 1)))


def random_formula(rng, count, depth):
    if depth == 0:
        return random_set(rng, count)
    operator = rng.choice([*"XXFFGG!UURW", *CONNECTIVES])
    depths = [depth - 1] if operator in "XFG!" else rng.sample([depth - 1, rng.randrange(depth)], 2)
    return operator, *(random_formula(rng, count, below) for below in depths)


def random_recurrence(rng, count, depth):
    if depth == 0:
        outer, inner = rng.sample("FG", 2)
        return outer, (inner, random_set(rng, count))
    return rng.choice(list(CONNECTIVES)), *(random_recurrence(rng, count, below) for below in (depth - 1, 0))


def spell(formula):
    operator, *operands = formula
    if operator == "in":
        return "(" + "|".join(f"s={s}" for s in operands[0]) + ")"
    *left, right = map(spell, operands)
    return "(" + " ".join([*left, operator, right]) + ")"


def check(seed):
    rng = random.Random(seed)
    kind, count = ["dtmc", "ctmc", "mdp"][seed % 3], rng.randint(3, 5)
    choices = [[random_choice(rng, s, count) for _ in range(rng.randint(1, 2) if kind == "mdp" else 1)]
               for s in range(count)]
    scale = 7 if kind == "ctmc" else 1
    commands = "".join(f"[] s={s} -> " + " + ".join(f"{p * scale}:(s'={t})" for t, p in choice.items()) + ";\n"
                       for s in range(count) for choice in choices[s])
    model = f"{kind} module m s:[0..{count - 1}];\n{commands}endmodule"
    expected = {}
    for _ in range(8):
        if kind == "mdp":
            formula = random_recurrence(rng, count, rng.randrange(3))
            expected[f"Pmax=? [ {spell(formula)} ]"] = greatest(choices, formula, True)
            expected[f"Pmin=? [ {spell(formula)} ]"] = 1 - greatest(choices, formula, False)
        else:
            formula = random_formula(rng, count, rng.randint(2, 4))
            expected[f"P=? [ {spell(formula)} ]"] = chain_value(choices, formula)
    output = subprocess.run(["roy-check", "-", "-j1", *(word for query in expected for word in ("-q", query))],
                            input=model, stdout=subprocess.PIPE, text=True, check=True).stdout
    for truth, answer in zip(expected.values(), map(json.loads, output.splitlines()), strict=True):
        assert answer["method"] == "numeric" and answer["lo"] <= truth <= answer["hi"], (model, truth, answer)
        assert answer["hi"] - answer["lo"] <= (1e-6 * truth if truth < 1 else 0), (model, truth, answer)


if __name__ == "__main__":
    for number in range(int(sys.argv[1])):
        check(number)

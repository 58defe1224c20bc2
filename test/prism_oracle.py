"""Random PRISM models, answered by roy-check and by a naive reading of the language.

Usage: prism_oracle.py COUNT
"""
import itertools
import json
import math
import random
import subprocess
import sys

NAMES = ["x", "y", "z"]
LOW, HIGH = -1, 1


def random_condition(rng):
    """As PRISM text, and as a function of the state."""
    a, b, k = rng.randrange(3), rng.randrange(3), rng.randint(LOW, HIGH)
    first, second = NAMES[a], NAMES[b]
    return rng.choice([
        ("true", lambda s: True),
        (f"!{first}={k}", lambda s: s[a] != k),
        (f"{first}<={second}", lambda s: s[a] <= s[b]),
        (f"{first}>={k} & {second}<1", lambda s: s[a] >= k and s[b] < 1),
        (f"({first}={k} | {second}/2>0)", lambda s: s[a] == k or s[b] > 0),
    ])


def random_value(rng):
    a, k = rng.randrange(3), rng.randint(LOW, HIGH)
    return rng.choice([
        (f"{k}", lambda s: k),
        (f"-{NAMES[a]}", lambda s: -s[a]),
        (f"mod({NAMES[a]}-1,3)-1", lambda s: (s[a] - 1) % 3 - 1),
    ])


def random_weights(rng, kind):
    a = rng.randrange(3)
    rising = (f"({NAMES[a]}+1)/4", lambda s: (s[a] + 1) / 4)
    if kind == "ctmc":
        return rng.choice([[("2", lambda s: 2)], [rising, ("0.5", lambda s: 0.5)]])
    return rng.choice([[("1", lambda s: 1)],
                       [("0.25", lambda s: 0.25), ("0.75", lambda s: 0.75)],
                       [rising, (f"1-{rising[0]}", lambda s: 1 - rising[1](s))]])


class Model:
    def __init__(self, rng):
        self.kind = rng.choice(["dtmc", "ctmc", "mdp"])
        self.modules = [[(rng.choice(["", "", "a", "b"]), random_condition(rng),
                          [(weight, random_value(rng)) for weight in random_weights(rng, self.kind)])
                         for _ in range(rng.randint(1, 4))] for _ in NAMES]
        self.paid = rng.choice([command[0] for module in self.modules for command in module])
        self.choices, todo = {}, [(0, 0, 0)]
        while todo:
            state = todo.pop()
            if state not in self.choices:
                self.choices[state] = self.expand(state)
                todo += [branch[1] for choice in self.choices[state] for branch in choice]

    def text(self):
        lines = [self.kind]
        for name, module in zip(NAMES, self.modules):
            lines.append(f"module m{name} {name} : [{LOW}..{HIGH}] init 0;")
            for action, guard, branches in module:
                updates = " + ".join(f"{w[0]} : ({name}'={v[0]})" for w, v in branches)
                lines.append(f"[{action}] {guard[0]} -> {updates};")
            lines.append("endmodule")
        return "\n".join(lines + [f"rewards x>0 : 2; [{self.paid}] true : y+1; endrewards"])

    def expand(self, state):
        """Choices, each a list of (weight, target, reward)."""
        def enabled(index, action):
            return [(index, c) for c in self.modules[index] if c[0] == action and c[1][1](state)]

        moves = [[command] for index in range(3) for command in enabled(index, "")]
        for action in "ab":
            sharing = [i for i in range(3) if any(c[0] == action for c in self.modules[i])]
            moves += itertools.product(*(enabled(i, action) for i in sharing)) if sharing else []
        choices = []
        for move in moves:
            choices.append([])
            for branches in itertools.product(*(command[2] for _, command in move)):
                target = list(state)
                for (index, _), (_, value) in zip(move, branches):
                    target[index] = value[1](state)
                weight = math.prod(w[1](state) for w, _ in branches)
                reward = state[1] + 1 if move[0][1][0] == self.paid else 0
                choices[-1] += [(weight, tuple(target), reward)] if weight else []
        if self.kind != "mdp" and choices:
            share = len(choices) if self.kind == "dtmc" else 1
            choices = [[(w / share, t, r) for choice in choices for w, t, r in choice]]
        return choices or [[(1, state, 0)]]

    def run(self, values, time, best, frozen=lambda s: False, earns=False):
        """Steps back in time; in a ctmc, by the Taylor series of the exponential."""
        def slope(v, s, earning):
            return (2 * (s[0] > 0) * earning +
                    best(sum(w * (v[t] - v[s] + r * earning) for w, t, r in c) for c in self.choices[s]))

        pieces, terms = (time * 16, 14) if self.kind == "ctmc" else (time, 1)
        for _ in range(pieces):
            term = values
            for n in range(1, terms + 1):
                term = {s: 0 if frozen(s) else slope(term, s, earns and n == 1) * time / pieces / n
                        for s in values}
                values = {s: values[s] + term[s] for s in values}
        return values

    def until(self, hold, goal, start, end, best):
        values = self.run({s: float(goal(s)) for s in self.choices}, end - start, best,
                          lambda s: goal(s) or not hold(s))
        if start and self.kind != "ctmc":
            values, start = self.run(values, 1, best), start - 1
        elif not start:
            return values
        return self.run({s: v * hold(s) for s, v in values.items()}, start, best, lambda s: not hold(s))


def check(seed):
    rng = random.Random(seed)
    model = Model(rng)
    (hold_text, hold), (goal_text, goal) = random_condition(rng), random_condition(rng)
    word, best, worst = rng.choice([("min", min, max), ("max", max, min)])
    always = model.until(lambda s: True, lambda s: not hold(s), 1, 2, worst)
    expected = {
        f"P{word}=? [ {hold_text} U<=2 {goal_text} ]": model.until(hold, goal, 0, 2, best),
        f"P{word}=? [ {hold_text} U[2,3] {goal_text} ]": model.until(hold, goal, 2, 3, best),
        f"P{word}=? [ G[1,2] {hold_text} ]": {s: 1 - v for s, v in always.items()},
        f"R{word}=? [ C<=2 ]": model.run(dict.fromkeys(model.choices, 0), 2, best, earns=True),
        f"R{word}=? [ I=2 ]": model.run({s: 2 * (s[0] > 0) for s in model.choices}, 2, best),
    }
    command = ["roy-check", "-", "--space"]
    for query in expected:
        command += ["-q", f"filter(printall, {query})"]
    done = subprocess.run(command, input=model.text(), text=True, stdout=subprocess.PIPE, check=True)
    space, *answers = map(json.loads, done.stdout.splitlines())
    assert space["states"] == len(model.choices), (seed, space)
    for answer, values in zip(answers, expected.values(), strict=True):
        assert len(answer["values"]) == len(values), (seed, answer)
        for found in answer["values"]:
            truth = values[tuple(found["state"][name] for name in NAMES)]
            assert found["lo"] - 1e-9 <= truth <= found["hi"] + 1e-9, (seed, answer["query"], found, truth)
            assert found["hi"] - found["lo"] <= 1e-6 * found["hi"], (seed, found)


for number in range(int(sys.argv[1])):
    check(number)

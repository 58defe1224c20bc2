"""Runs the `$ ` lines of a man page or Markdown file, and compares what they print.

The lines after a command are its expected standard output, where `...` matches anything.
A command with no lines after it need only succeed.
"""

import re
import subprocess
import sys

ROFF = {"e": "\\", "&": "", "-": "-", "(dq": '"', "(aq": "'", "(ga": "`", "(ti": "~", "(ha": "^"}


def blocks(path):
    text = open(path, encoding="utf-8").read()
    if path.endswith(".md"):
        return re.findall(r"^```console\n(.*?)^```", text, re.S | re.M)
    return [
        re.sub(r"\\(\(..|[e&-])", lambda match: ROFF.get(match[1], match[0]), block)
        for block in re.findall(r"^\.Bd -literal[^\n]*\n(.*?)^\.Ed", text, re.S | re.M)
    ]


def is_unfinished(command):
    if command.rstrip().endswith(("\\", "|", "&&")):
        return True
    check = subprocess.run(["bash", "-n"], input=command, text=True, capture_output=True)
    return bool(re.search("end.of.file|EOF", check.stderr))


def examples(block):
    lines = block.splitlines()
    while lines:
        line = lines.pop(0)
        if not line.startswith("$ "):
            continue
        command, expected = line[2:], []
        while lines and is_unfinished(command):
            command += "\n" + lines.pop(0)
        while lines and not lines[0].startswith("$ "):
            expected.append(lines.pop(0))
        yield command, "\n".join(expected).strip()


def matches(expected, actual):
    pattern = ".*".join(re.escape(part.strip("\n")) for part in expected.split("..."))
    trimmed = "\n".join(line.rstrip() for line in actual.splitlines()).strip()
    return not expected or re.fullmatch(pattern, trimmed, re.S)


def main(path):
    failures = count = 0
    for block in blocks(path):
        for command, expected in examples(block):
            count += 1
            done = subprocess.run(
                ["bash", "-o", "pipefail", "-c", command],
                stdin=subprocess.DEVNULL, capture_output=True, text=True, timeout=300,
            )
            if done.returncode != 0 or not matches(expected, done.stdout):
                failures += 1
                print(f"{path}: $ {command}\nexit {done.returncode}; expected:\n{expected}")
                print(f"got:\n{done.stdout[:3000]}{done.stderr[:1000]}")
    if count == 0 and path.endswith(".1"):
        sys.exit(f"{path}: no example to run")
    sys.exit(failures > 0)


main(sys.argv[1])

"""Writes results for the tests of roy-stats: results.py COUNT [KEY=PYTHON]...

`sample` and `preds` are Python expressions for dictionaries, and `aux`, `flags` and `error` for
those parts. They may use the job's id `i`, a seeded `random`, and the sample's names. Other keys
replace fields of the result. An error is a kind such as "Timeout", or None.
"""

import json
import math
import random
import sys

count = int(sys.argv[1])
given = {"sample": "{}", "preds": "{'ok': i % 4 == 0}", "aux": "{}", "flags": "None"}
given |= {"error": "None", "name": "'t'", "version": "'1'", "spec": "'s'"}
given |= {"campaign": "1", "of": str(count), "id": "i"}
given |= dict(argument.split("=", 1) for argument in sys.argv[2:])
code = {key: compile(f"({text})", key, "eval") for key, text in given.items()}

for i in range(count):
    scope = {"i": i, "random": random, "math": math}
    if i == 0:
        random.seed(eval(code["campaign"], scope))
    sample = eval(code["sample"], scope)
    scope |= sample
    value = {key: eval(code[key], scope) for key in code if key != "sample"}
    output = {"preds": value["preds"], "aux": value["aux"]}
    if value["flags"]:
        output["flags"] = value["flags"]
    status = {"Complete": {"output": output, "stderr": ""}}
    if value["error"]:
        status = {"Error": {value["error"]: {"code": 3, "stdout": "", "stderr": "a\nno licence\n"}}}
    job = {"experiment_name": value["name"], "id": value["id"], "sample": sample}
    if value["id"] is None:
        del job["id"]
    result = {"kind": "result"} | {key: value[key] for key in ("version", "spec", "campaign", "of")}
    print(json.dumps(result | {"input": job, "status": status}, separators=(",", ":")))

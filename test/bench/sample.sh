#!/usr/bin/env bash
# roy-sample beside numpy with a format string, writing the same job lines.
# shellcheck source=common.bash
source "$(dirname "$0")/common.bash"

spec=$ROOT/examples/triangle/triangle.experiment.json
roy-sample -n 1 "$spec" | sed -E 's/%/%%/g; s/("id"|"seed"):[0-9]+/\1:%d/g; s/("[xy][012]"):[^,}]+/\1:%r/g' >format
cat >peer.py <<'END'
import sys
import numpy

count, line = int(sys.argv[1]), open("format").read()
random = numpy.random.default_rng(1)
for first in range(0, count, 10000):
    size = min(10000, count - first)
    seeds = random.integers(2**31, size=size).tolist()
    rows = random.uniform(0, 10, (size, 6)).tolist()
    sys.stdout.write("".join([line % (first + i, seeds[i], *rows[i]) for i in range(size)]))
END

ratio 'roy-sample, 1M jobs of six uniforms' "$(seconds "roy-sample -n 1e6 '$spec'")" \
  numpy "$(RUNS=2 seconds '/usr/bin/python3 peer.py 1000000')" 6
ratio 'roy-sample, the same into a pipe' "$(seconds "roy-sample -n 1e6 '$spec' | cat")" \
  numpy "$(RUNS=2 seconds '/usr/bin/python3 peer.py 1000000 | cat')" 6
ratio 'roy-sample, 1,000 jobs' "$(seconds "roy-sample '$spec'")" \
  numpy "$(seconds '/usr/bin/python3 peer.py 1000')"

# make: runs the campaign and writes the estimates. make check: also fails unless CLAIM holds.

# Without these, a stage that dies leaves a short file that make takes for finished.
SHELL := bash
.SHELLFLAGS := -eu -o pipefail -c
.DELETE_ON_ERROR:

SPEC = ../triangle/triangle.experiment.json
SOURCES = ../triangle/triangle.py
COUNT = 20000
SEED = 1
CLAIM = acute < 0.3

# The name changes with all that decides the results, so old ones are never reused for new code.
CAMPAIGN := $(SEED)-$(COUNT)-$(firstword $(shell cat $(SPEC) $(SOURCES) | sha256sum | cut -c 1-12))
RESULTS = out/results-$(CAMPAIGN).ndjson

.PHONY: all check clean
all: out/estimates-$(CAMPAIGN).csv
	@cat $<

# Make deletes only the target, so an interrupted run goes on from the partial file.
$(RESULTS):
	@mkdir -p $(@D)
	roy-sample $(SPEC) -n $(COUNT) --seed $(SEED) | roy-exec --persistent --resume $@.partial >/dev/null
	mv $@.partial $@

out/estimates-$(CAMPAIGN).csv: $(RESULTS)
	roy-stats --format csv $< >$@

check: $(RESULTS)
	roy-stats --exit-status --format text --test '$(CLAIM)' $<

clean:
	rm -rf out

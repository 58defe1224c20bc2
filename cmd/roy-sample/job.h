// The job lines of one experiment: fixed text with holes for the id, the seed and each variable.
#ifndef ROY_SAMPLE_JOB_H
#define ROY_SAMPLE_JOB_H

#include "campaign/experiment.h"
#include "roy-sample/job_seed.h"
#include "roy-sample/overrides.h"
#include "roy-sample/value.h"

typedef struct {
  uint64_t seed;
  uint64_t count; // or COUNT_ENDLESS
  uint64_t shard, shards;
} Campaign;

typedef struct {
  Span name; // borrowed from the experiment
  uint64_t purpose;
  Buffer lead; // the text before its value
  Value value;
} Variable;

typedef struct {
  uint64_t campaign;
  JobSeeds seeds;
  Buffer head, tail;
  ARRAY(Variable) variables;
} JobForm;

// Fills a zeroed form. Call job_form_free whether or not it succeeds.
bool job_form_build(JobForm *form, const Experiment *experiment, Overrides *overrides,
                    const Campaign *campaign, Error *error);
void job_form_free(JobForm *form);

void job_add_line(const JobForm *form, uint64_t id, Buffer *out);

#endif

// The parts of a job or result line. All are borrowed from the parsed line, and NULL when absent.
#ifndef ROY_CAMPAIGN_RESULT_H
#define ROY_CAMPAIGN_RESULT_H

#include "core/json.h"

typedef struct {
  const Json *kind, *version, *spec, *campaign, *of, *run;
  const Json *input, *experiment, *id, *seed, *sample;
  const Json *status;
  const Json *output, *preds, *aux; // of a completed job
  const Json *error; // of an errored job: its key is the kind of error, its value the details
} RecordParts;

RecordParts record_parts(const Json *record);

static inline bool record_is_result(const RecordParts *parts) {
  return parts->input && parts->status;
}

// Fails unless the status is a Complete with an object of preds, or an Error of some kind.
bool result_check(const RecordParts *parts, Error *error);

#endif

// The records that roy-ast writes, with their text and CSV views.
#ifndef ROY_AST_REPORT_H
#define ROY_AST_REPORT_H

#include "core/records.h"
#include "estimate/estimate.h"

Records sample_records(Format format);

// The runner's best paths, best first.
bool report_paths(const Runner *runner, const char *method, Format format, Error *error);

// `number` counts from 1.
bool report_sample(Records *records, const Episode *episode, uint64_t number, uint64_t seed,
                   Error *error);

bool report_estimate(const Runner *runner, const Estimate *estimate, double confidence,
                     const char *experiment, Format format, Error *error);

#endif

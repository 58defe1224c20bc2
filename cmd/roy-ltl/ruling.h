// A result, read back for the views and the suite. All is borrowed from the parsed line.
#ifndef ROY_LTL_RULING_H
#define ROY_LTL_RULING_H

#include "campaign/result.h"
#include "core/buffer.h"
#include "core/names.h"

// One formula on one trace. The values are NULL where they are absent.
typedef struct {
  const Json *verdict, *why, *robustness;
  bool vacuous, truncated;
} Ruling;

// Reads the rulings of a completed result, one for each of the names.
void rulings_read(const RecordParts *parts, const Names *names, Ruling *rulings);

// The trace's name, or that of the job whose rows it is.
void trace_label(Buffer *out, const RecordParts *parts);

// What went wrong in an error result.
Span fault_message(const RecordParts *parts);

#endif

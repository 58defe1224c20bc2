// The job ids that one campaign has shown. Ids that come in runs, with any stride, take constant
// memory for each run; others take about a byte each when dense. Starts as {0}.
#ifndef ROY_STATS_LEDGER_H
#define ROY_STATS_LEDGER_H

#include "core/memory.h"
#include "core/names.h"

enum { LEDGER_STRIDES = 8 };

typedef struct {
  uint64_t first, last, stride;
} IdRun;

typedef struct {
  uint64_t count, greatest;
  IdRun current;
  ARRAY(IdRun) runs; // ordered by stride, then remainder, then first id
  uint64_t strides[LEDGER_STRIDES];
  size_t stride_count;
  Names word_numbers; // a sparse bitmap of the other ids
  ARRAY(uint64_t) words;
} Ledger;

// False if the id was there already.
bool ledger_add(Ledger *ledger, uint64_t id);
void ledger_free(Ledger *ledger);

#endif

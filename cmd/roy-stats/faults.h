// Errored jobs, counted by kind, with the first of each kind described. Starts as {0}.
#ifndef ROY_STATS_FAULTS_H
#define ROY_STATS_FAULTS_H

#include "campaign/result.h"
#include "core/buffer.h"
#include "core/names.h"

// Kinds beyond these count as "Other".
enum { MAX_FAULT_KINDS = 12 };

typedef struct {
  uint64_t of_kind[MAX_FAULT_KINDS];
} FaultCounts;

typedef struct {
  FaultCounts counts;
  char *samples[MAX_FAULT_KINDS]; // owned
} Faults;

// The kind's number among those that any job has shown.
size_t fault_kind(Names *kinds, Span name);

// `line` is the errored result.
void faults_add(Faults *faults, size_t kind, Span line);
void faults_copy(Faults *copy, const Faults *faults);
void faults_free(Faults *faults);

uint64_t faults_total(const FaultCounts *counts);
size_t faults_commonest(const FaultCounts *counts);

#endif

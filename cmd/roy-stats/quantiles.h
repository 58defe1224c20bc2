// Quantiles of a stream, in memory that grows with the logarithm of its length (Manku, Rajagopalan
// and Lindsay, 1998). Exact up to EXACT_QUANTILES values; after that a quantile's rank is off by
// less than 0.2% of up to 10^12 values. Starts as {0}.
#ifndef ROY_STATS_QUANTILES_H
#define ROY_STATS_QUANTILES_H

#include "core/memory.h"

#include <stdint.h>

enum { EXACT_QUANTILES = 16384 };

typedef ARRAY(double) Numbers;

typedef struct {
  Numbers values;
  uint64_t halvings;
} QuantileLevel;

// A value at level i stands for 2^i of the stream's.
typedef ARRAY(QuantileLevel) Quantiles;

void quantiles_add(Quantiles *quantiles, double value);

// Interpolates between neighbours, as R and numpy do by default. There must be a value.
double quantiles_at(Quantiles *quantiles, double probability);

void quantiles_free(Quantiles *quantiles);

#endif

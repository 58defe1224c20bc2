// The numeric distributions: their parameters, and how to draw from each.
#ifndef ROY_SAMPLE_DISTRIBUTION_H
#define ROY_SAMPLE_DISTRIBUTION_H

#include "core/random.h"

#include <stdbool.h>
#include <stddef.h>

enum { MAX_PARAMETERS = 3 };

typedef struct {
  double values[MAX_PARAMETERS];
  double low, high; // the range; infinite where it is open
} Parameters;

typedef enum { ANY_NUMBER, POSITIVE, NOT_NEGATIVE, PROBABILITY } Domain;
typedef enum { RANGE_NONE, RANGE_NEEDED, RANGE_OPTIONAL } RangeUse;

typedef struct {
  const char *name;
  const char *keys[MAX_PARAMETERS + 1]; // in the order of the short form
  Domain domains[MAX_PARAMETERS];
  RangeUse range;
  double (*draw)(const Parameters *parameters, Random *random);

  // What is wrong with the parameters taken together, or NULL. May itself be NULL.
  const char *(*objection)(const Parameters *parameters);
} Distribution;

enum { DISTRIBUTION_COUNT = 11 };
extern const Distribution distributions[DISTRIBUTION_COUNT];

#endif

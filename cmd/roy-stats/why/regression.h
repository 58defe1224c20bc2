// Logistic regression by maximum likelihood. Where inputs separate the outcomes no finite
// coefficient exists, and the fit says so instead of giving one.
#ifndef ROY_STATS_WHY_REGRESSION_H
#define ROY_STATS_WHY_REGRESSION_H

#include "design.h"

enum { MAX_TERMS = 1200 };

typedef enum {
  FIT_OK,
  FIT_PARTLY_SEPARATED, // some terms have no finite coefficient; the others are fitted
  FIT_SEPARATED,
  FIT_CONSTANT, // the pred never varies
  FIT_TOO_LARGE
} FitStatus;

typedef enum { TERM_UNFITTED, TERM_FITTED, TERM_SEPARATING, TERM_COLLINEAR } TermStatus;

// In the input's own units.
typedef struct {
  TermStatus status;
  double value, error;
} Coefficient;

typedef struct {
  FitStatus status;
  Coefficient *coefficients; // one for each term; the caller frees them
  double deviance, null_deviance;
} Fit;

Fit regression_fit(const Design *design);

#endif

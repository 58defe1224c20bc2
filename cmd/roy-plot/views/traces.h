// The state of the traces view, which gets rows from the trace reader as well as records.
#ifndef ROY_PLOT_VIEWS_TRACES_H
#define ROY_PLOT_VIEWS_TRACES_H

#include "roy-plot/tracks.h"

typedef struct {
  size_t trace, pred; // numbers in the names below
  size_t row;
} Violation;

typedef struct {
  Tracks tracks;
  Names judged; // the traces that verdicts are about
  Names preds;
  ARRAY(Violation) violations;
  size_t passing; // results without a violation whose traces were taken
  size_t left_out;
} Traces;

bool traces_take(void *state, const Choices *choices, const Json *record, Error *error);
bool traces_take_witness(void *state, const Choices *choices, const Json *answer, Error *error);

// Gives each track its verdicts. If no rows were given, it reads the files that verdicts name.
bool traces_match(Traces *traces, const Choices *choices, Error *error);

#endif

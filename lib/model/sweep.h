// The constants of -c, and the points of their ranges; the last name varies fastest. A sweep starts
// as {0}, borrows the option's texts and owns its settings.
#ifndef ROY_MODEL_SWEEP_H
#define ROY_MODEL_SWEEP_H

#include "core/options.h"
#include "model/context.h"

enum { SWEEP_MOST_POINTS = 10000000 };

typedef struct {
  Span name, text; // the text is empty for a range
  double low, step;
  int decimals;
  uint64_t count;
  Buffer value;
} SweepAxis;

typedef struct {
  ARRAY(SweepAxis) axes;
  uint64_t count; // of points; at least 1
  Settings settings;
} Sweep;

bool sweep_parse(Sweep *sweep, const Texts *texts, Error *error);

// The settings at a point, none of them used yet, valid until the next call.
Settings *sweep_point(Sweep *sweep, uint64_t point);

void sweep_free(Sweep *sweep);

// The setting's value as JSON.
void put_setting(Buffer *out, const Setting *setting);

// The member "constants" of a record.
void put_constants(Buffer *out, const Settings *settings);

#endif

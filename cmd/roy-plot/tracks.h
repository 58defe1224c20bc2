// The traces that are to be drawn, held in memory. Tracks start as {0} and own everything in them.
#ifndef ROY_PLOT_TRACKS_H
#define ROY_PLOT_TRACKS_H

#include "roy-plot/view.h"
#include "trace/trace.h"

enum { MOST_TRACKS = 200 };

typedef struct {
  char *name;
  ARRAY(double) times;
  Fields columns;
  Time origin;   // times count from here
  size_t judged; // its number among the traces that verdicts are about, or NAME_ABSENT
} Track;

typedef struct {
  const Choices *choices;
  ARRAY(Track *) items;
  size_t count; // with those that were not kept
  Buffer time_label;
} Tracks;

TraceQuery tracks_query(const Choices *choices);

// A sink that keeps the first traces. Its context is the tracks.
TraceSink tracks_sink(Tracks *tracks, const Choices *choices);

// Adds a list of rows, or the file that a string names, under the given name.
bool tracks_add_value(Tracks *tracks, const Choices *choices, const Json *value, const char *name,
                      Error *error);

void tracks_free(Tracks *tracks);

#endif

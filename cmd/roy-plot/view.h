// A view gathers the records of some kinds, and makes a figure of them.
#ifndef ROY_PLOT_VIEW_H
#define ROY_PLOT_VIEW_H

#include "core/options.h"
#include "roy-plot/field.h"
#include "trace/settings.h"

// What the user chose to see.
typedef struct {
  const char *x, *pred; // or NULL
  Texts y;
  double from, until; // NaN unless given
  TraceSettings trace;
  bool is_named; // the view was asked for by name
} Choices;

typedef struct {
  const char *name;
  const char *kinds; // separated by spaces
  size_t size;       // of its state, which starts zeroed

  bool (*take)(void *state, const Choices *choices, const Json *record, Error *error);

  // Adds no chart if it has nothing to show.
  bool (*draw)(void *state, const Choices *choices, Figure *figure, Error *error);
  void (*release)(void *state);
} View;

extern const View traces_view, effects_view, means_view, estimates_view, regions_view, sweep_view,
    witnesses_view, coverage_view, paths_view, timeline_view, scatter_view;

// Beyond these a picture is unreadable. What is left out is said in the title.
enum { MOST_ROWS = 60, MOST_CHARTS = 8 };

// Appends " (the first 60 of 75)" if there are more than `most`, and returns how many to show.
size_t title_limit(Buffer *title, size_t count, size_t most);

// The least complete campaign behind some of roy-stats' records. Starts as {0}.
typedef struct {
  uint64_t seen, planned;
} Fragment;

void fragment_note(Fragment *fragment, const Json *record);

// Starts the title with "Only 50 of 1,500 results: " if there was a fragment.
void title_warn(Buffer *title, Fragment fragment);

// Takes the folders that they share off the names of the chart's first series.
void chart_shorten_paths(Chart *chart, size_t count);

// Lists the rows from the top down, which is how they are read.
void chart_read_downwards(Chart *chart);

#endif

// roy-plot's work: from the options to a picture.
#ifndef ROY_PLOT_PLOT_H
#define ROY_PLOT_PLOT_H

#include "roy-plot/view.h"

typedef struct {
  Texts files;
  const char *output, *title;
  int view, medium;
  bool script, log_x, log_y;
  Choices choices;
} PlotSettings;

// In the order of Medium; NULL-terminated.
extern const char *const medium_names[];

bool plot_run(PlotSettings *settings, Error *error);

#endif

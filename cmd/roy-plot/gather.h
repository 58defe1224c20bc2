// Reads the input into the views, and has the first that can do so draw its figure.
#ifndef ROY_PLOT_GATHER_H
#define ROY_PLOT_GATHER_H

#include "roy-plot/view.h"

enum { VIEW_COUNT = 11, VIEW_AUTO = -1 };

// In order of preference.
extern const View *const views[VIEW_COUNT];

// `view` is a place in `views`, or VIEW_AUTO.
bool gather_figure(const Texts *files, int view, const Choices *choices, Figure *figure,
                   Error *error);

#endif

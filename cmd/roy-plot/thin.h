// Drops the data that a picture could not show, so that its size does not grow with the input.
#ifndef ROY_PLOT_THIN_H
#define ROY_PLOT_THIN_H

#include "roy-plot/figure.h"

// Lines keep every peak and trough, and points one of those that would coincide. The chart must
// have been fitted.
void chart_thin(Chart *chart);

#endif

// Heat maps: values summed over a grid of cells, and drawn in a few shades that the key explains.
#ifndef ROY_PLOT_HEAT_H
#define ROY_PLOT_HEAT_H

#include "roy-plot/figure.h"

typedef struct {
  double low, step;
  size_t count;
} Cuts;

typedef struct {
  Cuts x, y;
  double *sums, *counts;
} Heat;

// About `most` cells from low to high, each a whole number of units unless `unit` is 0.
Cuts cuts_between(double low, double high, double unit, size_t most);

Heat heat_new(Cuts x, Cuts y);
void heat_add(Heat *heat, double x, double y, double value);

// Each of these draws the cells that got a value, and frees the heat.
void heat_draw_shares(Heat *heat, Chart *chart);
void heat_draw_counts(Heat *heat, Chart *chart);

#endif

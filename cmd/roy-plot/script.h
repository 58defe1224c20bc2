// A figure as a self-contained gnuplot script.
#ifndef ROY_PLOT_SCRIPT_H
#define ROY_PLOT_SCRIPT_H

#include "roy-plot/figure.h"

typedef enum { MEDIUM_AUTO = -1, MEDIUM_SVG, MEDIUM_PNG, MEDIUM_PDF, MEDIUM_TEXT } Medium;

typedef struct {
  Medium medium;
  size_t columns;     // of text
  const char *output; // for the script to write; NULL for its standard output
} Page;

// The charts must have been fitted.
void script_write(const Figure *figure, Page page, Buffer *out);

#endif

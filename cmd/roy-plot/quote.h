// Users' text as a gnuplot string that stays text.
#ifndef ROY_PLOT_QUOTE_H
#define ROY_PLOT_QUOTE_H

#include "core/buffer.h"

// Longer names lose their middle.
enum { LONGEST_NAME = 44, LONGEST_TITLE = 110 };

void quote_label(Buffer *out, Span text, size_t longest);

// gnuplot reads a tic's label as a format.
void quote_tic(Buffer *out, Span text, size_t longest);

void quote_path(Buffer *out, const char *path);

#endif

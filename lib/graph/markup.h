// Graphviz's HTML-like labels. One bad label makes dot refuse the whole graph, and a stray ">" ends
// the label early, so markup is parsed and written anew rather than passed on.
#ifndef ROY_GRAPH_MARKUP_H
#define ROY_GRAPH_MARKUP_H

#include "core/buffer.h"

// False if the markup is outside Graphviz's grammar, or would load an image or make a link.
bool markup_rewrite(Span markup, Buffer *out);

#endif

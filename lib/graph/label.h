// DOT labels. Users' text stays text, whatever it holds.
#ifndef ROY_GRAPH_LABEL_H
#define ROY_GRAPH_LABEL_H

#include "core/buffer.h"

// Graphviz cannot lay out longer labels; they are cut short.
enum { MAX_LABEL_BYTES = 2000 };

// Appends a quoted label, with the note, unless it is empty, on further lines.
void label_add_text(Buffer *out, Span text, Span note);

// The same for markup that Graphviz accepts. Any other is shown as text.
void label_add_html(Buffer *out, Span markup, Span note);

// Appends text for the inside of an HTML label.
void label_escape_html(Buffer *out, Span text);

#endif

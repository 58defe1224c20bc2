// Small changes to a list of seeds, of the kinds that have lately helped on this simulator.
#ifndef ROY_AST_EDIT_H
#define ROY_AST_EDIT_H

#include "../episode.h"

enum { EDIT_KINDS = 7 };

// A bit for each kind of change.
typedef unsigned Edits;

// Starts as {0}.
typedef struct {
  double tried[EDIT_KINDS], helped[EDIT_KINDS];
  double merits[EDIT_KINDS]; // cumulative
} Editor;

// Call before each batch.
void editor_prepare(Editor *editor);

// Makes `seeds` differ from the original by one or a few changes. Neither list is empty.
Edits editor_edit(const Editor *editor, const Seeds *original, Random *random, Seeds *seeds);

void editor_learn(Editor *editor, Edits edits, bool helped);

#endif

// Builds terms from typed operands, in their simplest form.
#ifndef ROY_LOGIC_TERM_FOLD_H
#define ROY_LOGIC_TERM_FOLD_H

#include "logic/term.h"

// The shape's operands may be temporary. An operation on constants that would be a fault is left
// for evaluation, which may never reach it.
Term term_fold(Arena *arena, Term shape);

Term term_negated(Arena *arena, Term condition);

#endif

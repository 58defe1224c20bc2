// Finds formulas such as G(speed' <= 5), which fail on every trace because the first row has no
// row before it.
#ifndef ROY_LTL_FIRST_ROW_H
#define ROY_LTL_FIRST_ROW_H

#include "logic/term.h"

// Refuses such a formula, with the form to write instead. It must have compiled in this scope.
bool first_row_check(const Scope *scope, const Expr *formula, Error *error);

#endif

// What kind of query a tree is. Its names and types are checked here, before any long work.
#ifndef ROY_CHECK_CLASSIFY_H
#define ROY_CHECK_CLASSIFY_H

#include "model/solving.h"

// Sets the kind, the window and `knows`.
bool query_classify(Query *query, const Model *model, const Request *request, Arena *arena,
                    Error *error);

// A query that has no kind, and so no route: see roy-check/compound.h.
static inline bool query_is_compound(const Query *query) { return !query->kind; }

static inline bool expr_is_quantifier(const Expr *expr) {
  return expr->kind == EXPR_EXISTS || expr->kind == EXPR_FORALL;
}

// Whether it is E or A of one temporal operator over conditions.
bool expr_is_flat(const Expr *expr);

#endif

// A condition on many rows at once: one operator at a time, in loops without branches.
#include "logic/term.h"

enum { MOST_DEPTH = 16 };

typedef struct {
  const double *reals;
  size_t width, count;
} Table;

// A constant is a column with a stride of 0.
typedef struct {
  const double *first;
  size_t stride;
} Numbers;

static bool numbers_of(const Term *term, const Table *table, Numbers *numbers) {
  *numbers = term->kind == TERM_REAL ? (Numbers){table->reals + term->slot, table->width}
                                     : (Numbers){&term->number, 0};
  return term->kind == TERM_REAL || term->kind == TERM_CONSTANT;
}

static void compare(TermKind kind, Numbers left, Numbers right, size_t count,
                    bool *restrict holds) {
  const bool if_less = kind != TERM_EQUAL, if_greater = kind == TERM_UNEQUAL;
  const bool if_equal = kind == TERM_EQUAL || kind == TERM_AT_MOST;
  for (size_t i = 0; i < count; i++) {
    const double a = left.first[i * left.stride], b = right.first[i * right.stride];
    holds[i] = kind == TERM_LESS
                   ? a < b
                   : ((a < b) & if_less) | ((a == b) & if_equal) | ((a > b) & if_greater);
  }
}

static void evaluate(const Term *term, const Table *table, bool *restrict holds);

static void connect(const Term *term, const Table *table, bool *restrict holds) {
  evaluate(&term->operands[0], table, holds);
  const size_t count = table->count;
  for (size_t i = 0; term->kind == TERM_NOT && i < count; i++)
    holds[i] = !holds[i];
  const bool is_and = term->kind == TERM_AND;
  for (size_t operand = 1; operand < term->count; operand++) {
    bool other[TERM_MOST_ROWS];
    evaluate(&term->operands[operand], table, other);
    for (size_t i = 0; i < count; i++)
      holds[i] = holds[i] + other[i] > is_and;
  }
}

static void evaluate(const Term *term, const Table *table, bool *restrict holds) {
  const size_t count = table->count;
  Numbers left, right;
  if (term->kind >= TERM_NOT && term->depth <= MOST_DEPTH) {
    connect(term, table, holds);
  } else if (numbers_of(term, table, &left)) {
    for (size_t i = 0; i < count; i++)
      holds[i] = left.first[i * left.stride] > 0;
  } else if (term->kind >= TERM_EQUAL && term->kind <= TERM_AT_MOST &&
             numbers_of(&term->operands[0], table, &left) &&
             numbers_of(&term->operands[1], table, &right)) {
    compare(term->kind, left, right, count, holds);
  } else {
    for (size_t i = 0; i < count; i++)
      holds[i] =
          term_evaluate_condition(term, &(Valuation){.reals = table->reals + i * table->width});
  }
}

void term_holds_on_rows(const Term *term, const double *reals, size_t width, size_t count,
                        bool *holds) {
  evaluate(term, &(Table){reals, width, count}, holds);
}

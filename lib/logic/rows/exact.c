#include "logic/rows/exact.h"

#include "logic/rows/names.h"

// A Time has too few places for a tiny number, and a file's 1.234 may have been read as 1234.
static bool read_exactly(Span text, double number, Time *time) {
  return time_parse_number(text, time) && time_to_double(*time) == number;
}

static bool read_part(const Expr *expr, Part *part) {
  if (expr->kind == EXPR_REAL)
    return read_exactly(expr->source, expr->number, &part->constant);
  part->kind = expr_is_call(expr, "min")   ? PART_LEAST
               : expr_is_call(expr, "max") ? PART_GREATEST
                                           : PART_CELL;
  if (part->kind != PART_CELL && expr->count == 1)
    expr = expr->operands[0];
  if (part->kind != PART_CELL && expr->kind == EXPR_WHERE) {
    part->where = expr->operands[1];
    expr = expr->operands[0];
  }
  part->cell = expr;
  return expr->kind == EXPR_NAME;
}

// From the right, so that a long chain is given up before it is gone down.
static bool add_parts(const Expr *expr, bool negative, ExactSum *sum) {
  if (expr->kind == EXPR_NEGATE || expr_is_call(expr, CALL_EXACT))
    return add_parts(expr->operands[0], negative != (expr->kind == EXPR_NEGATE), sum);
  if (expr->kind == EXPR_ADD || expr->kind == EXPR_SUBTRACT)
    return add_parts(expr->operands[1], negative != (expr->kind == EXPR_SUBTRACT), sum) &&
           add_parts(expr->operands[0], negative, sum);
  if (sum->count == EXACT_MOST_PARTS)
    return false;
  sum->parts[sum->count] = (Part){.negative = negative};
  return read_part(expr, &sum->parts[sum->count++]);
}

bool exact_sum_of(const Expr *expr, ExactSum *sum) {
  sum->count = 0;
  return add_parts(expr, false, sum);
}

bool exact_sum_is_needed(const ExactSum *sum, const char *time_name) {
  bool has_cell = false, is_long = false;
  for (size_t i = 0; i < sum->count; i++) {
    const Expr *const cell = sum->parts[i].cell;
    if (cell && (time_name ? span_is(cell->name, time_name)
                           : span_is_caseless(cell->name, "time") || span_is(cell->name, "t")))
      return true;
    has_cell |= cell != NULL;
    is_long |= sum->parts[i].constant >= TIME_UNIT << 53;
  }
  return has_cell && is_long;
}

static bool read_cell(const Part *part, const Trace *trace, const Rows *rows, size_t row,
                      Time *time) {
  *time = rows->times[row];
  if (*time != TIME_UNKNOWN && span_equal(part->cell->name, trace->time_name))
    return true;
  const Values *const values = &rows->columns[part->column];
  return read_exactly(values->texts[row], values->numbers[row], time);
}

bool exact_sum_at(const ExactSum *sum, ExactState *state, const Trace *trace, const Rows *rows,
                  size_t row, const double *reals, double *value) {
  Time total = 0;
  bool exact = true;
  for (size_t i = 0; i < sum->count; i++) {
    const Part *const part = &sum->parts[i];
    Time time = part->constant;
    if (part->kind == PART_CELL) {
      exact &= read_cell(part, trace, rows, row, &time);
    } else if (part->kind != PART_CONSTANT) {
      if (!part->condition ||
          term_evaluate_condition(part->condition, &(Valuation){.reals = reals})) {
        state->lost |= !read_cell(part, trace, rows, row, &time);
        if (!state->seen[i] || (time < state->extremes[i]) == (part->kind == PART_LEAST))
          state->extremes[i] = time;
        state->seen[i] = true;
      }
      time = state->extremes[i];
      exact &= state->seen[i] && !state->lost;
    }
    if (exact)
      total += part->negative ? -time : time;
  }
  if (exact)
    *value = time_to_double(total);
  return exact;
}

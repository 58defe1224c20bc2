// From the bounds as they are written to exact intervals.
#include "core/number.h"
#include "logic/monitor/graph.h"

#include <math.h>

static bool read_clock_or_date(const Expr *edge, Formula *formula, Time *time, Error *error) {
  TimeStyle style;
  if (!time_parse(edge->name, DATES_UNKNOWN, time, &style, error)) {
    expr_locate(edge, error);
    return false;
  }
  if (style == TIME_NUMBER)
    return true;
  if (formula->time_style != TIME_NUMBER && formula->time_style != style)
    return EXPR_FAIL(edge, error, "the formula's bounds mix clock times and dates");
  formula->time_style = style;
  return true;
}

// A literal keeps every digit. A computed bound keeps the 15 that a double is sure of, so that
// 3 * 0.1 is 0.3.
static bool read_edge(const Scope *scope, const Expr *edge, Formula *formula, Time *time,
                      Error *error) {
  if (edge->kind == EXPR_STRING)
    return read_clock_or_date(edge, formula, time, error);
  if (edge->kind == EXPR_REAL && time_parse_number(edge->source, time))
    return true;
  double value;
  if (!term_compile_constant(scope, edge, TYPE_REAL, &value, error))
    return false;
  Buffer text = {0};
  buffer_printf(&text, value == floor(value) ? "%.0f" : "%.15g", value);
  if (!time_parse_number(buffer_span(&text), time))
    *time = value > 0 ? TIME_ENDLESS : -TIME_ENDLESS;
  buffer_free(&text);
  return !isnan(value) || EXPR_FAIL(edge, error, "the bound %.*s is no number", EXPR_ARGS(edge));
}

static bool check_edges(const Expr *expr, const Reach *reach, Error *error) {
  if (reach->low < 0 && !reach->absolute)
    return EXPR_FAIL(expr, error, "a bound is negative in \"%.*s\"; O, H and S look back",
                     EXPR_ARGS(expr));
  if (reach->low > reach->high)
    return EXPR_FAIL(expr, error, "the window ends before it starts in \"%.*s\"", EXPR_ARGS(expr));
  if (reach->low == TIME_ENDLESS)
    return EXPR_FAIL(expr, error, "the window never starts in \"%.*s\"", EXPR_ARGS(expr));
  if (reach->axis == BY_ROWS && (reach->low % TIME_UNIT || reach->high % TIME_UNIT))
    return EXPR_FAIL(expr, error, "rows are counted in whole numbers in \"%.*s\"", EXPR_ARGS(expr));
  return true;
}

static Time in_units(const Reach *reach, const Formula *formula, Time edge) {
  if (edge == TIME_ENDLESS || reach->absolute)
    return edge;
  return reach->axis == BY_ROWS ? edge / TIME_UNIT
                                : timeline_duration(formula->options.signal, edge);
}

bool reach_compile(const Scope *scope, const Expr *expr, Formula *formula, Reach *reach,
                   Error *error) {
  if (expr->kind == EXPR_NEXT || expr->kind == EXPR_PREVIOUS) {
    *reach = (Reach){.axis = BY_ROWS, .low = 1, .high = 1};
    return true;
  }
  const Bound *const bound = &expr->bound;
  const bool timed = bound->kind == BOUND_TIME || bound->kind == BOUND_ABSOLUTE;
  formula->has_time_bounds |= timed;
  *reach = (Reach){.axis = timed ? BY_TIME : BY_ROWS,
                   .absolute = bound->kind == BOUND_ABSOLUTE,
                   .high = TIME_ENDLESS};
  if ((bound->low && !read_edge(scope, bound->low, formula, &reach->low, error)) ||
      (bound->high && !read_edge(scope, bound->high, formula, &reach->high, error)) ||
      !check_edges(expr, reach, error))
    return false;
  reach->low = in_units(reach, formula, reach->low) + bound->low_open;
  reach->high = in_units(reach, formula, reach->high);
  if (bound->high_open && reach->high != TIME_ENDLESS)
    reach->high -= reach->absolute && formula->options.signal ? TIME_PER_TICK : 1;
  return true;
}

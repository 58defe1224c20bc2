// The temporal operators straight from their definitions, on a list of points, in quadratic time.
#ifndef ROY_TEST_LOGIC_NAIVE_H
#define ROY_TEST_LOGIC_NAIVE_H

#include "logic/expr.h"

#include <math.h>

enum { MOST_POINTS = 1200, VARIABLES = 3 };

typedef struct {
  int time, row;
  bool starts_row, ends_row;
  const double *values; // of a, b and c
} Point;

typedef enum { END_FINITE, END_FOREVER, END_OPEN } End;

typedef struct {
  Point points[MOST_POINTS];
  int count;
  End end;
  bool margins;
  double unit; // of the bounds on time
} Points;

// With END_OPEN: the value if everything that is still to come goes one way, and the other.
typedef struct {
  double of[2];
} Range;

static Range *naive(const Points *trace, const Expr *expr);

static Range naive_not(Range a) { return (Range){{-a.of[1], -a.of[0]}}; }

static Range naive_and(Range a, Range b) {
  return (Range){{fmin(a.of[0], b.of[0]), fmin(a.of[1], b.of[1])}};
}

static Range naive_or(Range a, Range b) { return naive_not(naive_and(naive_not(a), naive_not(b))); }

static const Range naive_true = {{INFINITY, INFINITY}}, naive_false = {{-INFINITY, -INFINITY}};

typedef struct {
  BoundKind kind;
  double low, high;
} Window;

static Window naive_window(const Points *trace, const Expr *expr) {
  if (expr->kind == EXPR_NEXT || expr->kind == EXPR_PREVIOUS)
    return (Window){BOUND_ROWS, 1, 1};
  const Bound *const bound = &expr->bound;
  const double unit = bound->kind == BOUND_ROWS ? 1 : trace->unit;
  return (Window){bound->kind, bound->low ? round(bound->low->number / unit) : 0,
                  bound->high ? round(bound->high->number / unit) : INFINITY};
}

// Of the row at the far edge of a window of rows, only the nearest point counts.
static bool naive_sees(Window window, const Point *from, const Point *to, bool back) {
  const int distance = window.kind == BOUND_ABSOLUTE ? to->time
                       : window.kind == BOUND_ROWS   ? abs(to->row - from->row)
                                                     : abs(to->time - from->time);
  if (window.kind == BOUND_ROWS && distance == window.high && from != to)
    return distance > 0 && (back ? to->ends_row : to->starts_row);
  return distance >= window.low && distance <= window.high;
}

// What the part of the window beyond the last point gives.
static Range naive_beyond(const Points *trace, Window window, const Point *from, Range last) {
  const Point *const end = &trace->points[trace->count - 1];
  const int next = window.kind == BOUND_ABSOLUTE ? end->time
                   : window.kind == BOUND_ROWS   ? end->row + 1 - from->row
                                                 : end->time - from->time;
  if (trace->end == END_FINITE || next > window.high)
    return naive_false;
  return trace->end == END_FOREVER ? last : (Range){{-INFINITY, INFINITY}};
}

static Range naive_temporal(const Points *trace, const Expr *expr, const Range *first,
                            const Range *last, int at) {
  const bool back = expr->kind >= EXPR_PREVIOUS;
  const bool all = expr->kind == EXPR_ALWAYS || expr->kind == EXPR_HISTORICALLY;
  const Window window = naive_window(trace, expr);
  Range best = naive_false, held = naive_true, witness = naive_false;
  for (int i = at; i >= 0 && i < trace->count; i += back ? -1 : 1) {
    witness = all ? naive_not(last[i]) : last[i];
    if (naive_sees(window, &trace->points[at], &trace->points[i], back))
      best = naive_or(best, naive_and(held, witness));
    if (expr->count == 2)
      held = naive_and(held, first[i]);
  }
  if (!back)
    best =
        naive_or(best, naive_and(held, naive_beyond(trace, window, &trace->points[at], witness)));
  return all ? naive_not(best) : best;
}

// Only NAME > NUMBER and NAME <= NUMBER.
static Range naive_atom(const Points *trace, const Expr *expr, int at) {
  const double value = trace->points[at].values[expr->operands[0]->name.text[0] - 'a'];
  const double gap = value - expr->operands[1]->number;
  const double above = trace->margins ? gap : gap > 0 ? INFINITY : -INFINITY;
  return expr->kind == EXPR_GREATER ? (Range){{above, above}} : (Range){{-above, -above}};
}

static Range naive_connective(ExprKind kind, Range a, Range b) {
  if (kind == EXPR_IFF)
    return naive_or(naive_and(a, b), naive_and(naive_not(a), naive_not(b)));
  return kind == EXPR_NOT   ? naive_not(a)
         : kind == EXPR_AND ? naive_and(a, b)
                            : naive_or(kind == EXPR_OR ? a : naive_not(a), b);
}

// The value at each point; the caller frees it.
static Range *naive(const Points *trace, const Expr *expr) {
  Range *const values = allocate((size_t)trace->count, sizeof *values);
  const bool is_atom = expr_is_comparison(expr);
  Range *const first = is_atom ? NULL : naive(trace, expr->operands[0]);
  Range *const second = is_atom || expr->count == 1 ? NULL : naive(trace, expr->operands[1]);
  const Range *const last = second ? second : first;
  for (int i = 0; i < trace->count; i++)
    values[i] = is_atom                   ? naive_atom(trace, expr, i)
                : expr->kind >= EXPR_NEXT ? naive_temporal(trace, expr, first, last, i)
                                          : naive_connective(expr->kind, first[i], last[i]);
  free(first);
  free(second);
  return values;
}

#endif

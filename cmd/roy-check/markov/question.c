#include "question.h"

#include "core/number.h"

static unsigned characteristics(const Scope *scope) {
  return model_origin(scope->context)->table.characteristics;
}

static bool read_time(const Scope *scope, const Expr *expr, double *time, Error *error) {
  if (!expr)
    return true;
  if (!term_compile_constant(scope, expr, TYPE_REAL, time, error))
    return false;
  return *time >= 0 || EXPR_FAIL(expr, error, "the bound %.*s is negative", EXPR_ARGS(expr));
}

bool question_read_window(const Scope *scope, const Expr *expr, PathShape *path, Error *error) {
  const Bound *const bound = &expr->bound;
  path->from = 0;
  path->to = INFINITY;
  if (!read_time(scope, bound->low, &path->from, error) ||
      !read_time(scope, bound->high, &path->to, error))
    return false;
  if (path->from > path->to || isinf(path->from))
    return EXPR_FAIL(expr, error, "the time window of %.*s is empty", EXPR_ARGS(expr));
  if (!(characteristics(scope) & ROY_RATES)) {
    path->from = bound->low_open ? floor(path->from) + 1 : ceil(path->from);
    path->to = bound->high_open ? ceil(path->to) - 1 : floor(path->to);
  } else if (path->from == path->to && (bound->low_open || bound->high_open)) {
    path->to = -1;
  }
  path->waits = path->from > 0 || bound->low_open;
  return true;
}

bool question_read_path(const Scope *scope, const Expr *formula, PathShape *path, bool *simple,
                        Error *error) {
  *path = (PathShape){.goal = formula};
  *simple = true;
  if (!linear_has_path_operator(formula))
    return true;
  for (; formula->kind == EXPR_NOT; formula = formula->operands[0])
    path->negated = !path->negated;
  path->is_next = formula->kind == EXPR_NEXT;
  const bool counts_rows = formula->bound.kind == BOUND_ROWS && characteristics(scope) & ROY_RATES;
  *simple = formula->kind >= EXPR_NEXT && formula->kind <= EXPR_UNTIL && !counts_rows &&
            !(path->is_next && formula->bound.kind != BOUND_NONE);
  for (size_t i = 0; i < formula->count; i++)
    *simple &= !linear_has_path_operator(formula->operands[i]);
  if (!*simple)
    return true;
  path->goal = formula->operands[formula->count - 1];
  path->hold = formula->kind == EXPR_UNTIL ? formula->operands[0] : NULL;
  path->goal_negated = formula->kind == EXPR_ALWAYS;
  path->negated ^= path->goal_negated;
  return question_read_window(scope, formula, path, error);
}

static bool read_structure(const Scope *scope, const Expr *expr, uint32_t *index, Error *error) {
  const Model *const origin = model_origin(scope->context);
  const Names *const structures = &origin->context->rewards;
  const Expr *const named = expr->measure->reward;
  *index = ROY_NONE;
  if (expr->measure->time)
    return true;
  if (structures->count == 0 || !origin->table.reward)
    return EXPR_FAIL(expr, error, "the model has no rewards");
  double number = 1;
  if (named && named->kind == EXPR_NAME && named->quoted) {
    number = (double)(names_find(structures, named->name) + 1);
    if (number == 0) {
      error_set(error, "the model has no rewards \"%.*s\"", SPAN_ARGS(named->name));
      names_suggest(structures, named->name, error);
      expr_locate(expr, error);
      return false;
    }
  } else if (named && !term_compile_constant(scope, named, TYPE_INTEGER, &number, error)) {
    return false;
  }
  if (number < 1 || number > (double)structures->count)
    return EXPR_FAIL(expr, error, "the model's rewards are numbered from 1 to %zu",
                     structures->count);
  *index = (uint32_t)number - 1;
  return true;
}

static bool read_reward(const Scope *scope, const Expr *expr, Question *question, Error *error) {
  const Expr *const inner = expr->operands[0];
  PathShape *const path = &question->path;
  if (!read_structure(scope, expr, &question->reward, error))
    return false;
  if (inner->kind == EXPR_LONG_RUN) {
    question->ask = ASK_LONG_RUN;
    return true;
  }
  if (inner->kind == EXPR_CUMULATIVE || inner->kind == EXPR_INSTANT) {
    question->ask = inner->kind == EXPR_INSTANT ? ASK_INSTANT : ASK_CUMULATIVE;
    return question_read_window(scope, inner, path, error) &&
           (question->ask == ASK_CUMULATIVE || path->from <= path->to ||
            EXPR_FAIL(inner, error, "%.*s needs a whole number of steps", EXPR_ARGS(inner)));
  }
  bool simple = false;
  if (!question_read_path(scope, inner, path, &simple, error))
    return false;
  const bool plain = simple && inner->kind == EXPR_EVENTUALLY && !path->waits && isinf(path->to);
  question->ask = plain ? ASK_REWARD_UNTIL : ASK_UNSUPPORTED;
  question->obstacle = "R takes F without a bound, C, I or S";
  return true;
}

// The least probability is what the greatest of the opposite leaves.
static void read_linear(const Scope *scope, const Expr *formula, Question *question) {
  question->path = (PathShape){.negated = characteristics(scope) & ROY_DECISIONS &&
                                          question->role == ROLE_MINIMISE};
  const bool is_game = characteristics(scope) & ROY_GAME;
  const bool readable = linear_read(formula, question->path.negated, &question->formula);
  question->ask = readable && !is_game ? ASK_LINEAR : ASK_UNSUPPORTED;
  question->obstacle = is_game
                           ? "in a game, P takes one X, F, G, U, W or R"
                           : "the numeric solvers take several path operators only if they are "
                             "X, F, G, U, W or R without windows, in a formula of up to 64 parts";
}

static bool read_ask(const Scope *scope, const Expr *expr, Question *question, Error *error) {
  if (expr->kind == EXPR_REWARD)
    return read_reward(scope, expr, question, error);
  bool simple = !linear_has_path_operator(expr->operands[0]);
  if (expr->kind == EXPR_STEADY) {
    question->ask = ASK_STEADY;
    question->path.goal = expr->operands[0];
    return simple || EXPR_FAIL(expr, error, "S takes a condition on states, not a path formula");
  }
  if (!question_read_path(scope, expr->operands[0], &question->path, &simple, error))
    return false;
  question->ask = question->path.is_next ? ASK_NEXT : ASK_UNTIL;
  if (!simple)
    read_linear(scope, expr->operands[0], question);
  return true;
}

static size_t find_player(const Context *context, Span name) {
  uint64_t number = 0;
  if (unsigned_parse(name, &number))
    return number >= 1 && number <= context->players.count ? number - 1 : NAME_ABSENT;
  return names_find(&context->players, name);
}

static bool check_coalition(const Scope *scope, const Expr *expr, Error *error) {
  const Context *const context = model_origin(scope->context)->context;
  const Measure *const measure = expr->measure;
  if (measure->has_coalition != ((characteristics(scope) & ROY_GAME) != 0))
    return EXPR_FAIL(expr, error, "%s",
                     measure->has_coalition
                         ? "only a game has players to put in << >>"
                         : "in a game, say whose value is meant, as in <<1>> Pmax=? [ ... ]");
  for (size_t i = 0; i < measure->player_count; i++) {
    if (find_player(context, measure->players[i]) != NAME_ABSENT)
      continue;
    error_set(error, "the game has no player \"%.*s\"", SPAN_ARGS(measure->players[i]));
    names_suggest(&context->players, measure->players[i], error);
    expr_locate(expr, error);
    return false;
  }
  return true;
}

// A threshold must hold for every scheduler, but for some strategy of a coalition.
static bool read_role(const Scope *scope, const Expr *expr, Question *question, Error *error) {
  const Measure *const measure = expr->measure;
  const bool from_below =
      measure->comparison == EXPR_GREATER || measure->comparison == EXPR_AT_LEAST;
  const bool maximises = measure->optimum != OPTIMUM_NONE ? measure->optimum == OPTIMUM_MAX
                                                          : from_below == measure->has_coalition;
  question->role = maximises ? ROLE_MAXIMISE : ROLE_MINIMISE;
  return measure->optimum != OPTIMUM_NONE || measure->threshold ||
         !(characteristics(scope) & ROY_DECISIONS) ||
         EXPR_FAIL(expr, error,
                   "the value of %.*s depends on the model's choices; ask for min or max",
                   EXPR_ARGS(expr));
}

bool question_read(const Scope *scope, const Expr *measure, Question *question, Error *error) {
  const Expr *const threshold = measure->measure->threshold;
  *question = (Question){.reward = ROY_NONE, .measure = measure->measure};
  if (!check_coalition(scope, measure, error) || !read_role(scope, measure, question, error) ||
      !read_ask(scope, measure, question, error) ||
      (threshold &&
       !term_compile_constant(scope, threshold, TYPE_REAL, &question->threshold, error)))
    return false;
  if (measure->kind != EXPR_REWARD && !(question->threshold >= 0 && question->threshold <= 1))
    return EXPR_FAIL(measure, error, "a probability's threshold must be from 0 to 1, not %g",
                     question->threshold);
  if (characteristics(scope) & ROY_GAME &&
      (question->ask == ASK_STEADY || question->ask == ASK_LONG_RUN)) {
    question->ask = ASK_UNSUPPORTED;
    question->obstacle = "long-run averages of games are not supported";
  }
  return true;
}

size_t question_conditions(const Question *question, Literal conditions[LINEAR_MOST_NODES]) {
  if (question->ask == ASK_LINEAR) {
    memcpy(conditions, question->formula.literals, sizeof question->formula.literals);
    return question->formula.literal_count;
  }
  conditions[0] = (Literal){question->path.hold};
  conditions[1] = (Literal){question->path.goal, question->path.goal_negated};
  return 2;
}

bool question_includes(const Question *question, const Context *context, uint32_t player) {
  for (size_t i = 0; i < question->measure->player_count; i++)
    if (find_player(context, question->measure->players[i]) == player)
      return true;
  return false;
}

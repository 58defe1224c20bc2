#include "roy-check/compound.h"

#include "roy-check/classify.h"
#include "roy-check/solver.h"

static AnswerValue opposite(AnswerValue value) {
  return value == ANSWER_TRUE ? ANSWER_FALSE : value == ANSWER_FALSE ? ANSWER_TRUE : value;
}

static bool answer_part(Model *model, Query *part, const Request *request, MethodChoice choice,
                        Route *taken, Error *error) {
  Arena arena = {0};
  const bool ok =
      query_classify(part, model, request, &arena, error) &&
      (query_is_compound(part)
           ? compound_answer(model, part, request, choice, taken, error)
           : solver_answer(model, &(Queries){part, 1, 1}, request, choice, taken, error));
  arena_free(&arena);
  return ok;
}

bool compound_answer(Model *model, Query *query, const Request *request, MethodChoice choice,
                     Route *taken, Error *error) {
  const ExprKind kind = query->expr->kind;
  const AnswerValue settling = kind == EXPR_AND ? ANSWER_FALSE : ANSWER_TRUE;
  const Request half = request_share(request, kind == EXPR_NOT ? 1 : 0.5);
  Query first = {.expr = query->expr->operands[0]};
  bool ok = answer_part(model, &first, &half, choice, taken, error);
  if (kind == EXPR_NOT || kind == EXPR_IMPLIES)
    first.answer.value = opposite(first.answer.value);
  answer_free(&query->answer);
  query->answer = first.answer;
  if (!ok || kind == EXPR_NOT ||
      first.answer.value == (kind == EXPR_IFF ? ANSWER_UNDECIDED : settling))
    return ok;
  Query second = {.expr = query->expr->operands[1]};
  Route route = {0};
  ok = answer_part(model, &second, request, choice, &route, error);
  if (kind == EXPR_IFF && first.answer.value == ANSWER_FALSE)
    second.answer.value = opposite(second.answer.value);
  if (first.answer.value == ANSWER_UNDECIDED && second.answer.value != settling) {
    answer_free(&second.answer);
    return ok;
  }
  answer_free(&query->answer);
  query->answer = second.answer;
  *taken = route;
  return ok;
}

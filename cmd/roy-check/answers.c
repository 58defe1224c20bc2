#include "roy-check/answers.h"

#include "model/sweep.h"

void answers_init(Answers *answers, Format format, const char *path, bool has_queries) {
  static const char *const answer_columns[] = {"model",  "constants", "name", "query",
                                               "value",  "lo",        "hi",   "method",
                                               "states", "edges",     "note", NULL};
  static const char *const space_columns[] = {"model",       "constants", "states",
                                              "edges",       "deadlock",  "max_place",
                                              "max_marking", "note",      NULL};
  *answers = (Answers){
      {format_resolve(format), has_queries ? answer_columns : space_columns, answers_describe},
      path};
}

static void put_value(Buffer *out, const Query *query) {
  static const char *const methods[] = {"exact", "numeric", "statistical"};
  const Answer *const answer = &query->answer;
  if (query->name.length)
    put_string(out, "name", query->name);
  put_string(out, "query", query->text);
  if (answer->value == ANSWER_UNDECIDED)
    put_null(out, "value");
  else if (answer->value == ANSWER_NUMBER)
    put_number(out, "value", answer->number);
  else
    put_boolean(out, "value", answer->value == ANSWER_TRUE);
  if (answer->bounded) {
    put_number(out, "lo", answer->lo);
    put_number(out, "hi", answer->hi);
  }
  put_text(out, "method", methods[answer->method]);
}

static void put_route(Buffer *out, const Model *model, const Route *route) {
  put_array(out, "route");
  put_text(out, NULL, model->semantics);
  for (size_t i = 0; i < route->length; i++)
    put_text(out, NULL, route->steps[i]->to);
  if (route->solution)
    put_text(out, NULL, route->solution->name);
  end_array(out);
}

bool answers_write(Answers *answers, const Model *model, const Query *query, const Route *route,
                   Verdicts *verdicts, Error *error) {
  const Answer *const answer = &query->answer;
  verdicts_add(verdicts, answer->value == ANSWER_UNDECIDED ? VERDICT_UNDECIDED
                         : answer->value == ANSWER_FALSE   ? VERDICT_FALSE
                                                           : VERDICT_TRUE);
  Buffer *const out = record_begin(&answers->records, query->expr ? "answer" : "space");
  if (query->expr)
    put_value(out, query);
  else if (answer->fields.length == 0)
    put_raw(out, NULL, span_of("\"states\":null,\"edges\":null,\"deadlock\":null"));
  if (answer->fields.length)
    put_raw(out, NULL, buffer_span(&answer->fields));
  put_route(out, model, route);
  put_text(out, "model", answers->path);
  put_constants(out, model->context->settings);
  if (answer->note.length)
    put_string(out, "note", buffer_span(&answer->note));
  if (answer->witness.length)
    put_raw(out, "witness", buffer_span(&answer->witness));
  return record_end(&answers->records, error);
}

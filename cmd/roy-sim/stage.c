#include "roy-sim/stage.h"

#include "core/json_write.h"
#include "core/lines.h"
#include "core/output.h"
#include "logic/parser.h"

static bool compile(Stage *stage, const char *option, const char *text, Type type,
                    const Term **term, Error *error) {
  if (!text)
    return true;
  const Scope scope = model_scope(&stage->model, &stage->arena);
  const Expr *const expr = parse_text(&stage->arena, span_of(text), DIALECT_QUERY, NULL, 1, error);
  *term = expr ? term_compile_as(&scope, expr, type, error) : NULL;
  if (!*term)
    error_prefix(error, "%s: ", option);
  return *term;
}

bool stage_init(Stage *stage, const SimSettings *settings, const ModelSource *source,
                Settings *constants, Error *error) {
  *stage = (Stage){.settings = settings};
  context_init(&stage->context, constants);
  if (!model_source_compile(source, &stage->context, &stage->model, error) ||
      !context_check_settings(&stage->context, error) || !run_is_possible(&stage->model, error))
    return false;
  stage->rows = rows_new(&stage->model);
  return compile(stage, "--event", settings->event, TYPE_BOOLEAN, &stage->event, error) &&
         compile(stage, "--dist", settings->distance, TYPE_REAL, &stage->distance, error);
}

void stage_free(Stage *stage) {
  rows_free(&stage->rows);
  arena_free(&stage->arena);
  model_release(&stage->model);
  context_free(&stage->context);
}

void player_init(Player *player, const Stage *stage) {
  *player = (Player){.stage = stage};
  run_init(&player->run, &stage->model);
  probe_init(&player->probe, &stage->model);
}

void player_free(Player *player) {
  run_free(&player->run);
  probe_free(&player->probe);
}

bool player_look(Player *player, Error *error) {
  const Term *const event = player->stage->event;
  player->event = event && term_holds(event, probe_look(&player->probe, &player->run.state));
  return probe_check(&player->probe, error);
}

bool player_start(Player *player, Random random, Error *error) {
  player->waited = false;
  return run_start(&player->run, random, error) && player_look(player, error);
}

bool player_is_done(const Player *player) {
  const Run *const run = &player->run;
  const SimSettings *const settings = player->stage->settings;
  return player->event || run_is_over(run) || run->steps >= settings->steps ||
         (run->time >= settings->until && run_next_time(run) > settings->until);
}

bool player_advance(Player *player, Error *error) {
  const double until = player->stage->settings->until;
  player->waited = run_next_time(&player->run) > until;
  return (player->waited ? run_wait(&player->run, until, error) : run_step(&player->run, error)) &&
         player_look(player, error);
}

// A row says "deadlock" of any state that lasts for ever, so that a reader can tell the end of a
// run from where it was cut off.
void player_put_row(const Player *player, Buffer *out) {
  const Run *const run = &player->run;
  RoyState state = run->state;
  state.deadlock = run_is_over(run);
  const RoyAction *const action = run->steps && !player->waited ? &run->last : NULL;
  rows_put(&player->stage->rows, (Row){run->steps, run->time, action, &state}, out);
}

static bool answer_line(Answerer *answer, void *context, const Json *request, Buffer *reply,
                        Error *error) {
  if (!json_is(request, JSON_OBJECT))
    return request && FAIL(error, "expected an object, found %s", json_type_name(request));
  reply->length = 0;
  put_object(reply, NULL);
  if (json_get(request, "id"))
    put_json(reply, "id", json_get(request, "id"));
  if (!answer(context, request, reply, error))
    return false;
  buffer_add_text(reply, "}\n");
  buffer_add(output_buffer(), buffer_span(reply));
  return true;
}

bool requests_answer(Answerer *answer, void *context, Error *error) {
  Lines *const lines = lines_open_records("-", error);
  if (!lines)
    return false;
  JsonParser *const parser = json_parser_new();
  Buffer reply = {0};
  Span line;
  ReadStatus status;
  while ((status = lines_next(lines, &line, error)) == READ_OK) {
    if (!answer_line(answer, context, json_parse(parser, line, error), &reply, error)) {
      error_locate(error, lines_name(lines), lines_number(lines));
      break;
    }
    if (!output_commit(error))
      break;
  }
  buffer_free(&reply);
  json_parser_free(parser);
  lines_close(lines);
  return status == READ_END;
}

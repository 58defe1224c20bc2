#include "roy-check/check.h"

#include "core/lines.h"
#include "core/output.h"
#include "core/progress.h"
#include "model/load.h"
#include "model/sweep.h"
#include "roy-check/answers.h"
#include "roy-check/catalogue.h"
#include "roy-check/classify.h"
#include "roy-check/compound.h"
#include "roy-check/default_memory.h"
#include "roy-check/queries.h"
#include "roy-check/solver.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

typedef struct {
  const CheckSettings *settings;
  ModelSource source;
  Buffer *query_texts; // of the files, which are read once for all points
  Request request;
  Answers answers;
  Verdicts *verdicts;
} Check;

static bool gather_queries(const Check *check, Model *model, Arena *arena, Queries *queries,
                           Error *error) {
  const CheckSettings *const settings = check->settings;
  for (size_t i = 0; i < settings->query_files.count; i++) {
    const ModelFile file = {settings->query_files.items[i], buffer_span(&check->query_texts[i])};
    if (!queries_add_file(queries, model, &file, arena, error))
      return false;
  }
  for (size_t i = 0; i < settings->queries.count; i++)
    if (!queries_add_text(queries, settings->queries.items[i], arena, error))
      return false;
  if (!context_check_settings(model->context, error))
    return false;
  for (size_t i = 0; i < queries->count; i++)
    if (!query_classify(&queries->items[i], model, &check->request, arena, error))
      return false;
  if (settings->space || check->request.bounds || queries->count == 0) {
    PUSH(*queries, (Query){0});
    memmove(queries->items + 1, queries->items, (queries->count - 1) * sizeof(Query));
    queries->items[0] = (Query){.kind = settings->graph ? QUERY_GRAPH : QUERY_SPACE,
                                .knows = check->request.observed.count > 0};
  }
  return true;
}

static bool answer_queries(Check *check, Model *model, Queries *queries, Error *error) {
  const CheckSettings *const settings = check->settings;
  if (settings->graph && !settings->space && model->draw_structure) {
    model->draw_structure(model, output_buffer());
    return true;
  }
  check->request.budget.deadline = clock_seconds() + settings->time_limit;
  Route *const routes = allocate(queries->count, sizeof *routes);
  bool ok =
      solver_answer(model, queries, &check->request, (MethodChoice)settings->method, routes, error);
  for (size_t i = 0; ok && i < queries->count; i++) {
    Query *const query = &queries->items[i];
    if (query_is_compound(query) &&
        !compound_answer(model, query, &check->request, (MethodChoice)settings->method, &routes[i],
                         error))
      ok = false;
    else if (query->kind == QUERY_GRAPH)
      ok = query->answer.value == ANSWER_TRUE ||
           FAIL(error, "no state graph: %s", buffer_string(&query->answer.note));
    else
      ok = answers_write(&check->answers, model, query, &routes[i], check->verdicts, error);
  }
  free(routes);
  return ok;
}

static bool check_point(Check *check, Settings *constants, Error *error) {
  Context context;
  context_init(&context, constants);
  Model model;
  Arena arena = {0};
  Queries queries = {0};
  const bool ok = model_source_compile(&check->source, &context, &model, error) &&
                  gather_queries(check, &model, &arena, &queries, error) &&
                  answer_queries(check, &model, &queries, error) && output_flush(error);
  queries_free(&queries);
  arena_free(&arena);
  model_release(&model);
  context_free(&context);
  return ok;
}

static bool check_usage(const CheckSettings *settings, const Sweep *sweep, Error *error) {
  if (settings->operands.count > 1)
    return FAIL(error, "expected one model, but \"%s\" follows it; a query needs -q",
                settings->operands.items[1]);
  if (settings->graph && (settings->queries.count || settings->query_files.count))
    return FAIL(error, "--graph cannot be combined with queries");
  return !settings->graph || sweep->count == 1 || FAIL(error, "--graph cannot sweep a range");
}

static Request request_of(const CheckSettings *settings) {
  Request request = settings->request;
  request.budget.jobs = settings->jobs;
  request.budget.memory = request.memory_given ? settings->memory : default_memory();
  request.witnesses = !settings->no_witness;
  return request;
}

static bool open_strategy(Request *request, Error *error) {
  if (!request->strategy_path || strcmp(request->strategy_path, "-") == 0)
    return true;
  request->strategy_descriptor =
      open(request->strategy_path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666);
  return request->strategy_descriptor >= 0 ||
         FAIL(error, "%s: %s", request->strategy_path, strerror(errno));
}

bool check_run(const CheckSettings *settings, Verdicts *verdicts, Error *error) {
  if (settings->routes) {
    catalogue_draw(output_buffer());
    return true;
  }
  const Texts *const files = &settings->query_files;
  Check check = {settings, .query_texts = allocate(files->count + 1, sizeof(Buffer)),
                 .request = request_of(settings), .verdicts = verdicts};
  Sweep sweep = {0};
  bool ok =
      sweep_parse(&sweep, &settings->constants, error) && check_usage(settings, &sweep, error) &&
      model_source_open(&check.source, settings->operands.count ? settings->operands.items[0] : "-",
                        settings->type, error);
  for (size_t i = 0; ok && i < files->count; i++)
    ok = file_read(files->items[i], &check.query_texts[i], error);
  ok = ok && open_strategy(&check.request, error);
  answers_init(&check.answers, (Format)settings->format, check.source.file.path,
               settings->queries.count + files->count > 0);
  for (uint64_t point = 0; ok && point < sweep.count; point++)
    ok = check_point(&check, sweep_point(&sweep, point), error);
  for (size_t i = 0; i < files->count; i++)
    buffer_free(&check.query_texts[i]);
  if (check.request.strategy_descriptor > 0)
    close(check.request.strategy_descriptor);
  free(check.query_texts);
  records_free(&check.answers.records);
  model_source_close(&check.source);
  sweep_free(&sweep);
  return ok;
}

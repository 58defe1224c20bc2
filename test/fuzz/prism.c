// A PRISM model, then after a NUL a properties file. A model that compiles also takes some steps.
#include "fuzz.h"
#include "model/prism/family.h"
#include "model/run.h"

static void read_properties(Model *model, Span text) {
  Arena arena = {0};
  Queries queries = {0};
  Error error;
  model->read_queries(model, &(ModelFile){"fuzz.props", text}, &arena, &queries, &error);
  free(queries.items);
  arena_free(&arena);
}

static void check_branch(RoySink *sink, const RoyState *next, RoyAction action, uint32_t choice,
                         double weight) {
  (void)sink, (void)next, (void)action, (void)choice;
  if (!(weight >= 0))
    abort();
}

static void take_steps(const Model *model) {
  Run run;
  Error error;
  RoyWork work = work_new(model);
  run_init(&run, model);
  bool going = run_start(&run, random_stream(1, 0, 0), &error);
  for (int step = 0; going && step < 20 && !run_is_over(&run); step++) {
    double reward = 0;
    model->table.successors(&work, &run.state, &(RoySink){.branch = check_branch});
    model->table.reward(&work, &run.state, 0, step % 2 ? &run.draw.action : NULL, &reward);
    going = run_step(&run, &error);
  }
  run_free(&run);
  work_free(model, &work);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  Buffer text = {0};
  buffer_add(&text, (Span){(const char *)data, size});
  Span rest = buffer_span(&text);
  const ModelFile file = {"fuzz.prism", span_cut(&rest, '\0')};
  Context context;
  context_init(&context, NULL);
  Model model = {.context = &context};
  Error error;
  prism_family.readers->recognises(file.text);
  if (prism_family.readers->read(&file, &model, &error)) {
    read_properties(&model, rest);
    take_steps(&model);
  }
  model_release(&model);
  context_free(&context);
  buffer_free(&text);
  return 0;
}

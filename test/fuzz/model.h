// Shared by the fuzzers of models' readers.
#ifndef ROY_TEST_FUZZ_MODEL_H
#define ROY_TEST_FUZZ_MODEL_H

#include "fuzz.h"
#include "model/run.h"
#include "model/solving.h"

static inline void fuzz_simulate(const Model *model) {
  Error error;
  if (!run_is_possible(model, &error))
    return;
  Run run;
  run_init(&run, model);
  bool ok = run_start(&run, random_stream(1, 0, 0), &error);
  while (ok && run.steps < 10 && !run_is_over(&run))
    ok = run_step(&run, &error);
  run_free(&run);
}

// Reads the bytes as the file at this path, and uses the model if it is sound and small.
static inline void fuzz_model(const Reader *reader, const char *path, const uint8_t *data,
                              size_t size, void (*use)(const Model *model)) {
  Buffer text = {0};
  buffer_add(&text, (Span){(const char *)data, size});
  const ModelFile file = {path, buffer_span(&text)};
  Context context;
  context_init(&context, NULL);
  Model model = {.context = &context};
  Error error;
  if (reader->recognises)
    reader->recognises(file.text);
  if (reader->read(&file, &model, &error) && !context.failed && context.clocks.count < 20 &&
      context.variables.count < 300 && model_initial_count(&model) < 100)
    use(&model);
  model_release(&model);
  context_free(&context);
  buffer_free(&text);
}

#endif

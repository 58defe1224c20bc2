// Both readers of nets; what they accept is then explored a little, and simulated.
#include "fuzz.h"
#include "model/load.h"
#include "model/net/class_graph.h"
#include "model/run.h"

static void explore(const Model *net) {
  Query query = {.kind = QUERY_SPACE}, *queries = &query;
  Model graph = {.context = net->context, .source = net};
  Error error;
  const bool timed = net->table.characteristics & ROY_TIMED;
  if ((timed ? class_graph_translate : marking_graph_translate)(net, (Batch){&queries, 1}, NULL,
                                                                &graph, &error) == TRANSLATE_OK) {
    Explorer explorer;
    if (explorer_init(&explorer, &graph.space, (Budget){1, 100000, INFINITY}, (Visitor){0}, &error))
      explorer_run(&explorer, 20, &error);
    explorer_free(&explorer);
  }
  model_release(&graph);
}

static void simulate(const Model *net) {
  Run run;
  Error error;
  run_init(&run, net);
  for (bool ok = run_start(&run, run_stream(1, 0), &error);
       ok && !run_is_over(&run) && run.steps < 50;)
    ok = run_step(&run, &error);
  run_free(&run);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  ModelSource source = {0};
  Context context;
  Model net = {0};
  Error error;
  context_init(&context, NULL);
  if (model_source_open(&source, fuzz_file(data, size), size && data[0] == '<' ? "pnml" : "net",
                        &error) &&
      model_source_compile(&source, &context, &net, &error)) {
    explore(&net);
    simulate(&net);
  }
  model_release(&net);
  context_free(&context);
  model_source_close(&source);
  return 0;
}

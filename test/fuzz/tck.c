// Whatever is read as timed automata can be explored and simulated for a few steps.
#include "model.h"
#include "model/automata/family.h"
#include "model/zone/graph.h"

static void use(const Model *model) {
  Error error;
  ZonePlan plan;
  if (zone_plan(&plan, model, (Batch){0}, &error)) {
    const Space space = zone_space(&plan, true);
    void *const worker = space.worker_new(space.self);
    Successors start = {0}, next = {0};
    if (space.initial(worker, &start, &error) && start.edges.count)
      space.expand(worker, (Packed){start.words.items, start.edges.items[0].count}, &next, &error);
    successors_free(&start);
    successors_free(&next);
    space.worker_free(worker);
  }
  zone_plan_free(&plan);
  fuzz_simulate(model);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  fuzz_model(automata_family.readers, "fuzz.tck", data, size, use);
  return 0;
}

#include "core/command.h"
#include "roy-sim/sim.h"

#include <math.h>

int main(int argc, char **argv) {
  SimSettings settings = {.runs = 1, .steps = 1000, .until = INFINITY};
  const Option options[] = {
      option_constants(&settings.constants),
      option_model_type(&settings.type),
      {"runs", 'n', "RUNS", "how many runs (default 1)", .count = &settings.runs, .endless = true},
      {"steps", 0, "N", "end a run after this many steps (default 1000, or more with --until)",
       .count = &settings.steps, .endless = true, .given = &settings.steps_given},
      {"until", 0, "TIME", "end a run at this time", .number = &settings.until, .most = INFINITY},
      {"event", 0, "COND", "end a run when this holds; for roy-ast, the failure",
       .text = &settings.event},
      {"job", 0, NULL, "be an executor: each job's sample sets the constants",
       .flag = &settings.job},
      {"no-trace", 0, NULL, "with --job, leave the rows out", .flag = &settings.no_trace},
      {"serve", 0, NULL, "be a simulator for roy-ast", .flag = &settings.serve},
      {"dist", 0, "EXPR", "with --serve, how far off the event is", .text = &settings.distance},
      option_seed(&settings.seed, NULL),
      option_jobs(&settings.jobs),
      {0}};
  const Command command = {"roy-sim",
                           "MODEL [-n RUNS] [OPTION]...\nMODEL --job [OPTION]...\n"
                           "MODEL --serve --event COND [--dist EXPR] [OPTION]...",
                           "Write random runs of a model as trace rows.", options,
                           .operands = &settings.operands};
  Error error = {0};
  int status;
  if (command_start(&command, argc, argv, &status))
    status = command_finish(sim_run(&settings, &error), NULL, &error);
  command_free(&command);
  return status;
}

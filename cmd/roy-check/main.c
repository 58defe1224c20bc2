#include "core/records.h"
#include "model/load.h"
#include "roy-check/check.h"
#include "stats/width.h"

#include <math.h>

int main(int argc, char **argv) {
  static const char *const methods[] = {"auto", "exact", "numeric", "statistical", NULL};
  CheckSettings settings = {.format = FORMAT_AUTO,
                            .time_limit = INFINITY,
                            .request = {.steps = 100000, .width = 0.01, .precision = 1e-6}};
  Request *const request = &settings.request;
  Verdicts verdicts = {0};
  const Option options[] = {
      {"query", 'q', "QUERY", "answer this query", .texts = &settings.queries},
      {"file", 'f', "FILE", "answer the queries in this file", .texts = &settings.query_files},
      option_constants(&settings.constants),
      option_model_type(&settings.type),
      {"space", 0, NULL, "count the states and edges (the default without a query)",
       .flag = &settings.space},
      {"bounds", 0, NULL, "as --space, with the most tokens in a place and in a marking",
       .flag = &request->bounds},
      {"graph", 0, NULL, "write the model for roy-dot; with --space, its state graph",
       .flag = &settings.graph},
      {"routes", 0, NULL, "write the solving graph for roy-dot", .flag = &settings.routes},
      {"method", 0, "METHOD", "take only routes of this kind", .choice = &settings.method,
       .choices = methods},
      {"memory", 0, "BYTES", "fall back past this much memory (default: half of what there is)",
       .bytes = &settings.memory, .given = &request->memory_given},
      {"time-limit", 0, "SECONDS", "fall back, and give up, within this time",
       .seconds = &settings.time_limit},
      {"no-witness", 0, NULL, "leave out witnesses and counterexamples",
       .flag = &settings.no_witness},
      {"precision", 0, "P", "prove numeric answers to this relative error (default 1e-6)",
       .number = &request->precision, .least = 1e-12, .most = 0.1},
      {"strategy", 0, "FILE", "write the optimal choices here; - for standard output",
       .text = &request->strategy_path},
      {"controllable", 0, "NAME,...", "ask what a controller of these transitions can force",
       .texts = &request->controllable},
      {"observe", 0, "NAME,...", "what the observer in K(...) sees: actions and variables",
       .texts = &request->observed},
      {"width", 0, "W", "simulate until the interval is this narrow (default 0.01)",
       .number = &request->width, .least = MIN_WIDTH, .most = 1},
      {"runs", 'n', "N", "simulate this many runs; for a threshold, at most this many",
       .count = &request->runs, .least = 1, .most = 1e15, .given = &request->runs_given},
      {"steps", 0, "N", "cut off a simulated run after this many steps (default 100000)",
       .count = &request->steps},
      option_confidence(&request->confidence),
      option_seed(&request->seed, NULL),
      option_jobs(&settings.jobs),
      option_format(&settings.format),
      option_exit_status(&verdicts.gate),
      {0}};
  const Command command = {"roy-check", "MODEL [-q QUERY]... [OPTION]...\n--routes",
                           "Answer queries about a model, exactly or else by simulation.", options,
                           .operands = &settings.operands};
  Error error = {0};
  int status;
  if (command_start(&command, argc, argv, &status))
    status = command_finish(check_run(&settings, &verdicts, &error), &verdicts, &error);
  command_free(&command);
  return status;
}

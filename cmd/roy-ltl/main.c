#include "core/records.h"
#include "roy-ltl/run.h"

int main(int argc, char **argv) {
  LtlSettings settings = {.trace = trace_settings(), .examples = 3, .format = FORMAT_AUTO};
  Verdicts verdicts = {0};
  const Option options[] = {
      {"file", 'f', "FILE", "judge the formulas in this file", .texts = &settings.formula_files},
      {"define", 'd', "FILE", "take only the names from this formula file",
       .texts = &settings.definition_files},
      {"suite", 0, NULL, "sum up each formula over all traces", .flag = &settings.suite},
      {"examples", 0, "N", "failing traces that --suite lists for each formula (3)",
       .count = &settings.examples, .most = 10000},
      {"robustness", 0, NULL, "give the margin by which each formula holds or fails",
       .flag = &settings.robustness},
      {"follow", 0, NULL, "write verdicts and violations as soon as they are certain",
       .flag = &settings.follow},
      {"signal", 0, NULL, "let each row's state hold until the next row", .flag = &settings.signal},
      AREA_OPTIONS(&settings.trace),
      TRACE_OPTIONS(&settings.trace),
      option_jobs(&settings.trace.threads),
      option_format(&settings.format),
      option_exit_status(&verdicts.gate),
      {0}};
  const Command command = {
      "roy-ltl", "[OPTION]... FORMULA [TRACE]...\n[OPTION]... -f FILE [TRACE]...",
      "Judge traces against formulas of temporal logic.", options, .operands = &settings.operands};
  Error error = {0};
  int status;
  if (command_start(&command, argc, argv, &status))
    status = command_finish(ltl_run(&settings, &verdicts, &error), &verdicts, &error);
  command_free(&command);
  return status;
}

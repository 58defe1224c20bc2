#include "core/command.h"
#include "roy-sample/sample.h"

int main(int argc, char **argv) {
  SampleSettings settings = {.campaign.count = 1000};
  uint64_t *const count = &settings.campaign.count;
  const Option options[] = {
      {"file", 'f', "SPEC", "read an experiment from this file", .texts = &settings.files},
      {"json", 'j', "JSON", "take an experiment from this text", .texts = &settings.texts},
      {"directory", 'd', "DIR", "read every *.experiment.json there", .texts = &settings.folders},
      {"experiment", 'x', "NAME", "sample only this experiment", .texts = &settings.names,
       .complete = sample_print_names},
      {"count", 'n', "COUNT", "jobs for each experiment, or inf (default: 1000)", .count = count,
       .endless = true},
      {"runs", 'R', "COUNT", "the same as -n", .count = count, .endless = true},
      option_seed(&settings.campaign.seed, &settings.has_seed),
      {"shard", 0, "I/N", "write only part I of N, counting from 0", .text = &settings.shard},
      {"set", 0, "NAME=SPEC", "replace one input's specification", .texts = &settings.assignments},
      {"set-version", 0, "TEXT", "replace the experiments' version", .text = &settings.version},
      {0}};
  const Command command = {"roy-sample",
                           "[OPTION]... [SPEC]...",
                           "Draw random inputs for experiments, and write one job a line.",
                           options,
                           .operands = &settings.operands,
                           .context = &settings};
  Error error = {0};
  int status;
  if (command_start(&command, argc, argv, &status))
    status = command_finish(sample_run(&settings, &error), NULL, &error);
  command_free(&command);
  return status;
}

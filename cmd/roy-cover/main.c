#include "roy-cover/cover.h"

int main(int argc, char **argv) {
  CoverSettings settings = {.trace = trace_settings(), .format = FORMAT_AUTO};
  Verdicts verdicts = {0};
  const Option options[] = {
      AREA_OPTIONS(&settings.trace),
      {"area", 0, "NAME", "measure only this area", .texts = &settings.areas,
       .complete = cover_print_areas},
      {"where", 0, "COND", "count only the rows where this holds", .text = &settings.where},
      {"each", 0, NULL, "measure each trace on its own", .flag = &settings.each},
      {"voxels", 0, NULL, "list the visits to each voxel", .flag = &settings.voxels},
      {"at-least", 0, "PORTION", "judge each area against this portion, from 0 to 1",
       .number = &settings.least, .most = 1, .given = &settings.judges},
      TRACE_OPTIONS(&settings.trace),
      option_jobs(&settings.trace.threads),
      option_format(&settings.format),
      option_exit_status(&verdicts.gate),
      {0}};
  const Command command = {"roy-cover",
                           "-a AREAS [OPTION]... [TRACE]...",
                           "Measure how much of each area the traces have visited.",
                           options,
                           .operands = &settings.files,
                           .context = &settings};
  Error error = {0};
  int status;
  if (command_start(&command, argc, argv, &status)) {
    files_or_stdin(&settings.files);
    status = command_finish(cover_run(&settings, &verdicts, &error), &verdicts, &error);
  }
  command_free(&command);
  return status;
}

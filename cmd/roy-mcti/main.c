#include "core/command.h"
#include "core/output.h"
#include "roy-mcti/answers.h"
#include "roy-mcti/picture.h"

typedef struct {
  Texts tasks, groups;
  const char *dot_file;
  bool graph;
  int format;
  Contents contents;
} Settings;

static bool answer(const Settings *settings, const System *system, const Overlaps *overlaps,
                   Error *error) {
  if (settings->dot_file && !picture_write_dot(system, overlaps, settings->dot_file, error))
    return false;
  if (settings->graph) {
    picture_add_records(system, overlaps, output_buffer());
    return true;
  }
  Contents contents = settings->contents;
  contents.format = (Format)settings->format;
  contents.verdict = settings->groups.count > 0;
  contents.dates |= !contents.verdict && !settings->dot_file;
  return answers_write(system, overlaps, contents, error);
}

static bool run(Settings *settings, Verdicts *verdicts, Error *error) {
  if (verdicts->gate && settings->groups.count == 0)
    return FAIL(error, "--exit-status needs --groups: without them there is no verdict");
  files_or_stdin(&settings->tasks);
  System system = {0};
  Overlaps overlaps = {0};
  bool succeeded = system_read(&system, &settings->tasks, &settings->groups, error) &&
                   system_solve(&system, error);
  if (succeeded) {
    overlaps = overlaps_of(&system);
    verdicts_add(verdicts, overlaps.count ? VERDICT_FALSE : VERDICT_TRUE);
    succeeded = answer(settings, &system, &overlaps, error);
  }
  free(overlaps.items);
  system_free(&system);
  return succeeded;
}

int main(int argc, char **argv) {
  Settings settings = {0};
  Verdicts verdicts = {0};
  const Option options[] = {
      {"task", 't', "TASK", "read a task from this file", .texts = &settings.tasks},
      {"groups", 'g', "GROUPS", "check the exclusion groups in this file",
       .texts = &settings.groups},
      {"show-dates", 0, NULL, "list every transition's dates", .flag = &settings.contents.dates},
      {"witness", 0, NULL, "show the runs to each overlap in the text too",
       .flag = &settings.contents.witnesses},
      {"dot-output", 0, "FILE", "also write a picture, as DOT", .text = &settings.dot_file},
      {"graph", 0, NULL, "write the picture as records for roy-dot, and nothing else",
       .flag = &settings.graph},
      option_format(&settings.format),
      option_exit_status(&verdicts.gate),
      {0}};
  const Command command = {"roy-mcti", "[OPTION]... -t TASK... [-g GROUPS]",
                           "Prove that transitions of tasks never coincide, or show when they can.",
                           options, &settings.tasks};
  Error error = {0};
  int status;
  if (command_start(&command, argc, argv, &status))
    status = command_finish(run(&settings, &verdicts, &error), &verdicts, &error);
  command_free(&command);
  return status;
}

#include "reading.h"
#include "report.h"

#include "core/command.h"
#include "core/records.h"

static bool run(Settings *settings, Verdicts *verdicts, Error *error) {
  Study study = {.settings = settings};
  const bool succeeded = settings_resolve(settings, error) && read_results(&study, error) &&
                         report_study(&study, verdicts, error);
  study_free(&study);
  settings_free(settings);
  return succeeded;
}

int main(int argc, char **argv) {
  Settings settings = {.format = FORMAT_AUTO};
  Verdicts verdicts = {0};
  const Option options[] = {
      option_confidence(&settings.confidence),
      {"pred", 0, "NAME=JQ", "add a pred, computed from each result", .texts = &settings.preds},
      {"only", 0, "NAME", "leave out the results' other preds", .texts = &settings.only},
      {"by", 0, "JQ", "split the results by this value", .texts = &settings.by},
      {"errors", 0, "HOW", "runs without an outcome: widen the interval, drop, true or false",
       .choice = &settings.errors, .choices = ERROR_POLICIES},
      {"mean", 0, "JQ", "give the mean and quantiles of a number", .texts = &settings.means},
      {"range", 0, "LO,HI", "that number's range, for a guaranteed interval",
       .texts = &settings.ranges},
      {"width", 0, "W", "stop once every interval is no wider than W", .number = &settings.width,
       .least = MIN_WIDTH, .most = 1},
      {"test", 0, "CLAIM", "stop once a claim such as 'crash < 0.01' is decided",
       .texts = &settings.tests},
      {"max-runs", 0, "N", "give up after N results of an experiment", .count = &settings.max_runs,
       .least = 1, .most = 1e18, .endless = true},
      {"why", 0, NULL, "find the inputs and regions that decide each pred", .flag = &settings.why},
      {"compare", 0, NULL, "compare two files, versions or groups", .flag = &settings.compare},
      option_format(&settings.format),
      option_exit_status(&verdicts.gate),
      option_jobs(&settings.jobs),
      {0},
  };
  const Command command = {
      .name = "roy-stats",
      .usage = "[OPTION...] [FILE...]\n[OPTION...] --compare BEFORE AFTER [FILE...]",
      .summary = "Estimate how often each pred holds in a campaign's results, and say why.",
      .options = options,
      .operands = &settings.operands,
  };
  Error error = {0};
  int status;
  if (command_start(&command, argc, argv, &status))
    status = command_finish(run(&settings, &verdicts, &error), &verdicts, &error);
  command_free(&command);
  return status;
}

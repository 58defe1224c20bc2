// roy-ast: find the likeliest failure of a simulator, and how rare failure is.
#include "job.h"

#include "core/records.h"
#include "proc/interrupt.h"

// Which options were given, so that one that would have no effect can be refused.
typedef struct {
  bool search, mcts;
} Given;

static bool check_usage(Settings *settings, Given given, Error *error) {
  const int modes = (settings->samples > 0) + settings->replay + settings->estimate;
  if (!settings->library && !settings->words.count)
    return FAIL(error, "name a simulator, as --lib FILE or -- COMMAND");
  if (settings->files.count && !settings->replay)
    return FAIL(error, "unexpected \"%s\"; the simulator's command goes after \"--\"",
                settings->files.items[0]);
  if (modes > 1)
    return FAIL(error, "give only one of --sample, --replay and --estimate");
  if (modes && (given.search || given.mcts))
    return FAIL(error, "options of the search do not go with --sample, --replay or --estimate");
  if (given.mcts && settings->method != METHOD_MCTS && settings->method != METHOD_MCTS_ONLINE)
    return FAIL(error, "--depth, --exploration, --k, --alpha and --miss-penalty need --method "
                       "mcts or mcts-online");
  files_or_stdin(&settings->files);
  return true;
}

int main(int argc, char **argv) {
  Settings settings = {
      .timeout = 60,
      .top = 10,
      .graph_nodes = 60,
      .mcts = {
          .depth = COUNT_ENDLESS, .exploration = 10, .k = 1.5, .alpha = 0.4, .miss_penalty = 20}};
  Verdicts verdicts = {0};
  Given given = {0};
  const Option options[] = {
      {"lib", 0, "FILE", "load the simulator from a shared object", .text = &settings.library},
      {"against", 0, "COMMAND", "count only failures that this second simulator avoids",
       .text = &settings.against},
      {"max-steps", 0, "H", "end every run after this many steps", .count = &settings.max_steps,
       .least = 1, .most = MAX_EPISODE_STEPS},
      {"budget", 0, "STEPS", "simulator steps in all (default 1e6)", .count = &settings.budget,
       .least = 1, .most = 1e18},
      {"time-limit", 0, "SECONDS", "stop after this long", .seconds = &settings.time_limit},
      {"timeout", 0, "SECONDS", "a longer run has hung (default 60)", .seconds = &settings.timeout},
      {"sample", 0, "N", "write plain samples", .count = &settings.samples, .least = 1,
       .most = 1e18, .endless = true},
      {"replay", 0, NULL, "read paths and write their trace rows", .flag = &settings.replay},
      {"estimate", 0, NULL, "estimate the probability of the event", .flag = &settings.estimate},
      option_confidence(&settings.confidence),
      {"method", 0, "METHOD", "how to search (default hybrid)", .choice = &settings.method,
       .choices = METHOD_NAMES, .given = &given.search},
      {"top", 0, "K", "paths to write (default 10)", .count = &settings.top, .least = 1,
       .most = MAX_TOP, .given = &given.search},
      {"iterations", 0, "N", "runs to try; for mcts-online, at each step",
       .count = &settings.iterations, .least = 1, .most = 1e18, .given = &given.search},
      {"graph", 0, NULL, "write the top of the search tree, for roy-dot", .flag = &settings.graph,
       .given = &given.search},
      {"graph-nodes", 0, "N", "the size of that graph (default 60)", .count = &settings.graph_nodes,
       .least = 1, .most = 10000, .given = &given.search},
      {"depth", 0, "D", "MCTS: levels of the tree (default: no limit)",
       .count = &settings.mcts.depth, .least = 1, .most = 1e18, .given = &given.mcts},
      {"exploration", 0, "C", "MCTS: the exploration constant (default 10)",
       .number = &settings.mcts.exploration, .most = 1e9, .given = &given.mcts},
      {"k", 0, "K", "MCTS: n visits allow K n^A children (default 1.5)", .number = &settings.mcts.k,
       .most = 1e9, .exclusive = true, .given = &given.mcts},
      {"alpha", 0, "A", "MCTS: the exponent of that widening (default 0.4)",
       .number = &settings.mcts.alpha, .most = 1, .given = &given.mcts},
      {"miss-penalty", 0, "P", "MCTS: a miss costs P (1 + dist) more (default 20)",
       .number = &settings.mcts.miss_penalty, .most = 1e8, .given = &given.mcts},
      {"batch", 0, "N", "runs to search at a time (default: grows from 4)",
       .count = &settings.batch, .least = 1, .most = MAX_BATCH},
      option_seed(&settings.seed, NULL),
      option_jobs(&settings.jobs),
      option_format(&settings.format),
      option_exit_status(&verdicts.gate),
      {0}};
  const Command command = {
      .name = "roy-ast",
      .usage = "[OPTION]... (--lib FILE [-- ARG...] | -- COMMAND...)\n"
               "--replay [OPTION]... [FILE...] (--lib FILE [-- ARG...] | -- COMMAND...)",
      .summary = "Find the likeliest way for a simulator to fail, and how rare failure is.",
      .options = options,
      .operands = &settings.files,
      .program = &settings.words};
  Error error = {0};
  int status;
  if (command_start(&command, argc, argv, &status))
    status = command_finish(check_usage(&settings, given, &error) &&
                                job_run(&settings, &verdicts, &error),
                            &verdicts, &error);
  command_free(&command);
  interrupt_resend();
  return status;
}

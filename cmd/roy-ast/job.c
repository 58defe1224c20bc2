#include "job.h"

#include "core/output.h"
#include "core/progress.h"
#include "core/text.h"
#include "graph.h"
#include "proc/interrupt.h"
#include "replay.h"
#include "report.h"
#include "search/rounds.h"
#include "search/search.h"

#include <inttypes.h>
#include <stdio.h>

enum { DEFAULT_BUDGET = 1000000 };

const char *const METHOD_NAMES[] = {"hybrid", "mcts", "mcts-online", "random", NULL};

typedef struct {
  const Settings *settings;
  Verdicts *verdicts;
  SimulatorLimits limits;
  Runner runner;
  Texts library_words;
} Job;

// Another limit, when given, takes the default budget's place.
static uint64_t choose_budget(const Settings *settings) {
  if (settings->budget)
    return settings->budget;
  const bool limited = settings->samples || settings->replay || settings->iterations ||
                       (settings->time_limit > 0 && !settings->estimate);
  return limited ? COUNT_ENDLESS : DEFAULT_BUDGET;
}

static Simulator *open_library(Job *job, Error *error) {
  PUSH(job->library_words, job->settings->library);
  for (size_t i = 0; i < job->settings->words.count; i++)
    PUSH(job->library_words, job->settings->words.items[i]);
  PUSH(job->library_words, NULL);
  return library_open(job->library_words.items, job->limits, error);
}

static bool open_simulators(Job *job, Error *error) {
  const Settings *const settings = job->settings;
  Simulator **const simulators = job->runner.simulators;
  simulators[FIRST] = settings->library ? open_library(job, error)
                                        : protocol_open(settings->words.items, job->limits, error);
  if (!simulators[FIRST] || !settings->against)
    return simulators[FIRST] != NULL;
  const char *const shell_words[] = {"/bin/sh", "-c", settings->against, NULL};
  simulators[SECOND] = protocol_open(shell_words, job->limits, error);
  return simulators[SECOND] != NULL;
}

// Before writing, so that no simulator is left running behind a slow reader.
static void close_simulators(Job *job) {
  for (Side side = FIRST; side < SIDES; side++) {
    Simulator *const simulator = job->runner.simulators[side];
    if (simulator)
      simulator->close(simulator);
    job->runner.simulators[side] = NULL;
  }
}

static void run_method(Job *job, Tree *tree) {
  const Settings *const settings = job->settings;
  const uint64_t iterations = settings->iterations ? settings->iterations : COUNT_ENDLESS;
  switch ((Method)settings->method) {
  case METHOD_HYBRID:
    search_hybrid(&job->runner, iterations);
    break;
  case METHOD_MCTS:
    search_mcts(&job->runner, &settings->mcts, iterations, tree);
    break;
  case METHOD_MCTS_ONLINE:
    search_mcts_online(&job->runner, &settings->mcts, settings->iterations, job->limits.deadline,
                       tree);
    break;
  case METHOD_RANDOM:
    search_random(&job->runner, iterations);
    break;
  }
}

static bool report_search(const Job *job, const Tree *tree, Error *error) {
  const Settings *const settings = job->settings;
  const Runner *const runner = &job->runner;
  const Ranking *const paths = &runner->best.paths;
  if (runner->stop == STOP_UNREPEATABLE || (!paths->count && runner->stop == STOP_FAULT))
    return true;
  if (!paths->count && runner->stop == STOP_EARLY)
    return FAIL(error, "stopped before any run had ended");
  if (!paths->count)
    return FAIL(error, "no run ended within %" PRIu64 " steps; raise --budget, or give --max-steps",
                runner->budget);
  verdicts_add(job->verdicts, paths->items[0]->event ? VERDICT_FALSE : VERDICT_TRUE);
  if (!settings->graph)
    return report_paths(runner, METHOD_NAMES[settings->method], settings->format, error);
  if (tree->count)
    return graph_tree(tree, settings->graph_nodes, settings->format, error);
  return graph_paths(paths, settings->graph_nodes, settings->format, error);
}

static bool search(Job *job, Error *error) {
  Tree tree = {0};
  job->runner.best.size = job->settings->top;
  run_method(job, &tree);
  runner_finish(&job->runner);
  close_simulators(job);
  const bool reported = report_search(job, &tree, error);
  tree_free(&tree);
  return reported;
}

static bool sample(Job *job, Error *error) {
  Runner *const runner = &job->runner;
  Records records = sample_records(job->settings->format);
  Episodes batch = {0};
  uint64_t left = job->settings->samples;
  uint64_t number = 0;
  bool written = true;
  while (written && left && !runner->stop) {
    rounds_next_batch(runner, &left, &batch);
    runner_run(runner, batch.items, batch.count);
    for (size_t i = 0; written && i < batch.count && batch.items[i].done; i++) {
      verdicts_add(job->verdicts, batch.items[i].event ? VERDICT_FALSE : VERDICT_TRUE);
      written = runner->stop == STOP_UNREPEATABLE ||
                report_sample(&records, &batch.items[i], ++number, runner->seed, error);
    }
    written = written && output_flush(error);
  }
  if (written && runner->stop == STOP_BUDGET)
    report("the budget ran out after %" PRIu64 " samples", number);
  episodes_free(&batch);
  records_free(&records);
  return written;
}

static bool estimate(Job *job, Error *error) {
  const Settings *const settings = job->settings;
  const Estimate found = estimate_event(&job->runner, settings->confidence);
  close_simulators(job);
  if (job->runner.stop >= STOP_FAULT)
    return true;
  verdicts_add(job->verdicts, found.resolved ? VERDICT_TRUE : VERDICT_UNDECIDED);
  const char *const name = settings->library ? settings->library : settings->words.items[0];
  return report_estimate(&job->runner, &found, settings->confidence, name, settings->format, error);
}

static bool answer(Job *job, Error *error) {
  const Settings *const settings = job->settings;
  if (settings->replay)
    return replay_files(&job->runner, &settings->files, settings->format, job->verdicts, error);
  if (settings->samples)
    return sample(job, error);
  return settings->estimate ? estimate(job, error) : search(job, error);
}

// An Error is too short for a long run's seeds, so a fault that has some is reported here.
static bool pass_on_fault(Job *job, Error *error) {
  const Runner *const runner = &job->runner;
  if (runner->stop < STOP_FAULT)
    return true;
  *error = runner->error;
  if (!runner->culprit.count)
    return false;
  Buffer line = {0};
  Buffer seeds = {0};
  text_add(&line, span_of(error->message));
  seeds_put(&seeds, &runner->culprit);
  progress_clear();
  fprintf(stderr, "roy-ast: %s; the request was {%s}\n", buffer_string(&line),
          buffer_string(&seeds));
  buffer_free(&line);
  buffer_free(&seeds);
  job->verdicts->any_fault = true;
  return true;
}

bool job_run(const Settings *settings, Verdicts *verdicts, Error *error) {
  const double deadline =
      settings->time_limit > 0 ? clock_seconds() + settings->time_limit : INFINITY;
  Job job = {.settings = settings,
             .verdicts = verdicts,
             .limits = {settings->replay ? 1 : settings->jobs, settings->timeout, deadline},
             .runner = {.seed = settings->seed,
                        .budget = choose_budget(settings),
                        .deadline = deadline,
                        .max_steps = settings->max_steps,
                        .batch = settings->batch,
                        .replaying = settings->replay}};
  runner_start(&job.runner);
  const bool answered = interrupt_catch(error) && open_simulators(&job, error) &&
                        answer(&job, error) && output_flush(error) && pass_on_fault(&job, error);
  close_simulators(&job);
  runner_free(&job.runner);
  free(job.library_words.items);
  return answered;
}

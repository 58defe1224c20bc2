#include "roy-sim/sim.h"

#include <math.h>

// Even with --until a run must end, since time may never get there.
enum { STEPS_WITH_UNTIL = 10000000 };

static bool check_usage(const SimSettings *settings, const Sweep *sweep, const char *path,
                        Error *error) {
  const bool answers = settings->job || settings->serve;
  if (settings->operands.count > 1)
    return FAIL(error, "expected one model, but \"%s\" follows it", settings->operands.items[1]);
  if (settings->job && settings->serve)
    return FAIL(error, "--job and --serve cannot be combined");
  if (answers && strcmp(path, "-") == 0)
    return FAIL(error, "name a model's file: standard input is for the requests");
  if (answers && (sweep->count > 1 || settings->runs != 1))
    return FAIL(error, "--job and --serve make one run for each request: no -n, and no ranges");
  if (settings->serve && !settings->event)
    return FAIL(error, "--serve needs --event");
  if (settings->no_trace && !settings->job)
    return FAIL(error, "--no-trace needs --job");
  return !settings->distance || settings->serve || FAIL(error, "--dist needs --serve");
}

bool sim_run(SimSettings *settings, Error *error) {
  const char *const path = settings->operands.count ? settings->operands.items[0] : "-";
  if (!settings->steps_given && (settings->serve || !isinf(settings->until)))
    settings->steps = STEPS_WITH_UNTIL;
  Sweep sweep = {0};
  ModelSource source = {0};
  const bool ok = sweep_parse(&sweep, &settings->constants, error) &&
                  check_usage(settings, &sweep, path, error) &&
                  model_source_open(&source, path, settings->type, error) &&
                  (settings->job     ? jobs_answer(settings, &source, &sweep, error)
                   : settings->serve ? episodes_serve(settings, &source, &sweep, error)
                                     : traces_write(settings, &source, &sweep, error));
  model_source_close(&source);
  sweep_free(&sweep);
  return ok;
}

// Experiment files, for roy-sample and for roy-exec's -f. The list owns everything in it.
#ifndef ROY_CAMPAIGN_EXPERIMENT_H
#define ROY_CAMPAIGN_EXPERIMENT_H

#include "core/document.h"
#include "core/memory.h"

typedef struct {
  Document document;
  Span name, version;
  const Json *input; // an object, which roy-sample alone reads further

  // A job's "run", as JSON: cmd, cd (absolute) and env, then those of timeout, exit_code,
  // fail_codes, persistent and trace that the experiment sets.
  Buffer run;
} Experiment;

typedef ARRAY(Experiment) Experiments;

bool experiments_add_file(Experiments *experiments, const char *path, Error *error);
bool experiments_add_text(Experiments *experiments, const char *json, Error *error);

// Every *.experiment.json, in order of name.
bool experiments_add_folder(Experiments *experiments, const char *folder, Error *error);

// Fails, with a suggestion, when there is none of that name.
const Experiment *experiments_find(const Experiments *experiments, Span name, Error *error);

void experiments_free(Experiments *experiments);

#endif

// roy-sample's work: from the options to a stream of jobs.
#ifndef ROY_SAMPLE_SAMPLE_H
#define ROY_SAMPLE_SAMPLE_H

#include "core/options.h"
#include "roy-sample/job.h"

typedef struct {
  Texts operands, files, texts, folders;
  Texts names, assignments;
  const char *shard, *version;
  bool has_seed;
  Campaign campaign;
} SampleSettings;

bool sample_run(SampleSettings *settings, Error *error);

// For shell completion; the context is the settings.
void sample_print_names(void *context);

#endif

// One attempt at a job, as the pool's hooks: its folder, its run, its status, and whether to retry.
#ifndef ROY_EXEC_ATTEMPT_H
#define ROY_EXEC_ATTEMPT_H

#include "roy-exec/journal.h"

typedef struct Scratch Scratch;

// Starts as {0}; owns all but the settings and the journal.
typedef struct {
  const Settings *settings;
  Journal *journal; // NULL without --resume
  char *workdir;    // absolute; NULL without --workdir
  Scratch *scratch; // one for each slot
} Attempts;

// Fills in the settings for a pool whose tasks are jobs.
bool attempts_open(Attempts *attempts, const Settings *settings, Journal *journal,
                   PoolSettings *pool, Error *error);

void attempts_free(Attempts *attempts);

#endif

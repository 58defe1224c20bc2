// The index of the results that --resume finds: where each lies, and what campaign they are of.
#ifndef ROY_EXEC_STORED_H
#define ROY_EXEC_STORED_H

#include "core/names.h"
#include "roy-exec/job.h"
#include "roy-exec/logfile.h"

#define STORED_OTHER_COMMAND "it is from another command (cmd, cd or the use of exit codes differs)"

typedef enum { TRAIT_CAMPAIGN, TRAIT_SPEC, TRAIT_VERSION, TRAIT_COMMAND, TRAITS } Trait;

// What a result must share with a job to stand for it, each as text.
typedef struct {
  Span of[TRAITS];
} Traits;

struct Stored {
  uint64_t id;
  Extent extent;
  uint32_t experiment, attempts;
  bool errored;
  bool is_ahead; // it lies in the side file
  bool is_due;   // and the main file has yet to get it
};

typedef struct {
  char *traits[TRAITS];
  bool commands_differ; // so each result's own is checked instead
  bool is_met;          // a job has matched it
} StoredExperiment;

// Starts as {0} and owns everything in it.
typedef struct {
  Names names;
  ARRAY(StoredExperiment) experiments;
  size_t unmet;
  ARRAY(Stored) results;
} StoredIndex;

Traits traits_of(const Json *line, const RecordParts *parts);

// Reads the file through, and notes in it where its sound part ends. Changes nothing on disk.
bool stored_scan(StoredIndex *index, Logfile *file, bool is_ahead, Error *error);

// Call once, after scanning.
void stored_sort(StoredIndex *index);

// Fails, saying what differs, unless the job is of the stored campaign. Gives its experiment.
bool stored_match(StoredIndex *index, Span name, const Traits *job, uint32_t *experiment,
                  Error *error);

// The job's result with the most attempts, or NULL.
Stored *stored_find(const StoredIndex *index, uint32_t experiment, uint64_t id);

// The main file's result for the same job, or NULL.
const Stored *stored_in_main(const StoredIndex *index, const Stored *best);

void stored_free(StoredIndex *index);

#endif

// --resume FILE. The file has each job at most once, in job order, whenever the run is killed.
//
// Results that cannot go there yet are kept safe in a side file, FILE.ahead: those that finished
// ahead of a slow job, those of retried jobs, which replace their errors when the run ends, and
// those that come before every stored experiment has been checked against a job.
#ifndef ROY_EXEC_JOURNAL_H
#define ROY_EXEC_JOURNAL_H

#include "roy-exec/job.h"

typedef struct Journal Journal;

Journal *journal_open(const Settings *settings, Error *error);

// Checks that the file is of the job's campaign, and gives the number of its experiment.
bool journal_check(Journal *journal, const Json *line, const RecordParts *parts,
                   const Choice *choice, uint32_t *experiment, Error *error);

// Finds the job's stored result, which may be NULL.
bool journal_find(Journal *journal, uint32_t experiment, uint64_t id, Stored **stored,
                  Error *error);

// Whether the stored result stands, or else the job is due another attempt.
bool journal_can_reuse(const Journal *journal, const Stored *stored);

// Links a begun task to its stored result, and makes that its answer if it stands.
bool journal_recall(Journal *journal, Task *task, Stored *stored, Error *error);

// From any slot, as soon as the task has its result.
bool journal_add_early(Journal *journal, const Task *task, double started_at, Error *error);

// Every task, in job order. New results are safe from a kill once flushed.
bool journal_add(Journal *journal, const Task *task, Error *error);
bool journal_flush(Journal *journal, Error *error);

// Brings the file up to date, unless it was refused, and says what was reused. `is_complete`: every
// job has its result.
bool journal_finish(Journal *journal, bool is_complete, Error *error);

// Takes NULL.
void journal_free(Journal *journal);

#endif

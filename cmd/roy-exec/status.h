// Writes a result's "status" after the head of a task's answer, in place of any earlier one.
#ifndef ROY_EXEC_STATUS_H
#define ROY_EXEC_STATUS_H

#include "roy-exec/job.h"

// Fails when the reply is not an object with boolean preds.
bool status_from_reply(Task *task, const Json *reply, Keep keep, Error *error);

// For --exit-code, from the task's outcome.
void status_from_exit_code(Task *task, Keep keep);

// From the task's outcome, which is a fault.
void status_from_fault(Task *task);

void status_unknown_experiment(Task *task, Span name, const char *message);

// For a job whose result nobody needs.
void status_skipped(Task *task);

// Whether the job's folder stays, now that its status is known.
bool status_keeps_folder(const Job *job, Keep keep);

// Adds the fields that follow the status, and ends the line. The job lets go of its folder.
void status_end_line(Task *task);

#endif

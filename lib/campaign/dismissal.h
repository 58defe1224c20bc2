// Lets a pipe's reader tell its writer that it needs no more of one campaign. Closing the pipe
// would say the same of every campaign that is still to come, and a field in the results would
// outlive the run in files. So the reader holds an advisory lock on the pipe, on one byte whose
// offset names the campaign. A writer that never asks is not affected.
#ifndef ROY_CAMPAIGN_DISMISSAL_H
#define ROY_CAMPAIGN_DISMISSAL_H

#include "campaign/result.h"

// From the experiment, version, spec and campaign.
uint64_t dismissal_key(const RecordParts *parts);

// Lasts until the descriptor is closed. Does nothing unless it is a pipe.
void dismissal_post(int descriptor, uint64_t key);

// Keeps the last answer for a moment, which spares quick work a system call. One for each thread;
// starts as {0}.
typedef struct {
  uint64_t key;
  double asked_at;
  bool is_posted;
} DismissalWatch;

// Asks the reader of standard output.
bool dismissal_is_posted(DismissalWatch *watch, uint64_t key);

#endif

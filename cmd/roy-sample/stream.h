// Writes a campaign's jobs to standard output, in order, making them on all processors.
#ifndef ROY_SAMPLE_STREAM_H
#define ROY_SAMPLE_STREAM_H

#include "roy-sample/job.h"

// Experiments follow one another, or take turns when the campaign is endless.
bool stream_jobs(const JobForm *forms, size_t form_count, const Campaign *campaign, Error *error);

#endif

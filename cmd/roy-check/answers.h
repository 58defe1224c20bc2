// Answer and space records, and their text and CSV views.
#ifndef ROY_CHECK_ANSWERS_H
#define ROY_CHECK_ANSWERS_H

#include "core/records.h"
#include "roy-check/route.h"

// Release `records` with records_free.
typedef struct {
  Records records;
  const char *path; // the model's
} Answers;

void answers_init(Answers *answers, Format format, const char *path, bool has_queries);

bool answers_write(Answers *answers, const Model *model, const Query *query, const Route *route,
                   Verdicts *verdicts, Error *error);

// The text view.
void answers_describe(void *context, const Json *record, Buffer *out);

#endif

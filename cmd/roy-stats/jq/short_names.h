// Expressions may write .sample, .preds and .aux for those parts of a result.
#ifndef ROY_STATS_JQ_SHORT_NAMES_H
#define ROY_STATS_JQ_SHORT_NAMES_H

#include "campaign/result.h"

enum { SHORT_NAME_COUNT = 3 };
static const char *const SHORT_NAMES[SHORT_NAME_COUNT] = {"sample", "preds", "aux"};

// `parts` is NULL below the top of a result.
static inline const Json *member_of(const Json *object, const RecordParts *parts, Span key) {
  const Json *const member = json_find(object, key);
  if (member || !parts)
    return member;
  const Json *const shortened[SHORT_NAME_COUNT] = {parts->sample, parts->preds, parts->aux};
  for (size_t i = 0; i < SHORT_NAME_COUNT; i++)
    if (span_is(key, SHORT_NAMES[i]))
      return shortened[i];
  return NULL;
}

#endif

// roy-mcti's records, and their text and CSV views.
#ifndef ROY_MCTI_ANSWERS_H
#define ROY_MCTI_ANSWERS_H

#include "core/records.h"
#include "roy-mcti/overlaps.h"

typedef struct {
  Format format;
  bool dates;     // list each transition's
  bool witnesses; // in the text view too
  bool verdict;   // groups were checked
} Contents;

bool answers_write(const System *system, const Overlaps *overlaps, Contents contents, Error *error);

#endif

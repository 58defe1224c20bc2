// Walks the traces through the areas.
#ifndef ROY_COVER_COVER_H
#define ROY_COVER_COVER_H

#include "roy-cover/report.h"

bool cover_run(const CoverSettings *settings, Verdicts *verdicts, Error *error);

// For shell completion; takes the settings.
void cover_print_areas(void *context);

#endif

// What the command line asks for.
#ifndef ROY_COVER_SETTINGS_H
#define ROY_COVER_SETTINGS_H

#include "trace/settings.h"

typedef struct {
  TraceSettings trace;
  Texts files, areas;
  const char *where;
  bool each, voxels;
  bool judges; // --at-least
  double least;
  int format;
} CoverSettings;

#endif

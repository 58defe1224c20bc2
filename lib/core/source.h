// The bytes of a file or standard input, unpacked if they are gzip. Only core/lines.c calls it.
#ifndef ROY_CORE_SOURCE_H
#define ROY_CORE_SOURCE_H

#include "core/lines.h"

#include <zlib.h>

typedef struct {
  const char *name;
  int descriptor;
  bool may_block;
  enum { SOURCE_UNKNOWN, SOURCE_PLAIN, SOURCE_GZIP } encoding;
  Buffer packed;
  z_stream zlib;
  bool inside_member, output_was_full;
} Source;

bool source_open(Source *source, const char *path, Error *error);
void source_close(Source *source);

// Appends what one read brings, which may be nothing.
ReadStatus source_read(Source *source, Buffer *text, bool wait, Error *error);

#endif

// A file of lines that only grows. Nothing in it changes until the first append or logfile_mend.
#ifndef ROY_EXEC_LOGFILE_H
#define ROY_EXEC_LOGFILE_H

#include "core/buffer.h"
#include "core/error.h"

#include <sys/types.h>

// Where a line lies, with its line end.
typedef struct {
  uint64_t offset;
  uint32_t length;
} Extent;

// Owns its path and descriptor.
typedef struct {
  char *path;
  int descriptor;     // -1 while the file does not exist
  mode_t mode;        // its permissions, or those to create it with
  uint64_t size;      // of its sound part
  bool is_torn;       // something lies past that
  bool lacks_newline; // the sound part ends without one
} Logfile;

// Opens the file if it exists; the first append creates it.
bool logfile_open(Logfile *file, const char *path, Error *error);

// Creates the file if need be, and fails if another run holds it.
bool logfile_open_locked(Logfile *file, const char *path, bool *is_new, Error *error);

// Replaces the text.
bool logfile_read(const Logfile *file, Extent extent, Buffer *text, Error *error);

// Cuts off a torn line, or finishes one that lacks only its newline.
bool logfile_mend(Logfile *file, Error *error);

// Whole lines. If not all fit, those that did stay.
bool logfile_append(Logfile *file, Span lines, Error *error);

bool logfile_sync(const Logfile *file, Error *error);

typedef struct {
  Extent old, fresh;
} Replacement;

// Replaces the file, in one step, by a copy with some lines taken from `source`. Sorts the list.
bool logfile_replace(Logfile *file, const Logfile *source, Replacement *list, size_t count,
                     Error *error);

void logfile_remove(Logfile *file);
void logfile_close(Logfile *file);

#endif

// Reads job lines from the input files, without ever waiting, and adds them to the pool.
#ifndef ROY_EXEC_INTAKE_H
#define ROY_EXEC_INTAKE_H

#include "core/lines.h"
#include "roy-exec/journal.h"

typedef enum {
  INTAKE_MORE,    // call again without waiting
  INTAKE_FULL,    // the pool has enough
  INTAKE_WAITING, // for intake_descriptor
  INTAKE_ENDED,
  INTAKE_BAD_LINE, // the jobs before it still deserve their results
  INTAKE_FAILED    // stop at once
} IntakeStatus;

// Enough for this many interleaved experiments; more are only slower.
enum { INTAKE_FRAMES = 8 };

// Set the first four fields; it owns the rest.
typedef struct {
  const Texts *files;
  Recipes *recipes;
  Journal *journal; // may be NULL
  Pool *pool;

  size_t next_file;
  Lines *lines;
  JsonParser *parser;
  Frame frames[INTAKE_FRAMES];
  size_t newest_frame;
} Intake;

IntakeStatus intake_some(Intake *intake, Error *error);
int intake_descriptor(const Intake *intake);
void intake_free(Intake *intake);

#endif

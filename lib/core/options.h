// The option table, which drives parsing, --help and shell completion.
#ifndef ROY_CORE_OPTIONS_H
#define ROY_CORE_OPTIONS_H

#include "core/error.h"
#include "core/memory.h"

// The strings are borrowed from argv.
typedef ARRAY(const char *) Texts;

// The count written "inf".
#define COUNT_ENDLESS UINT64_MAX

typedef struct {
  const char *name;  // the long form
  char letter;       // the short form, or 0
  const char *value; // its name in --help; completion offers folders for DIR, files for most others
  const char *help;

  // Exactly one target, which holds the default beforehand.
  bool *flag;
  const char **text;
  Texts *texts;    // may be repeated
  uint64_t *count; // 1000, 1e6, 1_000
  uint64_t *bytes; // 512M, 2G
  double *number;
  double *seconds; // positive: 0.5, 90s, 5m, 2h
  int *choice;     // an index into `choices`

  const char *const *choices; // NULL-terminated
  double least, most;         // bounds of a count or number, unless both are 0
  bool exclusive;             // the bounds themselves are not allowed
  bool endless;               // a count may be "inf"
  bool *given;                // set when the option appears

  // Prints the values to offer, one a line. The other options have been parsed.
  void (*complete)(void *context);
} Option;

typedef struct {
  const char *name;
  const char *usage; // what follows the name; a line for each form
  const char *summary;
  const Option *options; // ends with {0}
  Texts *operands;
  Texts *program; // if set, takes the words after "--", and has a NULL after them
  void *context;  // for `complete`
} Command;

// Rows that mean the same in every command.
Option option_format(int *format); // a Format; the default is FORMAT_AUTO
Option option_exit_status(bool *gate);
Option option_jobs(uint64_t *jobs); // sets the default too
Option option_seed(uint64_t *seed,
                   bool *given);              // sets an unpredictable default; `given` may be NULL
Option option_confidence(double *confidence); // sets the default too

typedef enum { OPTIONS_BAD, OPTIONS_READ, OPTIONS_HELP, OPTIONS_VERSION } OptionsOutcome;

OptionsOutcome options_parse(const Command *command, int argc, char **argv, Error *error);

#endif

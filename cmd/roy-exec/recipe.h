// How to run a job: its "run" object, with the command line's settings applied.
#ifndef ROY_EXEC_RECIPE_H
#define ROY_EXEC_RECIPE_H

#include "core/json.h"
#include "proc/program.h"
#include "roy-exec/settings.h"

enum { EXIT_CODES = 256 };

typedef struct {
  bool given;
  bool has[EXIT_CODES];
} FailCodes;

// Starts as {0} and owns everything in it.
typedef struct {
  Program program; // its folder and its path are absolute
  bool exit_code;
  FailCodes fail_codes;
  char *trace;
  char command[17]; // a hash of what decides the results, which names no secret
} Recipe;

// From a list such as "1,10-12".
bool fail_codes_parse(FailCodes *codes, const char *list, Error *error);

// `run` may be NULL when the settings have a command. Call recipe_free either way.
bool recipe_read(Recipe *recipe, const Json *run, const Settings *settings, Error *error);

// Finds the program.
bool recipe_complete(Recipe *recipe, Error *error);

void recipe_free(Recipe *recipe);

#endif

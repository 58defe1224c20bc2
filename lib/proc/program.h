// A program to run: its words, folder and environment. No shell is ever involved.
#ifndef ROY_PROC_PROGRAM_H
#define ROY_PROC_PROGRAM_H

#include "core/error.h"
#include "core/memory.h"

typedef ARRAY(char *) Words;

// Starts as {0} and owns its strings. Add the words and variables, then call program_find.
typedef struct {
  Words words;
  Words variables; // NAME=VALUE, on top of this process's environment
  char *folder;    // NULL for the current one
  char *path;      // set by program_find
  double timeout;  // seconds for each run or request; 0 for none
  bool persistent; // answers a line with a line, for as long as its input is open
} Program;

void program_add_word(Program *program, Span word);
void program_add_variable(Program *program, Span name, Span value);
bool program_is_variable_name(Span name);

// Looks for the first word on the program's PATH, then in its folder. A word with a slash is
// relative to the folder. Fails when the folder or the program is missing or cannot be run.
bool program_find(Program *program, Error *error);

// Adds the words of a NULL-terminated list, then finds the program.
bool program_from_words(Program *program, const char *const *words, Error *error);

void program_free(Program *program);

#endif

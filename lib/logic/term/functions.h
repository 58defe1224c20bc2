// The built-in functions.
#ifndef ROY_LOGIC_TERM_FUNCTIONS_H
#define ROY_LOGIC_TERM_FUNCTIONS_H

#include "logic/term.h"

typedef enum { GIVES_OPERANDS_TYPE, GIVES_INTEGER, GIVES_REAL } Gives;

typedef struct {
  const char *name;
  size_t least, most; // arguments
  TermKind kind;
  Gives gives;
  double (*function)(double);
} Function;

// NULL when there is none of that name.
const Function *function_find(Span name);

#endif

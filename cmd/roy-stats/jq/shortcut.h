// The commonest programs, answered from the parsed line in a tenth of libjq's time: paths,
// arithmetic, comparisons, logic, conditionals, pipes and a few functions of numbers and arrays.
// Any other program, and any result on which jq's finer rules would matter, is left to libjq.
#ifndef ROY_STATS_JQ_SHORTCUT_H
#define ROY_STATS_JQ_SHORTCUT_H

#include "roy-stats/shapes.h"

typedef enum {
  STEP_NONE, // the program was not understood
  STEP_INPUT,
  STEP_CONSTANT,
  STEP_MEMBER,
  STEP_ELEMENT,
  STEP_PIPE,
  STEP_ALTERNATIVE,
  STEP_IF,
  STEP_OR,
  STEP_AND,
  STEP_NOT,
  STEP_EQUAL,
  STEP_UNEQUAL,
  STEP_AT_MOST,
  STEP_AT_LEAST,
  STEP_LESS,
  STEP_GREATER,
  STEP_PLUS,
  STEP_MINUS,
  STEP_TIMES,
  STEP_DIVIDED,
  STEP_NEGATIVE,
  STEP_FUNCTION,
  STEP_LENGTH,
  STEP_SUM,
  STEP_MIN,
  STEP_MAX
} StepKind;

typedef struct {
  StepKind kind;
  size_t operands[3];
  Json constant;              // its text is also a member's key
  double number;              // of a constant, or an element's index
  double (*function)(double); // of the input
} Step;

// A tree of steps. Step 0 is STEP_NONE, so a root of 0 means no shortcut. Borrows the program.
typedef struct {
  ARRAY(Step) steps;
  size_t root;
  Buffer text;
} Shortcut;

Shortcut shortcut_of(const char *program);
void shortcut_free(Shortcut *shortcut);

// False when the answer is libjq's to give.
bool shortcut_run(Shortcut *shortcut, const Parsed *result, Json *value);

#endif

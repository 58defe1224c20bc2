// A compiled PRISM model, with its modules written out. It owns all that it points to, but for the
// context.
#ifndef ROY_MODEL_PRISM_PROGRAM_H
#define ROY_MODEL_PRISM_PROGRAM_H

#include "model/prism/memo.h"
#include "model/prism/syntax.h"

enum { PRISM_MOST_COMMANDS = 1 << 20, PRISM_MOST_MODULES = 10000 };

// A variable, and where it lies in a packed state.
typedef struct {
  uint32_t slot, word, shift;
  int64_t low;
  uint64_t span; // high - low
  uint64_t mask; // before shifting
} PrismField;

typedef struct {
  PrismField field;
  Memo value;
  uint32_t line;
} PrismAssignment;

typedef struct {
  Memo weight;
  const PrismAssignment *assignments;
  size_t assignment_count;
} PrismBranch;

typedef struct {
  uint32_t group, module, line;
  uint32_t branch_count, first_branch; // among all of the program's
  uint32_t test_count;
  bool alone;        // it synchronises with no other
  bool always_moves; // plainly, no branch leads back to the state
  const Memo *tests; // the parts of the guard that the sieves leave
  const PrismBranch *branches;
  const double *weights; // if they are constant and valid
  double total;          // of those
  const Term *guard;
} PrismCommand;

// The commands that synchronise on one action, or a command that runs alone.
typedef struct {
  uint32_t label, player; // in the context, or ROY_NONE
  uint32_t module_count, first_command;
} PrismGroup;

// For each value of one variable, the commands whose guards it does not rule out, as bits.
typedef struct {
  uint32_t slot, first_word, word_count;
  int64_t low;
  uint64_t span;
  const uint64_t *rows;
} PrismSieve;

typedef struct {
  bool on_action;
  uint32_t label;
  Memo guard, value;
} PrismRewardItem;

typedef struct {
  uint32_t index; // in the context
  uint32_t line;
  const PrismRewardItem *items;
  size_t count;
} PrismRewards;

typedef struct {
  Arena arena;
  Memos memos;
  const Context *context;
  const char *file;
  PrismType type;
  ARRAY(PrismField) fields;
  size_t width;                 // words in a packed state
  ARRAY(PrismCommand) commands; // by group, then by module
  ARRAY(PrismGroup) groups;
  size_t branch_count;
  ARRAY(PrismSieve) sieves;
  ARRAY(PrismRewards) rewards;
  ARRAY(uint64_t) initial; // packed states

  // What queries can name: constants and formulas, then labels.
  Names names[2];
  ARRAY(const Term *) meanings[2];
} PrismProgram;

// Declares the model's names in the context. The program starts as {0} and holds the syntax's
// arena; free it whether or not this succeeds.
bool prism_compile(PrismProgram *program, PrismSyntax *syntax, Context *context, Error *error);
void prism_program_free(PrismProgram *program);

void prism_export(PrismProgram *program, Span name, bool label, const Term *meaning);

// Splits the commands' guards into sieves and tests.
void prism_build_sieves(PrismProgram *program);

// Lists the states that meet a condition, as the initial ones.
bool prism_enumerate_initial(PrismProgram *program, const Term *condition, Error *error);

static inline void prism_pack(const PrismProgram *program, const int64_t *values, uint64_t *words) {
  memset(words, 0, program->width * sizeof *words);
  for (size_t i = 0; i < program->fields.count; i++) {
    const PrismField *const field = &program->fields.items[i];
    words[field->word] |= ((uint64_t)(values[field->slot] - field->low) & field->mask)
                          << field->shift;
  }
}

static inline void prism_unpack(const PrismProgram *program, const uint64_t *restrict words,
                                int64_t *restrict values) {
  const PrismField *const end = program->fields.items + program->fields.count;
  for (const PrismField *field = program->fields.items; field < end; field++)
    values[field->slot] = (int64_t)(words[field->word] >> field->shift & field->mask) + field->low;
}

#endif

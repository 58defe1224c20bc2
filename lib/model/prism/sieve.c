// Most guards are conjunctions of conditions on one variable each. Those are tabulated for all
// commands at once, so that a few ANDs find the handful that may be enabled.
#include "model/prism/program.h"

enum { MOST_VALUES = 1 << 12, MOST_WORDS_IN_ALL = 1 << 22 };

typedef struct {
  size_t first_command, last_command, uses;
  bool leads; // it is the first that some guard asks about
  PrismSieve sieve;
  uint64_t *rows; // NULL without a sieve
} Use;

static size_t conjunct_count(const Term *guard) {
  return guard->kind == TERM_AND ? guard->count : 1;
}

static const Term *conjunct(const Term *guard, size_t index) {
  return guard->kind == TERM_AND ? &guard->operands[index] : guard;
}

static Use *use_of(Use *uses, const Term *term) {
  uint32_t slot = 0;
  return memo_slots(term, &slot, 1) == 1 ? &uses[slot] : NULL;
}

static void count_uses(const PrismProgram *program, Use *uses) {
  for (size_t number = 0; number < program->commands.count; number++) {
    const Term *const guard = program->commands.items[number].guard;
    bool first = true;
    for (size_t i = 0; i < conjunct_count(guard); i++) {
      Use *const use = use_of(uses, conjunct(guard, i));
      if (!use)
        continue;
      use->first_command = use->uses++ ? use->first_command : number;
      use->last_command = number;
      use->leads |= first;
      first = false;
    }
  }
}

// A variable that one command alone asks about, and not first, is cheaper to test when it matters.
static void open_sieves(PrismProgram *program, Use *uses) {
  size_t room = MOST_WORDS_IN_ALL;
  for (size_t i = 0; i < program->fields.count; i++) {
    const PrismField *const field = &program->fields.items[i];
    Use *const use = &uses[field->slot];
    const size_t first_word = use->first_command / 64;
    const size_t word_count = use->last_command / 64 - first_word + 1;
    const size_t words = (field->span + 1) * word_count;
    if ((use->uses < 2 && !use->leads) || field->span >= MOST_VALUES || words > room)
      continue;
    room -= words;
    use->rows = memset(arena_allocate(&program->arena, words * sizeof(uint64_t)), 0xff,
                       words * sizeof(uint64_t));
    use->sieve = (PrismSieve){field->slot, (uint32_t)first_word, (uint32_t)word_count,
                              field->low,  field->span,          use->rows};
    PUSH(program->sieves, use->sieve);
  }
}

// False if some value gives a fault, which only evaluating the condition can report.
static bool sift(const Use *use, const Term *condition, size_t command, int64_t *values) {
  const PrismSieve *const sieve = &use->sieve;
  bool faultless = true;
  for (uint64_t offset = 0; offset <= sieve->span; offset++) {
    Valuation valuation = {.integers = values};
    values[sieve->slot] = sieve->low + (int64_t)offset;
    if (!term_holds(condition, &valuation) && !valuation.faulty)
      use->rows[offset * sieve->word_count + command / 64 - sieve->first_word] &=
          ~(UINT64_C(1) << command % 64);
    faultless &= !valuation.faulty;
  }
  return faultless;
}

static void split_guard(PrismProgram *program, Use *uses, size_t number, int64_t *values) {
  PrismCommand *const command = &program->commands.items[number];
  const size_t count = conjunct_count(command->guard);
  Memo *const tests = arena_allocate(&program->arena, count * sizeof *tests);
  command->tests = tests;
  for (size_t i = 0; i < count && command->guard->kind != TERM_CONSTANT; i++) {
    const Term *const condition = conjunct(command->guard, i);
    const Use *const use = use_of(uses, condition);
    if (!use || !use->rows || !sift(use, condition, number, values))
      tests[command->test_count++] =
          memo_make(&program->memos, &program->arena, program->context, condition);
  }
}

void prism_build_sieves(PrismProgram *program) {
  const size_t slots = program->context->variables.count;
  Use *const uses = allocate(slots, sizeof *uses);
  int64_t *const values = allocate(slots, sizeof *values);
  RESERVE(program->sieves, 1);
  count_uses(program, uses);
  open_sieves(program, uses);
  for (size_t number = 0; number < program->commands.count; number++)
    split_guard(program, uses, number, values);
  free(uses);
  free(values);
}

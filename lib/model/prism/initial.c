// Lists the states of init ... endinit. Variables get their values one after another, and a branch
// of the search ends as soon as the condition is sure to fail.
#include "model/prism/program.h"

#include "core/command.h"

enum { MOST_INITIAL_WORDS = 1 << 25, MOST_EFFORT = 1 << 29 };

typedef struct {
  PrismProgram *program;
  const Term *condition;
  int64_t *values;
  bool *assigned; // by slot
  bool ready;     // for note_unassigned
  Valuation valuation;
  uint64_t effort;
} Enumeration;

static void note_unassigned(void *context, bool real, size_t slot) {
  (void)real;
  Enumeration *const enumeration = context;
  enumeration->ready &= enumeration->assigned[slot];
}

static Verdict judge(Enumeration *enumeration, const Term *term) {
  if (term->kind == TERM_AND || term->kind == TERM_OR) {
    const Verdict decisive = term->kind == TERM_AND ? VERDICT_FALSE : VERDICT_TRUE;
    Verdict verdict = term->kind == TERM_AND ? VERDICT_TRUE : VERDICT_FALSE;
    for (size_t i = 0; i < term->count; i++) {
      const Verdict part = judge(enumeration, &term->operands[i]);
      if (part == decisive)
        return part;
      verdict = part == VERDICT_UNDECIDED ? part : verdict;
    }
    return verdict;
  }
  enumeration->effort += term->size;
  enumeration->ready = true;
  term_variables(term, note_unassigned, enumeration);
  // A fault may lie in a part that the whole condition never gets to.
  Valuation valuation = enumeration->valuation;
  const bool holds = enumeration->ready && term_holds(term, &valuation);
  if (!enumeration->ready || valuation.faulty)
    return VERDICT_UNDECIDED;
  return holds ? VERDICT_TRUE : VERDICT_FALSE;
}

// Plain comparisons with constants cut a variable's range down at once.
static void narrow(const Term *term, uint32_t slot, int64_t *low, int64_t *high) {
  for (size_t i = 0; term->kind == TERM_AND && i < term->count; i++)
    narrow(&term->operands[i], slot, low, high);
  if (term->kind != TERM_WITHIN || term->slot != slot || term->outside)
    return;
  *low = term->low > *low ? term->low : *low;
  *high = term->high < *high ? term->high : *high;
}

static bool add_state(Enumeration *enumeration, Error *error) {
  PrismProgram *const program = enumeration->program;
  const bool holds = term_holds(enumeration->condition, &enumeration->valuation);
  if (!valuation_check(&enumeration->valuation, error))
    return false;
  if (!holds)
    return true;
  if (program->initial.count >= MOST_INITIAL_WORDS)
    return FAIL(error, "init ... endinit allows more than %zu states, which is the limit",
                program->initial.count / program->width);
  RESERVE(program->initial, program->initial.count + program->width);
  prism_pack(program, enumeration->values, program->initial.items + program->initial.count);
  program->initial.count += program->width;
  return true;
}

typedef struct {
  int64_t low, high;
} Range;

static bool search(Enumeration *enumeration, const Range *ranges, Error *error) {
  const PrismProgram *const program = enumeration->program;
  for (size_t depth = 0;;) {
    if (enumeration->effort > MOST_EFFORT)
      return FAIL(error, "init ... endinit has too many states to list, or to search");
    if (depth == program->fields.count && !add_state(enumeration, error))
      return false;
    if (depth < program->fields.count && ranges[depth].low <= ranges[depth].high &&
        judge(enumeration, enumeration->condition) != VERDICT_FALSE) {
      const uint32_t slot = program->fields.items[depth].slot;
      enumeration->assigned[slot] = true;
      enumeration->values[slot] = ranges[depth++].low;
      continue;
    }
    enumeration->effort += enumeration->condition->size;
    for (; depth; depth--) {
      const uint32_t slot = program->fields.items[depth - 1].slot;
      if (enumeration->values[slot]++ < ranges[depth - 1].high)
        break;
      enumeration->assigned[slot] = false;
    }
    if (depth == 0)
      return true;
  }
}

bool prism_enumerate_initial(PrismProgram *program, const Term *condition, Error *error) {
  const size_t slots = program->context->variables.count;
  Enumeration enumeration = {program, condition, allocate(slots, sizeof(int64_t)),
                             allocate(slots, sizeof(bool))};
  enumeration.valuation.integers = enumeration.values;
  Range *const ranges = allocate(program->fields.count, sizeof *ranges);
  for (size_t i = 0; i < program->fields.count; i++) {
    const PrismField *const field = &program->fields.items[i];
    ranges[i] = (Range){field->low, field->low + (int64_t)field->span};
    narrow(condition, field->slot, &ranges[i].low, &ranges[i].high);
  }
  const bool listed = search(&enumeration, ranges, error);
  free(ranges);
  free(enumeration.values);
  free(enumeration.assigned);
  return listed && (program->initial.count || FAIL(error, "no state meets init ... endinit"));
}

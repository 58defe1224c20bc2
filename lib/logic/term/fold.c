#include "logic/term/fold.h"

#include <math.h>

static Term constant(Type type, double value, const Expr *source) {
  return (Term){.kind = TERM_CONSTANT,
                .type = type,
                .number = value,
                .depth = 1,
                .size = 1,
                .source = source};
}

static Term within(uint32_t slot, int64_t low, int64_t high, bool outside, const Expr *source) {
  if (low > high)
    return constant(TYPE_BOOLEAN, outside, source);
  return (Term){.kind = TERM_WITHIN,
                .type = TYPE_BOOLEAN,
                .slot = slot,
                .low = low,
                .high = high,
                .outside = outside,
                .depth = 1,
                .size = 1,
                .source = source};
}

static Term variable(Type type, size_t slot) {
  if (type == TYPE_BOOLEAN)
    return within((uint32_t)slot, 0, 0, true, NULL);
  const TermKind kind = type == TYPE_REAL ? TERM_REAL : TERM_INTEGER;
  return (Term){.kind = kind, .type = type, .slot = (uint32_t)slot, .depth = 1, .size = 1};
}

static const Term *kept(Arena *arena, Term term) {
  term.depth = term.size = 1;
  return arena_copy(arena, &term, sizeof term);
}

const Term *term_constant(Arena *arena, Type type, double value) {
  return kept(arena, constant(type, value, NULL));
}

const Term *term_variable(Arena *arena, Type type, size_t slot) {
  return kept(arena, variable(type, slot));
}

const Term *term_flag(Arena *arena, size_t slot) {
  return kept(arena, (Term){.kind = TERM_REAL, .type = TYPE_BOOLEAN, .slot = (uint32_t)slot});
}

const Term *term_array(Arena *arena, Type type, size_t first_slot, size_t length) {
  return kept(arena, (Term){.kind = TERM_ARRAY,
                            .type = type,
                            .slot = (uint32_t)first_slot,
                            .length = (uint32_t)length});
}

const Term *term_callback(Arena *arena, Type type, TermCallback *call, const void *context,
                          size_t argument) {
  return kept(arena, (Term){.kind = TERM_CALLBACK,
                            .type = type,
                            .slot = (uint32_t)argument,
                            .callback = {call, context}});
}

static Term finished(Arena *arena, Term shape) {
  shape.operands = arena_copy(arena, shape.operands, shape.count * sizeof(Term));
  uint64_t size = 1;
  shape.depth = 1;
  for (size_t i = 0; i < shape.count; i++) {
    size += shape.operands[i].size;
    if (shape.operands[i].depth >= shape.depth)
      shape.depth = shape.operands[i].depth + 1;
  }
  shape.size = size < UINT32_MAX ? (uint32_t)size : UINT32_MAX;
  return shape;
}

Term term_negated(Arena *arena, Term condition) {
  if (condition.kind == TERM_CONSTANT)
    return constant(TYPE_BOOLEAN, condition.number == 0, condition.source);
  if (condition.kind == TERM_NOT)
    return condition.operands[0];
  if (condition.kind == TERM_WITHIN) {
    condition.outside = !condition.outside;
    return condition;
  }
  return finished(arena, (Term){.kind = TERM_NOT,
                                .type = TYPE_BOOLEAN,
                                .count = 1,
                                .operands = &condition,
                                .source = condition.source});
}

// Drops the operands that change nothing, and all that follow one that decides.
static Term fold_connective(Arena *arena, Term shape) {
  const double deciding = shape.kind == TERM_OR;
  ARRAY(Term) operands = {0};
  for (size_t i = 0; i < shape.count; i++) {
    const Term *const operand = &shape.operands[i];
    if (operand->kind == TERM_CONSTANT && operand->number == deciding) {
      free(operands.items);
      return constant(TYPE_BOOLEAN, deciding, shape.source);
    }
    if (operand->kind == shape.kind)
      for (size_t j = 0; j < operand->count; j++)
        PUSH(operands, operand->operands[j]);
    else if (operand->kind != TERM_CONSTANT)
      PUSH(operands, *operand);
  }
  shape.count = (uint32_t)operands.count;
  shape.operands = operands.items;
  const Term folded = shape.count == 0   ? constant(TYPE_BOOLEAN, 1 - deciding, shape.source)
                      : shape.count == 1 ? operands.items[0]
                                         : finished(arena, shape);
  free(operands.items);
  return folded;
}

static bool is_modest_constant(const Term *term) {
  return term->kind == TERM_CONSTANT && fabs(term->number) < 0x1p62;
}

static bool fold_comparison(const Term *shape, Term *folded) {
  const bool flipped = shape->operands[1].kind == TERM_INTEGER;
  const Term *const subject = &shape->operands[flipped], *const limit = &shape->operands[!flipped];
  if (subject->kind != TERM_INTEGER || !is_modest_constant(limit))
    return false;
  const int64_t below = (int64_t)floor(limit->number), above = (int64_t)ceil(limit->number);
  int64_t low = above, high = below;
  if (shape->kind == TERM_LESS || shape->kind == TERM_AT_MOST) {
    const bool strict = shape->kind == TERM_LESS;
    low = !flipped ? INT64_MIN : strict ? below + 1 : above;
    high = flipped ? INT64_MAX : strict ? above - 1 : below;
  }
  *folded = within(subject->slot, low, high, shape->kind == TERM_UNEQUAL, shape->source);
  return true;
}

static bool fold_constants(const Term *shape, Term *folded) {
  for (size_t i = 0; i < shape->count; i++)
    if (shape->operands[i].kind != TERM_CONSTANT)
      return false;
  Valuation nothing = {0};
  if (shape->kind == TERM_ELEMENT) {
    *folded = variable(shape->type, term_slot(shape, &nothing));
    folded->source = shape->source;
  } else {
    *folded = constant(shape->type, term_evaluate_number(shape, &nothing), shape->source);
  }
  return !nothing.faulty;
}

Term term_fold(Arena *arena, Term shape) {
  Term folded;
  if (shape.kind == TERM_AND || shape.kind == TERM_OR)
    return fold_connective(arena, shape);
  if (fold_constants(&shape, &folded))
    return folded;
  if (shape.kind >= TERM_EQUAL && shape.kind <= TERM_AT_MOST && fold_comparison(&shape, &folded))
    return folded;
  if (shape.kind == TERM_CHOICE && shape.operands[0].kind == TERM_CONSTANT) {
    folded = shape.operands[shape.operands[0].number != 0 ? 1 : 2];
    if (folded.kind == TERM_CONSTANT)
      folded.type = shape.type;
    if (folded.type == shape.type)
      return folded;
  }
  return finished(arena, shape);
}

#include "roy-check/search/ctl.h"

static size_t add_node(Ctl *ctl, CtlKind kind, size_t left, size_t right) {
  PUSH(ctl->nodes, (CtlNode){kind, left, right, NULL});
  return ctl->nodes.count - 1;
}

static size_t negated(Ctl *ctl, size_t node) {
  const CtlNode inner = ctl->nodes.items[node];
  return inner.kind == CTL_NOT ? inner.left : add_node(ctl, CTL_NOT, node, 0);
}

static size_t add_quantified(Ctl *ctl, bool exists, ExprKind kind, size_t first, size_t last) {
  if (kind == EXPR_NEXT)
    return exists ? add_node(ctl, CTL_EX, last, 0)
                  : negated(ctl, add_node(ctl, CTL_EX, negated(ctl, last), 0));
  const size_t meanwhile = kind == EXPR_UNTIL ? first : add_node(ctl, CTL_TRUE, 0, 0);
  if (kind == EXPR_ALWAYS)
    return negated(ctl, add_node(ctl, exists ? CTL_AU : CTL_EU, meanwhile, negated(ctl, last)));
  return add_node(ctl, exists ? CTL_EU : CTL_AU, meanwhile, last);
}

// Under a floating window, EF and AG range over the unwatched states, and the operator with the
// window is judged after a step that starts the watch. A is read as the negation of an E.
static size_t add_floating(Ctl *ctl, bool exists, const Expr *path, size_t first, size_t last) {
  const size_t unwatched = add_node(ctl, CTL_UNWATCHED, 0, 0);
  size_t shown;
  if (path->bound.kind == BOUND_NONE) {
    ctl->sought = add_node(ctl, CTL_AND, unwatched, exists ? last : negated(ctl, last));
    shown = add_quantified(ctl, true, EXPR_EVENTUALLY, 0, ctl->sought);
  } else {
    const size_t whole = add_quantified(ctl, exists, path->kind, first, last);
    const size_t run = exists ? whole : negated(ctl, whole);
    ctl->deadline = path->kind == EXPR_ALWAYS ? negated(ctl, whole) : whole;
    shown = add_node(ctl, CTL_EX, add_node(ctl, CTL_AND, negated(ctl, unwatched), run), 0);
  }
  return exists ? shown : negated(ctl, shown);
}

static size_t add_connective(Ctl *ctl, ExprKind kind, size_t first, size_t last) {
  if (kind == EXPR_NOT)
    return negated(ctl, first);
  if (kind == EXPR_AND || kind == EXPR_IFF)
    return add_node(ctl, kind == EXPR_AND ? CTL_AND : CTL_IFF, first, last);
  const size_t left = kind == EXPR_OR ? negated(ctl, first) : first;
  return negated(ctl, add_node(ctl, CTL_AND, left, negated(ctl, last)));
}

bool ctl_add(Ctl *ctl, const Scope *scope, const Expr *expr, size_t *root, Error *error) {
  if (!expr->temporal) {
    const Term *const term = term_compile_as(scope, expr, TYPE_BOOLEAN, error);
    *root = add_node(ctl, CTL_ATOM, ctl->atoms.count, 0);
    PUSH(ctl->atoms, term);
    return term;
  }
  const bool quantified = expr->kind == EXPR_EXISTS || expr->kind == EXPR_FORALL;
  const Expr *const parent = quantified ? expr->operands[0] : expr;
  size_t first = 0;
  if (!ctl_add(ctl, scope, parent->operands[0], &first, error))
    return false;
  size_t last = first;
  if (parent->count > 1 && !ctl_add(ctl, scope, parent->operands[1], &last, error))
    return false;
  const bool exists = expr->kind == EXPR_EXISTS;
  *root = !quantified     ? add_connective(ctl, expr->kind, first, last)
          : ctl->floating ? add_floating(ctl, exists, parent, first, last)
                          : add_quantified(ctl, exists, parent->kind, first, last);
  return true;
}

void ctl_record(Ctl *ctl, const Visit *visit) {
  const size_t size = 1 + ctl_label_bytes(ctl);
  RESERVE(ctl->labels, ctl->labels.count + size);
  memcpy(ctl->labels.items + ctl->labels.count, visit->note.text, size);
  ctl->labels.count += size;
  RESERVE(ctl->targets, ctl->targets.count + visit->edge_count);
  for (size_t i = 0; i < visit->edge_count; i++)
    ctl->targets.items[ctl->targets.count++] = visit->edges[i].target;
  PUSH(ctl->ends, ctl->targets.count);
  ctl->bytes += size + 40 + 2 * sizeof(StateId) * visit->edge_count;
}

static void reverse_edges(Ctl *ctl) {
  free(ctl->source_starts);
  free(ctl->sources);
  uint64_t *const starts = ctl->source_starts = allocate(ctl->count + 2, sizeof *starts);
  ctl->sources = allocate(ctl->targets.count + 1, sizeof *ctl->sources);
  for (size_t i = 0; i < ctl->targets.count; i++)
    starts[ctl->targets.items[i] + 2]++;
  for (size_t id = 2; id <= ctl->count; id++)
    starts[id] += starts[id - 1];
  for (StateId id = 0; id < ctl->ends.count; id++)
    for (uint64_t i = ctl_first_target(ctl, id); i < ctl->ends.items[id]; i++)
      ctl->sources[starts[ctl->targets.items[i] + 1]++] = id;
  ctl->reversed = ctl->ends.count;
}

// How many of its targets must satisfy the until before this state does; UINT32_MAX for never.
static uint32_t targets_needed(const Ctl *ctl, const CtlNode *node, StateId id, uint8_t bit) {
  if ((ctl->nodes.items[node->right].values[id] & bit) && ctl_in_window(ctl, id))
    return 0;
  if (!(ctl->nodes.items[node->left].values[id] & bit) || (ctl_flags(ctl, id) & STATE_AFTER_WINDOW))
    return UINT32_MAX;
  if (node->kind == CTL_EU)
    return 1;
  return ctl_may_stay(ctl, id) ? UINT32_MAX
                               : (uint32_t)(ctl->ends.items[id] - ctl_first_target(ctl, id));
}

// The least fixed point, backwards from where the until is fulfilled, for one bit of the values.
static void spread_until(const Ctl *ctl, const CtlNode *node, uint8_t bit) {
  uint32_t *const needed = allocate(ctl->count, sizeof *needed);
  StateId *const queue = allocate(ctl->count, sizeof *queue);
  const uint32_t unexplored = bit == CTL_POSSIBLY ? 0 : UINT32_MAX;
  size_t queued = 0;
  for (StateId id = 0; id < ctl->count; id++) {
    needed[id] = id < ctl->ends.count ? targets_needed(ctl, node, id, bit) : unexplored;
    if (needed[id] == 0)
      queue[queued++] = id;
  }
  for (size_t next = 0; next < queued; next++) {
    const StateId id = queue[next];
    node->values[id] |= bit;
    for (uint64_t i = ctl->source_starts[id]; i < ctl->source_starts[id + 1]; i++)
      if (needed[ctl->sources[i]] && --needed[ctl->sources[i]] == 0)
        queue[queued++] = ctl->sources[i];
  }
  free(needed);
  free(queue);
}

static inline uint8_t opposite(uint8_t value) {
  return value == CTL_POSSIBLY ? value : value ^ CTL_HOLDS;
}

static uint8_t local_value(const Ctl *ctl, const CtlNode *node, StateId id) {
  if (node->kind < CTL_NOT)
    return ctl_leaf_holds(node, ctl_label(ctl, id)) ? CTL_HOLDS : 0;
  const uint8_t *const left = ctl->nodes.items[node->left].values;
  if (node->kind == CTL_NOT)
    return opposite(left[id]);
  if (node->kind == CTL_EX) {
    uint8_t value = ctl_may_stay(ctl, id) ? left[id] : 0;
    for (uint64_t i = ctl_first_target(ctl, id); i < ctl->ends.items[id]; i++)
      value |= left[ctl->targets.items[i]];
    return value;
  }
  const uint8_t right = ctl->nodes.items[node->right].values[id];
  return (left[id] & right) | (node->kind == CTL_IFF ? opposite(left[id]) & opposite(right) : 0);
}

static void evaluate(Ctl *ctl, size_t index) {
  CtlNode *const node = &ctl->nodes.items[index];
  const bool until = node->kind == CTL_EU || node->kind == CTL_AU;
  if (node->values)
    return;
  if (node->kind >= CTL_NOT)
    evaluate(ctl, node->left);
  if (until || node->kind == CTL_AND || node->kind == CTL_IFF)
    evaluate(ctl, node->right);
  node->values = allocate(ctl->count, 1);
  if (until && ctl->ends.count == ctl->count) {
    spread_until(ctl, node, CTL_HOLDS);
  } else if (until) {
    spread_until(ctl, node, CTL_SURELY);
    spread_until(ctl, node, CTL_POSSIBLY);
  } else {
    for (StateId id = 0; id < ctl->count; id++)
      node->values[id] = id < ctl->ends.count ? local_value(ctl, node, id) : CTL_POSSIBLY;
  }
}

static bool is_existential(const Ctl *ctl, size_t index) {
  const CtlNode *const node = &ctl->nodes.items[index];
  if (node->kind == CTL_NOT)
    return ctl->nodes.items[node->left].kind == CTL_AU;
  return node->kind == CTL_EX || node->kind == CTL_EU;
}

// One initial state settles the verdict if it has the deciding value; otherwise it takes them all.
static AnswerValue read_verdict(const Ctl *ctl, size_t root, size_t initial_count, bool from_some,
                                Trail *trail) {
  const uint8_t *const values = ctl->nodes.items[root].values;
  const uint8_t deciding = from_some ? CTL_HOLDS : 0;
  const uint8_t *const decider = memchr(values, deciding, initial_count);
  if (!decider && memchr(values, CTL_POSSIBLY, initial_count))
    return ANSWER_UNDECIDED;
  const bool truth = (decider != NULL) == from_some;
  if (trail) {
    PUSH(trail->states, decider ? (StateId)(decider - values) : 0);
    if (!ctl_explain(ctl, root, truth, trail))
      trail->states.count = 0;
  }
  return truth ? ANSWER_TRUE : ANSWER_FALSE;
}

AnswerValue ctl_decide(Ctl *ctl, size_t root, const Explorer *explorer, bool every_initial,
                       Trail *trail) {
  if (ctl->ends.count == 0)
    return ANSWER_UNDECIDED;
  if (ctl->reversed != ctl->ends.count || ctl->count != explorer->store.count) {
    ctl->count = explorer->store.count;
    reverse_edges(ctl);
  }
  evaluate(ctl, root);
  const AnswerValue verdict = read_verdict(ctl, root, explorer->initial_count,
                                           !every_initial && is_existential(ctl, root), trail);
  for (size_t i = 0; i < ctl->nodes.count; i++) {
    free(ctl->nodes.items[i].values);
    ctl->nodes.items[i].values = NULL;
  }
  return verdict;
}

void ctl_free(Ctl *ctl) {
  free(ctl->nodes.items);
  free(ctl->atoms.items);
  free(ctl->labels.items);
  free(ctl->ends.items);
  free(ctl->targets.items);
  free(ctl->source_starts);
  free(ctl->sources);
}

// From a syntax tree to the graph, with the premises that a pass depends on.
#include "logic/monitor/graph.h"

enum { MAX_NODES = 200000, MAX_DEPTH = 3000 };

// Only an implication that counts towards a pass can make it vacuous.
typedef enum { AGAINST = -1, BOTH_WAYS, TOWARDS } Polarity;

typedef struct {
  const Scope *scope;
  Formula *formula;
  Graph graph;
  ARRAY(Premise) premises;
  size_t depth;
  Error *error;
} Compiler;

static bool compile(Compiler *compiler, const Expr *expr, Place place, Polarity polarity,
                    Link *link);

static Polarity opposite(Polarity polarity) { return (Polarity)-polarity; }

static Link labelled(Compiler *compiler, Link link, const Expr *expr) {
  Node *const node = &compiler->graph.nodes.items[link.node];
  node->part = expr;
  node->part_negated = link.negated != expr->inverted;
  return link;
}

static bool is_connective(const Expr *expr) {
  return expr->kind >= EXPR_NOT && expr->kind <= EXPR_CHOICE;
}

static bool has_implication(const Expr *expr) {
  if (expr->kind == EXPR_NOT || expr->kind == EXPR_AND || expr->kind == EXPR_OR)
    for (size_t i = expr->count; i-- > 0;)
      if (has_implication(expr->operands[i]))
        return true;
  return expr->kind == EXPR_IMPLIES;
}

static bool is_temporal_operator(const Expr *expr) {
  return expr->kind >= EXPR_NEXT && expr->kind <= EXPR_SINCE;
}

static bool is_atom(const Compiler *compiler, const Expr *expr) {
  if (!expr->temporal)
    return !compiler->formula->options.explains || !has_implication(expr);
  return !is_connective(expr) && !is_temporal_operator(expr) && !expr_is_call(expr, "seq");
}

static bool compile_atom(Compiler *compiler, const Expr *expr, Place place, Link *link) {
  const Term *const term = term_compile_as(compiler->scope, expr, TYPE_BOOLEAN, compiler->error);
  if (!term)
    return false;
  *link = labelled(compiler, graph_atom(&compiler->graph, term), expr);
  if (place == AT_FIRST)
    *link = graph_at_first(&compiler->graph, *link);
  return true;
}

static bool compile_implication(Compiler *compiler, const Expr *expr, Place place,
                                Polarity polarity, Link *link) {
  Graph *const graph = &compiler->graph;
  Link premise, conclusion;
  if (!compile(compiler, expr->operands[0], place, BOTH_WAYS, &premise))
    return false;
  if (polarity == TOWARDS)
    PUSH(compiler->premises, (Premise){premise, expr->operands[0]});
  const size_t inner = compiler->premises.count;
  if (!compile(compiler, expr->operands[1], place, polarity, &conclusion))
    return false;
  for (size_t i = inner; i < compiler->premises.count; i++) {
    Link *const met = &compiler->premises.items[i].met;
    *met = graph_and(graph, place, premise, *met, BLAME_BOTH);
  }
  *link = link_not(graph_and(graph, place, premise, link_not(conclusion), BLAME_SECOND));
  return true;
}

static bool compile_connective(Compiler *compiler, const Expr *expr, Place place, Polarity polarity,
                               Link *link) {
  Graph *const graph = &compiler->graph;
  const bool monotone = expr->kind == EXPR_AND || expr->kind == EXPR_OR;
  Link operands[3] = {0};
  for (size_t i = 0; i < expr->count; i++)
    if (!compile(compiler, expr->operands[i], place, monotone ? polarity : BOTH_WAYS, &operands[i]))
      return false;
  const Link first = operands[0], second = operands[1];
  if (expr->kind == EXPR_AND) {
    *link = graph_and(graph, place, first, second, BLAME_BOTH);
  } else if (expr->kind == EXPR_OR) {
    *link = link_not(graph_and(graph, place, link_not(first), link_not(second), BLAME_BOTH));
  } else {
    const Link otherwise = expr->kind == EXPR_IFF ? link_not(second) : operands[2];
    const Link yes = graph_and(graph, place, first, second, BLAME_BOTH);
    const Link no = graph_and(graph, place, link_not(first), otherwise, BLAME_BOTH);
    *link = link_not(graph_and(graph, place, link_not(yes), link_not(no), BLAME_NEITHER_EVER));
  }
  return true;
}

static Link search(Compiler *compiler, const Expr *expr, Place place, Reach reach, Link hold,
                   Link witness) {
  Graph *const graph = &compiler->graph;
  if (reach.low > reach.high)
    return graph_until(graph, place, (Reach){.axis = BY_ROWS}, LINK_TRUE, link_not(LINK_TRUE));
  if (expr->kind < EXPR_PREVIOUS)
    return graph_until(graph, place, reach, hold, witness);
  const Link since = graph_since(graph, reach, hold, witness);
  return place == AT_FIRST ? graph_at_first(graph, since) : since;
}

// An operand's premise is met if it is met anywhere within reach.
static bool compile_operand(Compiler *compiler, const Expr *expr, size_t operand, Place place,
                            Polarity polarity, Reach reach, Link *link) {
  const size_t inner = compiler->premises.count;
  if (!compile(compiler, expr->operands[operand], AT_EVERY, polarity, link))
    return false;
  for (size_t i = inner; i < compiler->premises.count; i++) {
    Link *const met = &compiler->premises.items[i].met;
    *met = search(compiler, expr, place, reach, LINK_TRUE, *met);
  }
  return true;
}

static bool compile_temporal(Compiler *compiler, const Expr *expr, Place place, Polarity polarity,
                             Link *link) {
  Reach reach;
  if (!reach_compile(compiler->scope, expr, compiler->formula, &reach, compiler->error))
    return false;
  const Reach way = {.axis = reach.axis, .high = reach.absolute ? TIME_ENDLESS : reach.high};
  Link hold = LINK_TRUE, witness;
  if ((expr->count == 2 && !compile_operand(compiler, expr, 0, place, polarity, way, &hold)) ||
      !compile_operand(compiler, expr, expr->count - 1, place, polarity, reach, &witness))
    return false;
  const bool universal = expr->kind == EXPR_ALWAYS || expr->kind == EXPR_HISTORICALLY;
  *link = search(compiler, expr, place, reach, hold, universal ? link_not(witness) : witness);
  link->negated ^= universal;
  return true;
}

static bool compile_operator(Compiler *compiler, const Expr *expr, Place place, Polarity polarity,
                             Link *link) {
  if (expr->kind == EXPR_CALL) {
    const Expr *const meaning = expr_sequence(compiler->scope->arena, expr, compiler->error);
    return meaning && compile(compiler, meaning, place, polarity, link);
  }
  if (expr->kind == EXPR_NOT) {
    if (!compile(compiler, expr->operands[0], place, opposite(polarity), link))
      return false;
    *link = link_not(*link);
    return true;
  }
  if (expr->kind == EXPR_IMPLIES ? !compile_implication(compiler, expr, place, polarity, link)
      : is_connective(expr)      ? !compile_connective(compiler, expr, place, polarity, link)
                                 : !compile_temporal(compiler, expr, place, polarity, link))
    return false;
  labelled(compiler, *link, expr);
  return true;
}

static bool compile(Compiler *compiler, const Expr *expr, Place place, Polarity polarity,
                    Link *link) {
  if (compiler->graph.nodes.count > MAX_NODES || compiler->depth > MAX_DEPTH)
    return EXPR_FAIL(expr, compiler->error,
                     "written out, the formula has more than %d parts, or is %d operators deep",
                     MAX_NODES, MAX_DEPTH);
  compiler->depth++;
  const bool compiled = is_atom(compiler, expr)
                            ? compile_atom(compiler, expr, place, link)
                            : compile_operator(compiler, expr, place, polarity, link);
  compiler->depth--;
  return compiled;
}

static void watch_conjuncts(Graph *graph, Link link) {
  Node *const node = &graph->nodes.items[link.node];
  if (node->kind == NODE_FIRST_UNTIL) {
    node->watched = link.negated && node->part &&
                    (node->part->kind == EXPR_ALWAYS || node->part->kind == EXPR_EVENTUALLY);
  } else if (!link.negated && node->blame != BLAME_NEITHER_EVER) {
    watch_conjuncts(graph, node->operands[0]);
    watch_conjuncts(graph, node->operands[1]);
  }
}

static bool looks_ahead(const Graph *graph) {
  for (size_t i = 0; i < graph->nodes.count; i++) {
    const Node *const node = &graph->nodes.items[i];
    if (node->kind == NODE_UNTIL || (node->kind == NODE_WINDOW && !node->looks_back))
      return true;
  }
  return false;
}

const Formula *formula_compile(const Scope *scope, const Expr *expr, FormulaOptions options,
                               Error *error) {
  Arena *const arena = scope->arena;
  Formula *const formula = arena_allocate(arena, sizeof *formula);
  *formula = (Formula){.options = options};
  Compiler compiler = {.scope = scope, .formula = formula, .error = error};
  graph_atom(&compiler.graph, term_constant(arena, TYPE_BOOLEAN, true));
  const bool compiled =
      compile(&compiler, expr, AT_FIRST, options.explains ? TOWARDS : BOTH_WAYS, &formula->root);
  if (compiled) {
    watch_conjuncts(&compiler.graph, formula->root);
    formula->explains_past = options.explains && !options.signal && !looks_ahead(&compiler.graph);
    formula->node_count = compiler.graph.nodes.count;
    formula->nodes =
        arena_copy(arena, compiler.graph.nodes.items, formula->node_count * sizeof(Node));
    formula->premise_count = compiler.premises.count;
    formula->premises =
        arena_copy(arena, compiler.premises.items, formula->premise_count * sizeof(Premise));
  }
  free(compiler.graph.nodes.items);
  free(compiler.premises.items);
  return compiled ? formula : NULL;
}

bool formula_is_timed(const Formula *formula) {
  return formula->has_time_bounds || formula->options.signal;
}

TimeStyle formula_time_style(const Formula *formula) { return formula->time_style; }

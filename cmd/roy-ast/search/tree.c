#include "tree.h"

#include <math.h>

// The bonus grows with the root of a logarithm, so it is renewed only when it has moved this much.
static const double STALE_SPREAD = 1.002;

static double priority_at(const Tree *tree, const Node *parent, size_t place) {
  return tree->items[parent->children.items[place]].priority;
}

static void exchange(Tree *tree, Node *parent, size_t a, size_t b) {
  uint32_t *const heap = parent->children.items;
  const uint32_t held = heap[a];
  heap[a] = heap[b];
  heap[b] = held;
  tree->items[heap[a]].place = (uint32_t)a;
  tree->items[heap[b]].place = (uint32_t)b;
}

static void sift_down(Tree *tree, Node *parent, size_t place) {
  for (size_t next; (next = 2 * place + 1) < parent->children.count; place = next) {
    next += next + 1 < parent->children.count &&
            priority_at(tree, parent, next + 1) > priority_at(tree, parent, next);
    if (priority_at(tree, parent, next) <= priority_at(tree, parent, place))
      return;
    exchange(tree, parent, place, next);
  }
}

// A child whose first episode is still running waits for its score.
static void set_priority(const Node *parent, Node *child) {
  child->priority =
      child->scored ? child->value + parent->spread / sqrt((double)child->visits) : -INFINITY;
}

void tree_rerank(Tree *tree, uint32_t node) {
  if (!node)
    return;
  Node *const child = &tree->items[node];
  Node *const parent = &tree->items[child->parent];
  set_priority(parent, child);
  while (child->place && child->priority > priority_at(tree, parent, (child->place - 1) / 2))
    exchange(tree, parent, child->place, (child->place - 1) / 2);
  sift_down(tree, parent, child->place);
}

uint32_t tree_add(Tree *tree, uint32_t parent, uint32_t seed) {
  const uint32_t node = (uint32_t)tree->count;
  PUSH(*tree, (Node){.seed = seed, .parent = parent, .priority = -INFINITY});
  if (node) {
    tree->items[node].place = (uint32_t)tree->items[parent].children.count;
    PUSH(tree->items[parent].children, node);
  }
  return node;
}

uint32_t tree_select(Tree *tree, uint32_t node, double exploration) {
  Node *const parent = &tree->items[node];
  const double spread = exploration * sqrt(log((double)parent->visits));
  if (spread > parent->spread * STALE_SPREAD) {
    parent->spread = spread;
    for (size_t place = parent->children.count; place-- > 0;) {
      set_priority(parent, &tree->items[parent->children.items[place]]);
      sift_down(tree, parent, place);
    }
  }
  return parent->children.items[0];
}

void tree_free(Tree *tree) {
  for (size_t i = 0; i < tree->count; i++)
    free(tree->items[i].children.items);
  free(tree->items);
}

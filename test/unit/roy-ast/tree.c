// Selection through the heap, against scanning every child.
#include "roy-ast/search/tree.h"
#include "check.h"

static double bound(const Tree *tree, uint32_t node, double exploration) {
  const Node *const child = &tree->items[node];
  return child->value +
         exploration * sqrt(log((double)tree->items[0].visits) / (double)child->visits);
}

static void selects_the_greatest_bound(void) {
  Random random = random_stream(1, 0, 0);
  Tree tree = {0};
  tree_add(&tree, 0, 0);
  for (uint32_t visit = 0; visit < 3000; visit++) {
    tree.items[0].visits++;
    const bool widens = visit % 20 == 0;
    const uint32_t chosen = widens ? tree_add(&tree, 0, visit) : tree_select(&tree, 0, 2);
    for (uint32_t other = 1; !widens && other < tree.count; other++)
      CHECK(bound(&tree, chosen, 2) >= bound(&tree, other, 2) - 0.02);
    Node *const node = &tree.items[chosen];
    node->visits = ++node->scored;
    node->value += (random_normal(&random) - node->value) / (double)node->scored;
    tree_rerank(&tree, chosen);
  }
  tree_free(&tree);
}

int main(void) {
  RUN(selects_the_greatest_bound);
  return checks_done();
}

// Keeps the watch on a floating window to where it matters. It starts only in states where the
// deadline decides the formula, and ends as soon as the deadline is met or missed.
#include "roy-check/search/ctl.h"

// The only temporal node that this meets is the step that starts the watch.
static bool holds(const Ctl *ctl, size_t index, const uint8_t *label, bool run_exists) {
  const CtlNode *const node = &ctl->nodes.items[index];
  if (node->kind < CTL_NOT)
    return ctl_leaf_holds(node, label);
  if (node->kind == CTL_EX)
    return run_exists;
  const bool left = holds(ctl, node->left, label, run_exists);
  return node->kind == CTL_NOT ? !left : left && holds(ctl, node->right, label, run_exists);
}

static bool is_settled(const Ctl *ctl, const uint8_t *label) {
  const CtlNode *const until = &ctl->nodes.items[ctl->deadline];
  return (label[0] & STATE_AFTER_WINDOW) || !holds(ctl, until->left, label, false) ||
         (flags_in_window(label[0]) && holds(ctl, until->right, label, false));
}

size_t ctl_edges_needed(const Ctl *ctl, const Visit *visit) {
  const uint8_t *const label = (const uint8_t *)visit->note.text;
  size_t count = visit->edge_count;
  if (!(label[0] & STATE_UNWATCHED))
    return is_settled(ctl, label) ? 0 : count;
  if (holds(ctl, ctl->sought, label, true) == holds(ctl, ctl->sought, label, false))
    while (count && visit->edges[count - 1].action == ACTION_WATCH_STARTS)
      count--;
  return count;
}

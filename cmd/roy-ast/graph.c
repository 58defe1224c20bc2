#include "graph.h"

#include <inttypes.h>
#include <stdio.h>

typedef ARRAY(uint32_t) Numbers;

// Graphs are for roy-dot, so they have no text view.
static Records graph_records(Format format) {
  static const char *const COLUMNS[] = {"kind", "id", "from", "to", "label", NULL};
  return (Records){.format = format == FORMAT_CSV ? FORMAT_CSV : FORMAT_NDJSON, .columns = COLUMNS};
}

static void put_name(Buffer *out, const char *key, const char *prefix, uint32_t number) {
  char name[16];
  snprintf(name, sizeof name, "%s%" PRIu32, prefix, number);
  put_text(out, key, name);
}

// Writes a node, and the edge that leads to it.
static bool write_node(Records *records, const Tree *tree, uint32_t index, const char *label,
                       Error *error) {
  const Node *const node = &tree->items[index];
  Buffer *out = record_begin(records, "node");
  put_name(out, "id", "n", index);
  put_text(out, "label", label);
  put_text(out, "shape", "box");
  if (!index)
    put_boolean(out, "start", true);
  if (node->event)
    put_text(out, "mark", "alert");
  if (!record_end(records, error))
    return false;
  if (!index)
    return true;
  out = record_begin(records, "edge");
  put_name(out, "from", "n", node->parent);
  put_name(out, "to", "n", index);
  put_name(out, "label", "", node->seed);
  return record_end(records, error);
}

static uint32_t take_most_visited(const Tree *tree, Numbers *frontier) {
  size_t best = 0;
  for (size_t i = 1; i < frontier->count; i++)
    if (tree->items[frontier->items[i]].scored > tree->items[frontier->items[best]].scored)
      best = i;
  const uint32_t node = frontier->items[best];
  frontier->items[best] = frontier->items[--frontier->count];
  return node;
}

bool graph_tree(const Tree *tree, size_t most, Format format, Error *error) {
  Records records = graph_records(format);
  Numbers frontier = {0};
  PUSH(frontier, 0);
  bool written = true;
  for (size_t shown = 0; written && shown < most && frontier.count; shown++) {
    const uint32_t index = take_most_visited(tree, &frontier);
    const Node *const node = &tree->items[index];
    char label[80];
    snprintf(label, sizeof label, "q %.4g\n%" PRIu64 " visit%s", node->value, node->scored,
             node->scored == 1 ? "" : "s");
    written = write_node(&records, tree, index, label, error);
    for (size_t i = 0; i < node->children.count; i++)
      if (tree->items[node->children.items[i]].scored)
        PUSH(frontier, node->children.items[i]);
  }
  free(frontier.items);
  records_free(&records);
  return written;
}

static uint32_t find_child(const Tree *tree, uint32_t parent, uint32_t seed) {
  const Node *const node = &tree->items[parent];
  for (size_t i = 0; i < node->children.count; i++)
    if (tree->items[node->children.items[i]].seed == seed)
      return node->children.items[i];
  return 0;
}

// Writes the nodes that no better path has.
static bool write_path(Records *records, Tree *tree, const Path *path, size_t rank, size_t most,
                       Error *error) {
  uint32_t at = 0;
  for (size_t i = 0; i < path->seeds.count && tree->count < most; i++) {
    const uint32_t known = find_child(tree, at, path->seeds.items[i]);
    at = known ? known : tree_add(tree, at, path->seeds.items[i]);
    if (known)
      continue;
    const bool is_last = i + 1 == path->seeds.count;
    tree->items[at].event = is_last && path->event;
    char label[80];
    if (is_last || tree->count == most)
      snprintf(label, sizeof label, "%spath %zu\nreward %.6g", is_last ? "" : "... ", rank,
               path->reward);
    else
      snprintf(label, sizeof label, "q %.4g", path->returns[i]);
    if (!write_node(records, tree, at, label, error))
      return false;
  }
  return true;
}

bool graph_paths(const Ranking *paths, size_t most, Format format, Error *error) {
  Records records = graph_records(format);
  Tree tree = {0};
  bool written = write_node(&records, &tree, tree_add(&tree, 0, 0), "start", error);
  for (size_t i = 0; written && i < paths->count; i++)
    written = write_path(&records, &tree, paths->items[i], i + 1, most, error);
  tree_free(&tree);
  records_free(&records);
  return written;
}

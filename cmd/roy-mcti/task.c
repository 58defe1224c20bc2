#include "roy-mcti/task.h"

static bool read_node_name(const Task *task, const Json *object, const char *key, uint32_t *node,
                           Error *error) {
  const Json *const name = document_need(&task->document, object, key, JSON_STRING, error);
  if (!name)
    return false;
  const size_t found = names_find(&task->nodes, name->text);
  *node = (uint32_t)found;
  if (found != NAME_ABSENT)
    return true;
  error_set(error, "unknown node \"%.*s\"", SPAN_ARGS(name->text));
  names_suggest(&task->nodes, name->text, error);
  document_locate(&task->document, name, error);
  return false;
}

static bool declare_node(Task *task, const Json *node, Error *error) {
  static const char *const keys[] = {"source", "targets", NULL};
  const Document *const document = &task->document;
  const Json *const name = document_check_spelling(document, node, keys, error)
                               ? document_need(document, node, "source", JSON_STRING, error)
                               : NULL;
  if (!name)
    return false;
  const size_t before = task->nodes.count;
  if (names_add(&task->nodes, name->text) != before)
    return DOCUMENT_FAIL(document, name, error, "node \"%.*s\" is listed twice",
                         SPAN_ARGS(name->text));
  const Json *const targets = json_get(node, "targets");
  if (targets && !document_expect(document, targets, JSON_ARRAY, error))
    return false;
  return (targets && targets->count) ||
         DOCUMENT_FAIL(document, node, error, "node \"%.*s\" has no targets",
                       SPAN_ARGS(name->text));
}

static bool read_edge(Task *task, uint32_t from, const Json *target, Error *error) {
  static const char *const keys[] = {"node", "transition", NULL};
  Edge edge = {.from = from};
  if (!document_check_spelling(&task->document, target, keys, error) ||
      !read_node_name(task, target, "node", &edge.to, error))
    return false;
  edge.source = document_need(&task->document, target, "transition", JSON_STRING, error);
  if (!edge.source)
    return false;
  edge.transition = (uint32_t)names_add(&task->transitions, edge.source->text);
  PUSH(task->edges, edge);
  return true;
}

static bool read_graph(Task *task, Error *error) {
  const Document *const document = &task->document;
  const Json *const graph = document_need(document, document->root, "graph", JSON_ARRAY, error);
  if (!graph)
    return false;
  if (graph->count > MAX_TASK_NODES)
    return DOCUMENT_FAIL(document, graph, error, "a task may have at most %d nodes",
                         MAX_TASK_NODES);
  JSON_EACH(node, graph)
    if (!declare_node(task, node, error))
      return false;
  uint32_t from = 0;
  JSON_EACH(node, graph) {
    const Json *const targets = json_get(node, "targets");
    JSON_EACH(target, targets)
      if (!read_edge(task, from, target, error))
        return false;
    from++;
  }
  return read_node_name(task, document->root, "start", &task->start, error);
}

static bool read_display(Task *task, const Json *entry, Error *error) {
  static const char *const keys[] = {"id", "text", "html", NULL};
  const Document *const document = &task->document;
  if (!document_check_spelling(document, entry, keys, error) ||
      !document_need(document, entry, "id", JSON_STRING, error))
    return false;
  JSON_EACH(member, entry)
    if (span_is_among(member->key, "text html") &&
        !document_expect(document, member, JSON_STRING, error))
      return false;
  const size_t number = names_add(&task->displayed, json_string(json_get(entry, "id")));
  RESERVE(task->displays, task->displayed.count);
  task->displays.count = task->displayed.count;
  task->displays.items[number] = entry;
  return true;
}

static bool read_displays(Task *task, Error *error) {
  const Json *const entries = json_get(task->document.root, "display");
  if (!entries)
    return true;
  if (!document_expect(&task->document, entries, JSON_ARRAY, error))
    return false;
  JSON_EACH(entry, entries)
    if (!read_display(task, entry, error))
      return false;
  return true;
}

static uint32_t origin_of(const Edge *edge) { return edge->from; }
static uint32_t target_of(const Edge *edge) { return edge->to; }
static uint32_t transition_of(const Edge *edge) { return edge->transition; }

// A counting sort, which keeps the file's order within a key.
static EdgeIndex index_by(const Task *task, uint32_t (*key)(const Edge *edge), size_t keys) {
  const EdgeIndex index = {allocate(task->edges.count, sizeof *index.edges),
                           allocate(keys + 1, sizeof *index.starts)};
  size_t *const next = allocate(keys + 1, sizeof *next);
  for (size_t i = 0; i < task->edges.count; i++)
    next[key(&task->edges.items[i]) + 1]++;
  for (size_t k = 0; k <= keys; k++) {
    next[k] += k ? next[k - 1] : 0;
    index.starts[k] = &index.edges[next[k]];
  }
  for (size_t i = 0; i < task->edges.count; i++)
    index.edges[next[key(&task->edges.items[i])]++] = task->edges.items[i];
  free(next);
  return index;
}

bool task_read(Task *task, const char *path, Error *error) {
  static const char *const keys[] = {"start", "graph", "display", NULL};
  if (!document_read(&task->document, path, error) ||
      !document_check_spelling(&task->document, task->document.root, keys, error) ||
      !read_graph(task, error) || !read_displays(task, error))
    return false;
  task->leaving = index_by(task, origin_of, task->nodes.count);
  task->entering = index_by(task, target_of, task->nodes.count);
  task->naming = index_by(task, transition_of, task->transitions.count);
  return true;
}

static void index_free(EdgeIndex *index) {
  free(index->edges);
  free(index->starts);
}

void task_free(Task *task) {
  document_free(&task->document);
  names_free(&task->nodes);
  names_free(&task->transitions);
  names_free(&task->displayed);
  free(task->displays.items);
  free(task->edges.items);
  index_free(&task->leaving);
  index_free(&task->entering);
  index_free(&task->naming);
}

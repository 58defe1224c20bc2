#include "graph/dot.h"

#include "graph/label.h"

typedef struct {
  const char *value, *attributes;
} Look;

// Marks differ in line as well as colour, so that they survive a monochrome printer.
static const Look marks[] = {
    {"member", "color=\"#0060b0\", fontcolor=\"#0060b0\", style=dashed, penwidth=1.6"},
    {"alert", "color=\"#c03000\", fontcolor=\"#c03000\", penwidth=3.2"},
    {0}};

static const Look shapes[] = {
    {"circle", "shape=circle"},
    {"box", "shape=box"},
    {"bar", "shape=box, style=filled, fillcolor=\"#dddddd\", height=0.55, width=0.2"},
    {"double", "peripheries=2"},
    {0}};

static const Look heads[] = {
    {"dot", "arrowhead=dot"}, {"circle", "arrowhead=odot"}, {"none", "arrowhead=none"}, {0}};

static void add_look(Buffer *out, const Look *looks, const Json *value) {
  for (const Look *look = looks; look->value; look++)
    if (span_is(json_string(value), look->value))
      buffer_printf(out, ", %s", look->attributes);
}

static Span scalar_text(const Json *value) {
  return value && value->type != JSON_NULL ? value->text : span_of("");
}

static void add_label(Buffer *out, const Json *record, const Json *fallback) {
  const Json *const html = json_get(record, "html");
  const Json *const label = json_get(record, "label");
  const Span note = scalar_text(json_get(record, "note"));
  buffer_add_text(out, "label=");
  if (json_is(html, JSON_STRING))
    label_add_html(out, html->text, note);
  else
    label_add_text(out, scalar_text(label ? label : fallback), note);
}

// Nodes are numbered in the DOT, so that ids need no quoting and have no limit.
static bool find_node(Drawing *drawing, const Json *record, const char *key, size_t *node,
                      Error *error) {
  const Json *const id = json_get(record, key);
  if (!json_is(id, JSON_STRING) && !json_is(id, JSON_NUMBER))
    return FAIL(error, "\"%s\" must be a string or a number, not %s", key, json_type_name(id));
  *node = names_add(&drawing->ids, id->text);
  if (*node == drawing->nodes.count)
    PUSH(drawing->nodes, (DrawnNode){0});
  return true;
}

static bool add_node(Drawing *drawing, const Json *record, Error *error) {
  size_t index;
  if (!find_node(drawing, record, "id", &index, error))
    return false;
  DrawnNode *const node = &drawing->nodes.items[index];
  const Span cluster = scalar_text(json_get(record, "cluster"));
  node->cluster = cluster.length ? 1 + names_add(&drawing->clusters, cluster) : 0;
  node->is_start = json_is(json_get(record, "start"), JSON_TRUE);
  node->attributes.length = 0;
  add_label(&node->attributes, record, json_get(record, "id"));
  add_look(&node->attributes, shapes, json_get(record, "shape"));
  add_look(&node->attributes, marks, json_get(record, "mark"));
  return true;
}

static bool add_edge(Drawing *drawing, const Json *record, Error *error) {
  size_t from;
  size_t to;
  if (!find_node(drawing, record, "from", &from, error) ||
      !find_node(drawing, record, "to", &to, error))
    return false;
  buffer_printf(&drawing->edges, "  n%zu -> n%zu [", from, to);
  add_label(&drawing->edges, record, NULL);
  add_look(&drawing->edges, heads, json_get(record, "head"));
  add_look(&drawing->edges, marks, json_get(record, "mark"));
  buffer_add_text(&drawing->edges, "];\n");
  return true;
}

bool drawing_add(Drawing *drawing, const Json *record, Error *error) {
  const Span kind = json_string(json_get(record, "kind"));
  if (span_is(kind, "node"))
    return add_node(drawing, record, error);
  return !span_is(kind, "edge") || add_edge(drawing, record, error);
}

static void write_node(const Drawing *drawing, size_t index, Buffer *out) {
  const DrawnNode *const node = &drawing->nodes.items[index];
  const char *const indent = node->cluster ? "    " : "  ";
  if (node->is_start)
    buffer_printf(out, "%sstart%zu [shape=point, width=0.12];\n%sstart%zu -> n%zu;\n", indent,
                  index, indent, index, index);
  buffer_printf(out, "%sn%zu [", indent, index);
  if (node->attributes.length) {
    buffer_add(out, buffer_span(&node->attributes));
  } else {
    buffer_add_text(out, "label=");
    label_add_text(out, drawing->ids.items[index], span_of(""));
  }
  buffer_add_text(out, "];\n");
}

void drawing_write(const Drawing *drawing, Buffer *out) {
  buffer_printf(
      out,
      "digraph {\n"
      "  graph [rankdir=%s, fontname=Helvetica, labeljust=l, color=gray60];\n"
      "  node [fontname=Helvetica, fontsize=12, width=0.4, height=0.4, margin=\"0.08,0.04\"];\n"
      "  edge [fontname=Helvetica, fontsize=11];\n",
      drawing->downwards ? "TB" : "LR");
  Buffer *const bodies = allocate(drawing->clusters.count + 1, sizeof *bodies);
  for (size_t i = 0; i < drawing->nodes.count; i++) {
    const size_t cluster = drawing->nodes.items[i].cluster;
    write_node(drawing, i, cluster ? &bodies[cluster] : out);
  }
  for (size_t cluster = 1; cluster <= drawing->clusters.count; cluster++) {
    buffer_printf(out, "  subgraph cluster_%zu {\n    label=", cluster);
    label_add_text(out, drawing->clusters.items[cluster - 1], span_of(""));
    buffer_printf(out, ";\n%s  }\n", buffer_string(&bodies[cluster]));
    buffer_free(&bodies[cluster]);
  }
  free(bodies);
  buffer_add(out, buffer_span(&drawing->edges));
  buffer_add_text(out, "}\n");
}

void drawing_free(Drawing *drawing) {
  for (size_t i = 0; i < drawing->nodes.count; i++)
    buffer_free(&drawing->nodes.items[i].attributes);
  free(drawing->nodes.items);
  names_free(&drawing->ids);
  names_free(&drawing->clusters);
  buffer_free(&drawing->edges);
}

#include "model/net/pnml_graph.h"

uint32_t pnml_node(PnmlGraph *graph, const char *id) {
  const size_t index = names_add(&graph->ids, span_of(id));
  if (index == graph->nodes.count)
    PUSH(graph->nodes, (PnmlNode){0});
  return (uint32_t)index;
}

// Makes every reference on the way stand for the node at its end.
static const PnmlNode *follow(PnmlGraph *graph, uint32_t start, Error *error) {
  PnmlNode *const nodes = graph->nodes.items;
  uint32_t end = start;
  for (size_t hops = 0; nodes[end].refers; end = nodes[end].index)
    if (hops++ > graph->nodes.count) {
      error_set(error, "the reference \"%s\" goes round in a circle", graph->ids.items[start].text);
      return NULL;
    }
  if (!nodes[end].declared || nodes[end].is_place != nodes[start].is_place) {
    error_set(error, "there is no %s with the id \"%s\"",
              !nodes[start].declared  ? "node"
              : nodes[start].is_place ? "place"
                                      : "transition",
              graph->ids.items[end].text);
    return NULL;
  }
  for (uint32_t at = start; at != end;) {
    const uint32_t next = nodes[at].index;
    nodes[at] = nodes[end];
    at = next;
  }
  return &nodes[end];
}

static bool join_arc(PnmlGraph *graph, const PnmlArc *arc, Net *net, Error *error) {
  const PnmlNode *const source = follow(graph, arc->source, error);
  const PnmlNode *const target = source ? follow(graph, arc->target, error) : NULL;
  if (!target)
    return false;
  if (source->is_place == target->is_place)
    return FAIL(error, "the arc joins two %s", source->is_place ? "places" : "transitions");
  if (source->is_place)
    net_add_arc(net, target->index, source->index, arc->kind, arc->weight);
  else if (arc->kind == ARC_INPUT)
    net_add_arc(net, source->index, target->index, ARC_OUTPUT, arc->weight);
  else
    return FAIL(error, "a read or inhibitor arc must lead from a place to a transition");
  return true;
}

static void drop_unclear_aliases(Net *net) {
  Names seen = {0}, repeated = {0};
  Place *const places = net->places.items;
  for (size_t i = 0; i < net->places.count; i++) {
    const size_t before = seen.count;
    if (places[i].alias && names_add(&seen, span_of(places[i].alias)) != before)
      names_add(&repeated, span_of(places[i].alias));
  }
  for (size_t i = 0; i < net->places.count; i++)
    if (places[i].alias &&
        (names_find(&repeated, span_of(places[i].alias)) != NAME_ABSENT ||
         names_find(&net->place_names, span_of(places[i].alias)) != NAME_ABSENT)) {
      free(places[i].alias);
      places[i].alias = NULL;
    }
  names_free(&seen);
  names_free(&repeated);
}

bool pnml_join(PnmlGraph *graph, const char *path, Net *net, Error *error) {
  for (uint32_t i = 0; i < graph->nodes.count; i++)
    if (graph->nodes.items[i].refers && !follow(graph, i, error)) {
      error_locate(error, path, graph->nodes.items[i].line);
      return false;
    }
  for (size_t i = 0; i < graph->arcs.count; i++)
    if (!join_arc(graph, &graph->arcs.items[i], net, error)) {
      error_locate(error, path, graph->arcs.items[i].line);
      return false;
    }
  drop_unclear_aliases(net);
  return true;
}

void pnml_graph_free(PnmlGraph *graph) {
  names_free(&graph->ids);
  free(graph->nodes.items);
  free(graph->arcs.items);
}

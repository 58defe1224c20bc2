// The net itself, for roy-dot.
#include "model/net/table.h"

#include "core/number.h"
#include "model/picture.h"

#include <inttypes.h>

typedef struct {
  Buffer place, transition, label;
} Labels;

// A place and a transition may have the same name.
static Span name_node(Buffer *id, const char *kind, Span name) {
  id->length = 0;
  buffer_add_text(id, kind);
  buffer_add(id, name);
  return buffer_span(id);
}

static void draw_place(const Net *net, size_t index, Labels *texts, Buffer *out) {
  const Place *const place = &net->places.items[index];
  const Span name = net->place_names.items[index];
  name_node(&texts->label, "", place->alias ? span_of(place->alias) : name);
  if (place->tokens)
    buffer_printf(&texts->label, "\n(%" PRId64 ")", place->tokens);
  picture_node(out, (PictureNode){name_node(&texts->place, "pl ", name), buffer_span(&texts->label),
                                  "circle", place->tokens ? "member" : NULL});
}

static void draw_transition(const Net *net, size_t index, Labels *texts, Buffer *out) {
  const Transition *const transition = &net->transitions.items[index];
  const Span name = net->transition_names.items[index];
  name_node(&texts->label, "", name);
  if (transition->label && !span_is(name, transition->label))
    buffer_printf(&texts->label, ": %s", transition->label);
  if (!timing_is_any(transition->timing)) {
    buffer_add_char(&texts->label, '\n');
    timing_describe(transition->timing, &texts->label);
  }
  picture_node(out, (PictureNode){name_node(&texts->transition, "tr ", name),
                                  buffer_span(&texts->label), "box"});
}

static void draw_weighted(Span from, Span to, int64_t weight, const char *head, Buffer *label,
                          Buffer *out) {
  label->length = 0;
  if (weight != 1)
    buffer_add_integer(label, weight);
  picture_edge(out, (PictureEdge){from, to, buffer_span(label), head});
}

static void draw_arc(const Net *net, const Arc *arc, Labels *texts, Buffer *out) {
  const Span place = name_node(&texts->place, "pl ", net->place_names.items[arc->place]);
  const Span transition =
      name_node(&texts->transition, "tr ", net->transition_names.items[arc->transition]);
  if (arc->take)
    draw_weighted(place, transition, arc->take, NULL, &texts->label, out);
  if (arc->need > arc->take)
    draw_weighted(place, transition, arc->need, "dot", &texts->label, out);
  if (arc->below != NET_UNINHIBITED)
    draw_weighted(place, transition, arc->below, "circle", &texts->label, out);
  if (arc->give)
    draw_weighted(transition, place, arc->give, NULL, &texts->label, out);
}

void net_draw(const Model *model, Buffer *out) {
  const Net *const net = model->self;
  const Span *const names = net->transition_names.items;
  Labels texts = {0};
  for (size_t i = 0; i < net->places.count; i++)
    draw_place(net, i, &texts, out);
  for (size_t i = 0; i < net->transitions.count; i++)
    draw_transition(net, i, &texts, out);
  for (size_t i = 0; i < net->arcs.count; i++)
    draw_arc(net, &net->arcs.items[i], &texts, out);
  for (size_t i = 0; i < net->priorities.count; i++)
    picture_edge(
        out, (PictureEdge){name_node(&texts.place, "tr ", names[net->priorities.items[i].high]),
                           name_node(&texts.transition, "tr ", names[net->priorities.items[i].low]),
                           span_of("priority")});
  buffer_free(&texts.place);
  buffer_free(&texts.transition);
  buffer_free(&texts.label);
}

#include "model/net/net.h"

#include "core/number.h"

#include <inttypes.h>

uint32_t net_place(Net *net, Span name) {
  const size_t index = names_add(&net->place_names, name);
  if (index == net->places.count)
    PUSH(net->places, (Place){0});
  return (uint32_t)index;
}

uint32_t net_transition(Net *net, Span name) {
  const size_t index = names_add(&net->transition_names, name);
  if (index == net->transitions.count)
    PUSH(net->transitions, (Transition){.timing = TIMING_ANY});
  return (uint32_t)index;
}

void net_add_arc(Net *net, uint32_t transition, uint32_t place, ArcKind kind, int64_t weight) {
  PUSH(net->arcs, (Arc){.transition = transition,
                        .place = place,
                        .take = kind == ARC_INPUT ? weight : 0,
                        .give = kind == ARC_OUTPUT ? weight : 0,
                        .need = kind == ARC_READ ? weight : 0,
                        .below = kind == ARC_INHIBITOR ? weight : NET_UNINHIBITED});
}

bool net_parse_count(Span text, int64_t *count, Error *error) {
  static const char units[] = "KMGTPE";
  const char *const unit =
      text.length > 1 ? memchr(units, text.text[text.length - 1], sizeof units - 1) : NULL;
  double value;
  if (!number_parse((Span){text.text, text.length - (unit != NULL)}, &value) || !(value >= 0) ||
      value != floor(value))
    return FAIL(error, "\"%.*s\" is not a whole number of tokens", SPAN_ARGS(text));
  for (const char *power = units; unit && power <= unit; power++)
    value *= 1000;
  if (value > (double)NET_MOST_TOKENS)
    return FAIL(error, "%.*s is more than the limit of %" PRId64 " tokens", SPAN_ARGS(text),
                NET_MOST_TOKENS);
  *count = (int64_t)value;
  return true;
}

void timing_describe(Timing timing, Buffer *out) {
  buffer_add_char(out, timing.earliest_open ? ']' : '[');
  buffer_add_number(out, timing.earliest);
  buffer_add_char(out, ',');
  if (isinf(timing.latest))
    buffer_add_char(out, 'w');
  else
    buffer_add_number(out, timing.latest);
  buffer_add_char(out, timing.latest_open ? '[' : ']');
}

bool net_preempts(const Net *net, uint32_t index, const int64_t *values) {
  const Transition *const transition = &net->transitions.items[index];
  for (uint32_t i = transition->first_superior; i < transition->end_superior; i++)
    if (net_enables(net, net->priorities.items[i].high, values))
      return true;
  return false;
}

void net_overflow(const Net *net, uint32_t place, Error *error) {
  error_set(error, "place \"%.*s\" would pass the limit of %" PRId64 " tokens",
            SPAN_ARGS(net->place_names.items[place]), NET_MOST_TOKENS);
}

void net_free(Net *net) {
  for (size_t i = 0; i < net->places.count; i++)
    free(net->places.items[i].alias);
  for (size_t i = 0; i < net->transitions.count; i++)
    free(net->transitions.items[i].label);
  names_free(&net->place_names);
  names_free(&net->transition_names);
  free(net->places.items);
  free(net->transitions.items);
  free(net->arcs.items);
  free(net->priorities.items);
  free(net->testers);
}

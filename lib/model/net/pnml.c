#include "model/net/pnml.h"

#include "model/net/pnml_graph.h"

#include <expat.h>

typedef enum { IN_NET = 1, IN_PLACE = 2, IN_TRANSITION = 4, IN_ARC = 8, IN_REFERENCE = 16 } Owner;
enum { IN_ANY = 31 };

typedef struct Parse Parse;

// What may stand in a net or a node. Any other element might change the meaning, and is refused.
typedef struct {
  const char *name;
  unsigned owners;
  bool (*apply)(Parse *parse, Span text); // NULL if it has no bearing on behaviour
  const char *unsupported;
} Label;

struct Parse {
  XML_Parser xml;
  Net *net;
  PnmlGraph graph;
  size_t depth, nets;
  Owner owner;
  size_t owner_depth, label_depth, skip_depth; // each 0 outside such an element
  const Label *label;
  Buffer text;     // the label's
  Buffer priority; // that every transition must share
  uint64_t fault_line;
  Error *error;
};

static bool refuse(Parse *parse, const char *what) {
  return FAIL(parse->error, "%s are not supported", what);
}

// PIPE writes a count for each colour of token: Default,1.
static bool parse_tokens(Parse *parse, Span text, int64_t *tokens) {
  if (!memchr(text.text, ',', text.length))
    return text.length == 0 || net_parse_count(text, tokens, parse->error);
  for (*tokens = 0; text.length;) {
    const Span colour = span_trim(span_cut(&text, ','));
    int64_t count;
    if (!net_parse_count(span_trim(span_cut(&text, ',')), &count, parse->error))
      return false;
    if (span_is_caseless(colour, "Default"))
      *tokens = count;
    else if (count || colour.length == 0 || (colour.text[0] >= '0' && colour.text[0] <= '9'))
      return FAIL(parse->error, "colours, such as \"%.*s\", are not supported", SPAN_ARGS(colour));
  }
  return true;
}

static Place *last_place(Parse *parse) {
  return &parse->net->places.items[parse->net->places.count - 1];
}
static PnmlArc *last_arc(Parse *parse) {
  return &parse->graph.arcs.items[parse->graph.arcs.count - 1];
}

static bool set_marking(Parse *parse, Span text) {
  return parse_tokens(parse, text, &last_place(parse)->tokens);
}

static bool set_weight(Parse *parse, Span text) {
  return parse_tokens(parse, text, &last_arc(parse)->weight);
}

static bool set_name(Parse *parse, Span text) {
  Net *const net = parse->net;
  char **const name = parse->owner == IN_PLACE
                          ? &last_place(parse)->alias
                          : &net->transitions.items[net->transitions.count - 1].label;
  free(*name);
  *name = text.length ? span_copy(text) : NULL;
  return true;
}

static bool set_arc_kind(Parse *parse, Span text) {
  if (span_is_caseless(text, "inhibitor") || span_is_caseless(text, "inhibition"))
    last_arc(parse)->kind = ARC_INHIBITOR;
  else if (span_is_caseless(text, "read") || span_is_caseless(text, "test"))
    last_arc(parse)->kind = ARC_READ;
  else if (!span_is_caseless(text, "normal") && !span_is_caseless(text, "regular"))
    return FAIL(parse->error, "arcs of the type \"%.*s\" are not supported", SPAN_ARGS(text));
  return true;
}

static bool check_capacity(Parse *parse, Span text) {
  return text.length == 0 || span_is(text, "0") || refuse(parse, "capacities of places");
}

static bool check_untimed(Parse *parse, Span text) {
  return span_is_caseless(text, "false") || refuse(parse, "stochastic transitions in PNML");
}

static bool check_priority(Parse *parse, Span text) {
  if (parse->priority.length == 0)
    buffer_add(&parse->priority, text);
  return span_equal(buffer_span(&parse->priority), text) || refuse(parse, "priorities in PNML");
}

static const Label labels[] = {
    {"name", IN_PLACE | IN_TRANSITION, set_name},
    {"initialMarking", IN_PLACE, set_marking},
    {"inscription", IN_ARC, set_weight},
    {"type", IN_ARC, set_arc_kind},
    {"arctype", IN_ARC, set_arc_kind},
    {"capacity", IN_PLACE, check_capacity},
    {"timed", IN_TRANSITION, check_untimed},
    {"priority", IN_TRANSITION, check_priority},
    {"name", IN_ANY},
    {"label", IN_ANY},
    {"graphics", IN_ANY},
    {"toolspecific", IN_ANY},
    {"description", IN_ANY},
    {"finalmarkings", IN_NET},
    {"token", IN_NET},
    {"tokenclass", IN_NET},
    {"labels", IN_NET},
    {"definition", IN_NET},
    {"stategroup", IN_NET},
    {"orientation", IN_TRANSITION},
    {"rate", IN_TRANSITION},
    {"infiniteServer", IN_TRANSITION},
    {"tagged", IN_ARC},
    {"arcpath", IN_ARC},
    {"declaration", IN_ANY, NULL, "colours"},
    {"type", IN_PLACE, NULL, "colours"},
    {"hlinitialMarking", IN_ANY, NULL, "colours"},
    {"hlinscription", IN_ANY, NULL, "colours"},
    {"condition", IN_ANY, NULL, "colours"},
    {"delay", IN_ANY, NULL, "delays in PNML"},
};

static const char *local_name(const char *name) {
  const char *const colon = strrchr(name, ':');
  return colon ? colon + 1 : name;
}

static const char *attribute(const char **attributes, const char *name) {
  for (; *attributes; attributes += 2)
    if (strcmp(local_name(attributes[0]), name) == 0)
      return attributes[1];
  return NULL;
}

static bool open_label(Parse *parse, const char *name, const char **attributes) {
  const Label *label = labels;
  while (label < labels + LENGTH(labels) &&
         !((label->owners & parse->owner) && span_is_caseless(span_of(name), label->name)))
    label++;
  if (label == labels + LENGTH(labels))
    return FAIL(parse->error, "the element <%s> is not supported here", name);
  if (label->unsupported)
    return FAIL(parse->error, "%s (<%s>) are not supported", label->unsupported, name);
  *(label->apply ? &parse->label_depth : &parse->skip_depth) = parse->depth;
  parse->label = label;
  parse->text.length = 0;
  if (attribute(attributes, "value"))
    buffer_add_text(&parse->text, attribute(attributes, "value"));
  return true;
}

// Some editors put in attributes what others put in elements.
static bool apply_attributes(Parse *parse, const char **attributes) {
  for (; *attributes; attributes += 2) {
    const Span name = span_of(local_name(attributes[0])), value = span_of(attributes[1]);
    if (span_is(name, "invariant") && !span_is(value, "< inf"))
      return refuse(parse, "invariants on tokens' ages");
    for (const Label *label = labels; label->apply; label++)
      if ((label->owners & parse->owner) && span_is(name, label->name) &&
          !label->apply(parse, span_trim(value)))
        return false;
    if (parse->owner == IN_ARC && span_is(name, "weight") && !set_weight(parse, value))
      return false;
  }
  return true;
}

static bool open_node(Parse *parse, bool is_place, bool refers, const char **attributes) {
  const char *const id = attribute(attributes, "id"), *const ref = attribute(attributes, "ref");
  if (!id || (refers && !ref))
    return FAIL(parse->error, "the node has no %s", id ? "ref" : "id");
  const uint32_t node = pnml_node(&parse->graph, id);
  if (parse->graph.nodes.items[node].declared)
    return FAIL(parse->error, "the id \"%s\" is used twice", id);
  const uint32_t index = refers     ? pnml_node(&parse->graph, ref)
                         : is_place ? net_place(parse->net, span_of(id))
                                    : net_transition(parse->net, span_of(id));
  parse->graph.nodes.items[node] =
      (PnmlNode){true, is_place, refers, index, XML_GetCurrentLineNumber(parse->xml)};
  parse->owner = refers ? IN_REFERENCE : is_place ? IN_PLACE : IN_TRANSITION;
  parse->owner_depth = parse->depth;
  return apply_attributes(parse, attributes);
}

static bool open_arc(Parse *parse, const char **attributes) {
  const char *const source = attribute(attributes, "source");
  const char *const target = attribute(attributes, "target");
  if (!source || !target)
    return FAIL(parse->error, "the arc has no %s", source ? "target" : "source");
  const uint32_t from = pnml_node(&parse->graph, source), to = pnml_node(&parse->graph, target);
  PUSH(parse->graph.arcs, (PnmlArc){from, to, ARC_INPUT, 1, XML_GetCurrentLineNumber(parse->xml)});
  parse->owner = IN_ARC;
  parse->owner_depth = parse->depth;
  return apply_attributes(parse, attributes);
}

static bool open_net(Parse *parse, const char **attributes) {
  const char *const type = attribute(attributes, "type");
  if (parse->nets++)
    return refuse(parse, "several nets in one file");
  if (type && (strcasestr(type, "symmetric") || strcasestr(type, "highlevel") ||
               strcasestr(type, "hlpn") || strcasestr(type, "colo")))
    return FAIL(parse->error, "colours (the net's type is %s) are not supported", type);
  return true;
}

static bool open_element(Parse *parse, const char *element, const char **attributes) {
  const Span name = span_of(element);
  if (parse->depth > PNML_MOST_DEPTH)
    return FAIL(parse->error, "elements are nested more than %d deep", PNML_MOST_DEPTH);
  if (parse->skip_depth)
    return true;
  if (parse->label_depth) {
    if (span_is(name, "graphics") || span_is(name, "toolspecific"))
      parse->skip_depth = parse->depth;
    return parse->skip_depth || span_is(name, "text") || span_is(name, "value") ||
           FAIL(parse->error, "the element <%s> is not supported here", element);
  }
  if (parse->owner != IN_NET)
    return open_label(parse, element, attributes);
  if (span_is(name, "net"))
    return open_net(parse, attributes);
  if (parse->depth == 1)
    return span_is(name, "pnml") || FAIL(parse->error, "expected <pnml>, found <%s>", element);
  if (span_is(name, "place") || span_is(name, "referencePlace"))
    return open_node(parse, true, element[0] == 'r', attributes);
  if (span_is(name, "transition") || span_is(name, "referenceTransition"))
    return open_node(parse, false, element[0] == 'r', attributes);
  if (span_is(name, "arc"))
    return open_arc(parse, attributes);
  return span_is(name, "page") || open_label(parse, element, attributes);
}

static void stop(Parse *parse) {
  parse->fault_line = XML_GetCurrentLineNumber(parse->xml);
  XML_StopParser(parse->xml, XML_FALSE);
}

static void on_start(void *context, const char *name, const char **attributes) {
  Parse *const parse = context;
  parse->depth++;
  if (!parse->fault_line && !open_element(parse, local_name(name), attributes))
    stop(parse);
}

static void on_end(void *context, const char *name) {
  (void)name;
  Parse *const parse = context;
  const size_t depth = parse->depth--;
  if (depth == parse->skip_depth) {
    parse->skip_depth = 0;
  } else if (depth == parse->owner_depth) {
    parse->owner_depth = 0;
    parse->owner = IN_NET;
  } else if (depth == parse->label_depth) {
    parse->label_depth = 0;
    if (!parse->fault_line && !parse->label->apply(parse, span_trim(buffer_span(&parse->text))))
      stop(parse);
  }
}

static void on_text(void *context, const char *text, int length) {
  Parse *const parse = context;
  if (parse->label_depth && !parse->skip_depth)
    buffer_add(&parse->text, (Span){text, (size_t)length});
}

bool pnml_recognises(Span text) { return span_starts_with(span_trim(text), "<"); }

bool pnml_read(const ModelFile *file, Net *net, Error *error) {
  Parse parse = {.xml = XML_ParserCreate(NULL), .net = net, .owner = IN_NET, .error = error};
  if (!parse.xml)
    return FAIL(error, "out of memory");
  XML_SetUserData(parse.xml, &parse);
  XML_SetElementHandler(parse.xml, on_start, on_end);
  XML_SetCharacterDataHandler(parse.xml, on_text);
  bool ok = XML_Parse(parse.xml, file->text.text, (int)file->text.length, true) == XML_STATUS_OK;
  if (!ok && !parse.fault_line) {
    error_set(error, "bad XML: %s", XML_ErrorString(XML_GetErrorCode(parse.xml)));
    parse.fault_line = XML_GetCurrentLineNumber(parse.xml);
  }
  if (!ok)
    error_locate(error, file->path, parse.fault_line);
  ok = ok && pnml_join(&parse.graph, file->path, net, error);
  XML_ParserFree(parse.xml);
  pnml_graph_free(&parse.graph);
  buffer_free(&parse.text);
  buffer_free(&parse.priority);
  return ok;
}

#include "model/automata/tck.h"

#include "core/number.h"
#include "model/automata/attributes.h"

#include <inttypes.h>

enum { MOST_CLOCKS = 10000 };

typedef struct {
  Automata *automata;
  Context *context;
  Error *error;
  Lexer lexer; // over the declaration's head: what comes before its attributes
  Span attributes;
  uint32_t line, attribute_line;
} TckReader;

#define READER_FAIL(reader, ...)                                                                   \
  FAIL_AT((reader)->error, (reader)->automata->file, (reader)->line, __VA_ARGS__)

// Takes the text before the first of the bytes in `stops`, and counts its lines.
static Span take_until(Span *rest, const char *stops, uint32_t *line) {
  size_t length = 0;
  for (; length < rest->length && !(rest->text[length] && strchr(stops, rest->text[length]));
       length++)
    *line += rest->text[length] == '\n';
  const Span taken = {rest->text, length};
  *rest = (Span){rest->text + length, rest->length - length};
  return taken;
}

static bool take_byte(Span *rest, char byte) {
  if (rest->length == 0 || rest->text[0] != byte)
    return false;
  *rest = (Span){rest->text + 1, rest->length - 1};
  return true;
}

static Lexer lexer_on(const TckReader *reader, Span text, uint32_t line) {
  return lexer_start(text, DIALECT_TCHECKER, reader->automata->file, line);
}

// ---- Fields

static bool read_name(TckReader *reader, const char *wanted, Span *name) {
  return lexer_expect(&reader->lexer, ":", reader->error) &&
         lexer_expect_kind(&reader->lexer, TOKEN_NAME, wanted, name, reader->error);
}

static bool find_declared(TckReader *reader, const Names *names, const char *what, Span name,
                          uint32_t *index) {
  const size_t found = names_find(names, name);
  *index = (uint32_t)found;
  if (found != NAME_ABSENT)
    return true;
  (void)READER_FAIL(reader, "the %s \"%.*s\" has not been declared", what, SPAN_ARGS(name));
  names_suggest(names, name, reader->error);
  return false;
}

static bool read_known(TckReader *reader, const Names *names, const char *what, uint32_t *index) {
  Span name;
  return read_name(reader, "a name", &name) && find_declared(reader, names, what, name, index);
}

static bool read_new(TckReader *reader, Names *names, Span *name) {
  if (!read_name(reader, "a name", name))
    return false;
  const size_t count = names->count;
  return names_add(names, *name) == count ||
         READER_FAIL(reader, "\"%.*s\" is declared twice", SPAN_ARGS(*name));
}

static bool read_integer(TckReader *reader, const char *wanted, int64_t *value) {
  Lexer *const lexer = &reader->lexer;
  if (!lexer_expect(lexer, ":", reader->error))
    return false;
  const bool negative = !lexer_accept(lexer, "+") && lexer_accept(lexer, "-");
  Span digits;
  if (!lexer_expect_kind(lexer, TOKEN_NUMBER, wanted, &digits, reader->error))
    return false;
  if (!integer_parse(digits, value) || *value > (int64_t)INT32_MAX + negative)
    return READER_FAIL(reader, "%.*s is not an integer of 32 bits", SPAN_ARGS(digits));
  *value = negative ? -*value : *value;
  return true;
}

// ---- Attributes

typedef struct {
  Span key;
  Lexer value;
  Span text;
} Attribute;

static bool has_attribute(const TckReader *reader) {
  return lexer_on(reader, reader->attributes, 0).token.kind != TOKEN_END;
}

// Other tools' attributes are passed over, as the format asks, unless they look like a slip.
static bool next_attribute(TckReader *reader, const char *const *known, Attribute *attribute) {
  Lexer key = lexer_on(reader, reader->attributes, reader->attribute_line);
  if (!lexer_expect_kind(&key, TOKEN_NAME, "an attribute", &attribute->key, reader->error) ||
      (key.token.kind != TOKEN_END && !lexer_expect(&key, ":", reader->error)))
    return false;
  take_until(&reader->attributes, ":", &reader->attribute_line);
  take_byte(&reader->attributes, ':');
  const uint32_t line = reader->attribute_line;
  attribute->text = take_until(&reader->attributes, ":", &reader->attribute_line);
  attribute->value = lexer_on(reader, attribute->text, line);
  take_byte(&reader->attributes, ':');
  Suggestion slip = {.wrong = attribute->key};
  for (; *known; known++) {
    if (span_is(attribute->key, *known))
      return true;
    suggestion_consider(&slip, span_of(*known));
  }
  return !slip.best.text || attribute->key.length < 4 ||
         FAIL_AT(reader->error, reader->automata->file, line,
                 "unknown attribute \"%.*s\"; did you mean \"%.*s\"?", SPAN_ARGS(attribute->key),
                 SPAN_ARGS(slip.best));
}

static void add_labels(Automata *automata, Span list, Location *location) {
  while (list.length) {
    const Span label = span_trim(span_cut(&list, ','));
    if (label.length)
      PUSH(automata->labellings, (uint32_t)names_add(&automata->label_names, label));
  }
  location->labels.end = (uint32_t)automata->labellings.count;
}

static Stretch empty_at(size_t count) { return (Stretch){(uint32_t)count, (uint32_t)count}; }

// ---- Declarations

static bool read_system(TckReader *reader) {
  return lexer_expect(&reader->lexer, ":", reader->error) &&
         lexer_expect_kind(&reader->lexer, TOKEN_NAME, "a name", &(Span){0}, reader->error);
}

static bool read_event(TckReader *reader) {
  return read_new(reader, &reader->automata->event_names, &(Span){0});
}

static bool read_process(TckReader *reader) {
  if (!read_new(reader, &reader->automata->process_names, &(Span){0}))
    return false;
  PUSH(reader->automata->processes, (Process){.line = reader->line});
  return true;
}

static bool declare_elements(TckReader *reader, Span name, Declared declared) {
  Buffer element = {0};
  bool adjacent = true;
  for (uint32_t i = 0; i < declared.length; i++) {
    element.length = 0;
    buffer_add(&element, name);
    if (declared.length > 1)
      buffer_printf(&element, "[%" PRIu32 "]", i);
    const Span full = buffer_span(&element);
    const uint32_t slot =
        declared.type == TYPE_REAL
            ? context_clock(reader->context, full)
            : context_variable(reader->context, full, declared.low, declared.high);
    declared.slot = i ? declared.slot : slot;
    adjacent &= slot == declared.slot + i;
  }
  buffer_free(&element);
  PUSH(reader->automata->declared, declared);
  return adjacent || READER_FAIL(reader, "the array \"%.*s\" must be shared whole and in order",
                                 SPAN_ARGS(name));
}

static bool read_size(TckReader *reader, size_t used, int most, const char *what, int64_t *size) {
  if (!read_integer(reader, "the size", size))
    return false;
  if (*size < 1)
    return READER_FAIL(reader, "the size must be at least 1");
  return *size + (int64_t)used <= most || READER_FAIL(reader, "more than %d %s", most, what);
}

static bool read_clock(TckReader *reader) {
  int64_t size;
  Span name;
  reader->automata->timed = true;
  return read_size(reader, reader->context->clocks.count, MOST_CLOCKS, "clocks", &size) &&
         read_new(reader, &reader->automata->declared_names, &name) &&
         declare_elements(reader, name, (Declared){TYPE_REAL, 0, (uint32_t)size, 0, INT32_MAX});
}

// An integer with one possible value is a constant, and a setting replaces that value.
static bool apply_setting(TckReader *reader, Span name, Declared *declared) {
  const Setting *const setting = context_setting(reader->context, name);
  if (!setting)
    return true;
  if (!integer_parse(setting->text, &declared->initial) ||
      declared->initial != (int32_t)declared->initial)
    return FAIL(reader->error, "constant %.*s: \"%.*s\" is not an integer of 32 bits",
                SPAN_ARGS(setting->name), SPAN_ARGS(setting->text));
  if (declared->low == declared->high)
    declared->low = declared->high = declared->initial;
  return true;
}

static bool read_int(TckReader *reader) {
  Declared declared = {TYPE_INTEGER};
  int64_t size;
  Span name;
  if (!read_size(reader, reader->context->variables.count, AUTOMATA_MOST_VARIABLES, "integers",
                 &size) ||
      !read_integer(reader, "the least value", &declared.low) ||
      !read_integer(reader, "the greatest value", &declared.high) ||
      !read_integer(reader, "the initial value", &declared.initial) ||
      !read_new(reader, &reader->automata->declared_names, &name) ||
      !apply_setting(reader, name, &declared))
    return false;
  if (declared.initial < declared.low || declared.initial > declared.high)
    return READER_FAIL(reader, "%.*s starts at %" PRId64 ", outside %" PRId64 "..%" PRId64,
                       SPAN_ARGS(name), declared.initial, declared.low, declared.high);
  declared.length = (uint32_t)size;
  return declare_elements(reader, name, declared);
}

static bool read_location_attribute(TckReader *reader, Location *location) {
  static const char *const known[] = {"initial", "urgent", "committed", "labels", "invariant", 0};
  Attribute attribute;
  if (!next_attribute(reader, known, &attribute))
    return false;
  location->initial |= span_is(attribute.key, "initial");
  location->urgent |= span_is(attribute.key, "urgent");
  location->committed |= span_is(attribute.key, "committed");
  if (span_is(attribute.key, "labels"))
    add_labels(reader->automata, attribute.text, location);
  return !span_is(attribute.key, "invariant") ||
         attribute_read_guard(reader->automata, &attribute.value, &location->invariant,
                              reader->error);
}

static bool read_location(TckReader *reader) {
  Automata *const automata = reader->automata;
  Location location = {.invariant.tests = empty_at(automata->tests.count),
                       .labels = empty_at(automata->labellings.count),
                       .text = reader->attributes};
  if (!read_known(reader, &automata->process_names, "process", &location.process))
    return false;
  Process *const process = &automata->processes.items[location.process];
  location.ordinal = (uint32_t)process->locations.count;
  if (!read_new(reader, &process->location_names, &(Span){0}))
    return false;
  while (has_attribute(reader))
    if (!read_location_attribute(reader, &location))
      return false;
  automata->has_conditional_invariants |= location.invariant.condition != NULL;
  if (location.initial)
    PUSH(process->initial, location.ordinal);
  PUSH(process->locations, (uint32_t)automata->locations.count);
  PUSH(automata->locations, location);
  return true;
}

static bool read_edge_attribute(TckReader *reader, AutomatonEdge *edge) {
  static const char *const known[] = {"provided", "do", NULL};
  Attribute attribute;
  if (!next_attribute(reader, known, &attribute))
    return false;
  if (span_is(attribute.key, "provided"))
    return attribute_read_guard(reader->automata, &attribute.value, &edge->guard, reader->error);
  return !span_is(attribute.key, "do") ||
         attribute_read_statements(reader->automata, reader->context, &attribute.value, edge,
                                   reader->error);
}

static bool read_edge(TckReader *reader) {
  Automata *const automata = reader->automata;
  AutomatonEdge edge = {.order = (uint32_t)automata->edges.count,
                        .line = reader->line,
                        .guard.tests = empty_at(automata->tests.count),
                        .orders = empty_at(automata->orders.count),
                        .locals = empty_at(reader->context->variables.count),
                        .text = reader->attributes};
  uint32_t index;
  if (!read_known(reader, &automata->process_names, "process", &index))
    return false;
  const Process *const process = &automata->processes.items[index];
  if (!read_known(reader, &process->location_names, "location", &edge.source) ||
      !read_known(reader, &process->location_names, "location", &edge.target) ||
      !read_known(reader, &automata->event_names, "event", &edge.event))
    return false;
  edge.source = process->locations.items[edge.source];
  edge.target = process->locations.items[edge.target];
  while (has_attribute(reader))
    if (!read_edge_attribute(reader, &edge))
      return false;
  PUSH(automata->edges, edge);
  return true;
}

static bool read_party(TckReader *reader, size_t first) {
  Automata *const automata = reader->automata;
  Party party;
  Span event;
  if (!read_known(reader, &automata->process_names, "process", &party.process) ||
      !lexer_expect(&reader->lexer, "@", reader->error) ||
      !lexer_expect_kind(&reader->lexer, TOKEN_NAME, "an event", &event, reader->error) ||
      !find_declared(reader, &automata->event_names, "event", event, &party.event))
    return false;
  party.weak = lexer_accept(&reader->lexer, "?");
  for (size_t i = first; i < automata->parties.count; i++)
    if (automata->parties.items[i].process == party.process)
      return READER_FAIL(reader, "process \"%s\" takes part twice",
                         automata->process_names.items[party.process].text);
  PUSH(automata->parties, party);
  return true;
}

static bool read_sync(TckReader *reader) {
  Automata *const automata = reader->automata;
  const size_t first = automata->parties.count;
  do {
    if (!read_party(reader, first))
      return false;
  } while (lexer_at(&reader->lexer, ":"));
  PUSH(automata->rendezvous, (Rendezvous){{(uint32_t)first, (uint32_t)automata->parties.count}});
  return true;
}

static bool read_declaration(TckReader *reader, bool first) {
  static const struct {
    const char *keyword;
    bool (*read)(TckReader *reader);
  } kinds[] = {{"system", read_system}, {"edge", read_edge},      {"location", read_location},
               {"sync", read_sync},     {"event", read_event},    {"clock", read_clock},
               {"int", read_int},       {"process", read_process}};
  Lexer *const lexer = &reader->lexer;
  const char *wanted = first ? "\"system\"" : "clock, edge, event, int, location, process or sync";
  for (size_t i = first ? 0 : 1; i < (first ? 1 : LENGTH(kinds)); i++) {
    if (!lexer_accept(lexer, kinds[i].keyword))
      continue;
    if (!kinds[i].read(reader))
      return false;
    if (lexer->token.kind == TOKEN_END)
      return true;
    wanted = "the end of the declaration";
    break;
  }
  lexer_unexpected(lexer, wanted, reader->error);
  return false;
}

// Takes a line, or more if its attributes run on.
static bool split_declaration(TckReader *reader, Span *rest, uint32_t *line) {
  reader->line = reader->attribute_line = *line;
  reader->lexer = lexer_on(reader, take_until(rest, "{#\r\n", line), *line);
  reader->attributes = span_of("");
  if (take_byte(rest, '{')) {
    reader->attributes = take_until(rest, "{}#", line);
    if (!take_byte(rest, '}'))
      return READER_FAIL(reader, "the \"{\" is not closed");
    if (span_trim(take_until(rest, "#\r\n", line)).length || reader->lexer.token.kind == TOKEN_END)
      return READER_FAIL(reader, "attributes must end the line of their declaration");
  }
  take_until(rest, "\r\n", line);
  take_byte(rest, '\r');
  *line += take_byte(rest, '\n');
  return true;
}

bool tck_recognises(Span text) {
  while (text.length) {
    Span line = span_cut(&text, '\n');
    line = span_trim(span_cut(&line, '#'));
    if (line.length)
      return memchr(line.text, ':', line.length) &&
             span_is(span_trim(span_cut(&line, ':')), "system");
  }
  return false;
}

// TChecker's own examples use variables above their declarations, so those have the first pass.
static bool read_pass(TckReader *reader, Span rest, bool variables) {
  bool first = true;
  for (uint32_t line = 1; rest.length;) {
    if (!split_declaration(reader, &rest, &line))
      return false;
    if (reader->lexer.token.kind == TOKEN_END)
      continue;
    const bool early =
        first || lexer_at(&reader->lexer, "int") || lexer_at(&reader->lexer, "clock");
    if (early == variables && !read_declaration(reader, first))
      return false;
    first = false;
  }
  return true;
}

bool tck_read(const ModelFile *file, Automata *automata, Context *context, Error *error) {
  automata->file = file->path;
  TckReader reader = {automata, context, error};
  return read_pass(&reader, file->text, true) && read_pass(&reader, file->text, false) &&
         automata_finish(automata, context, error);
}

#include "model/net/tina.h"

#include "core/number.h"

#include <ctype.h>

typedef struct {
  const char *at, *end;
  uint64_t line;
  Net *net;
  Buffer name; // the last one taken
  Error *error;
} Scanner;

static bool is_name_byte(char c) {
  return isalnum((unsigned char)c) || c == '_' || c == '\'' || (unsigned char)c >= 0x80;
}

static bool is_line_end(char c) { return c == '\n' || c == '\r'; }

// The next byte after blanks and a comment; a newline at the end of the text.
static char peek(Scanner *scanner) {
  while (scanner->at < scanner->end && (*scanner->at == ' ' || *scanner->at == '\t'))
    scanner->at++;
  if (scanner->at < scanner->end && *scanner->at == '#')
    while (scanner->at < scanner->end && !is_line_end(*scanner->at))
      scanner->at++;
  return (char)(scanner->at == scanner->end || is_line_end(*scanner->at) ? '\n' : *scanner->at);
}

static bool accept(Scanner *scanner, const char *symbol) {
  peek(scanner);
  if (!span_starts_with((Span){scanner->at, (size_t)(scanner->end - scanner->at)}, symbol))
    return false;
  scanner->at += strlen(symbol);
  return true;
}

static bool unexpected(Scanner *scanner, const char *wanted) {
  if (peek(scanner) == '\n')
    return FAIL(scanner->error, "expected %s at the end of the line", wanted);
  int length = 1;
  while (length < 40 && scanner->at + length < scanner->end &&
         isgraph((uint8_t)scanner->at[length]))
    length++;
  return FAIL(scanner->error, "expected %s, found \"%.*s\"", wanted, length, scanner->at);
}

static Span take_word(Scanner *scanner, bool with_dots) {
  peek(scanner);
  const char *const start = scanner->at;
  while (scanner->at < scanner->end &&
         (is_name_byte(*scanner->at) || (with_dots && *scanner->at == '.')))
    scanner->at++;
  return (Span){start, (size_t)(scanner->at - start)};
}

static bool at_name(Scanner *scanner) {
  return peek(scanner) == '{' || is_name_byte(peek(scanner));
}

static bool take_name(Scanner *scanner, const char *wanted) {
  scanner->name.length = 0;
  if (!at_name(scanner))
    return unexpected(scanner, wanted);
  if (!accept(scanner, "{")) {
    buffer_add(&scanner->name, take_word(scanner, false));
    return true;
  }
  uint64_t lines = 0;
  for (; scanner->at < scanner->end && *scanner->at != '}' && *scanner->at; scanner->at++) {
    if (*scanner->at == '\\' && scanner->at + 1 < scanner->end && scanner->at[1] &&
        strchr("{}\\", scanner->at[1]))
      scanner->at++;
    lines += *scanner->at == '\n';
    buffer_add_char(&scanner->name, *scanner->at);
  }
  if (!accept(scanner, "}"))
    return FAIL(scanner->error, "this { is never closed");
  scanner->line += lines;
  return true;
}

static bool take_count(Scanner *scanner, int64_t *count) {
  if (!isdigit((unsigned char)peek(scanner)))
    return unexpected(scanner, "a number");
  return net_parse_count(take_word(scanner, true), count, scanner->error);
}

static bool take_time(Scanner *scanner, bool upper, double *time) {
  const char *const start = scanner->at;
  const Span word = take_word(scanner, true);
  *time = INFINITY;
  if ((upper && span_is(word, "w")) ||
      (number_parse(word, time) && (upper ? *time >= 0 : isfinite(*time))))
    return true;
  scanner->at = start;
  return unexpected(scanner, upper ? "a time or w" : "a time");
}

// A second interval for a transition narrows the first.
static void narrow(Timing *timing, Timing by) {
  if (by.earliest >= timing->earliest) {
    timing->earliest_open =
        by.earliest_open || (by.earliest == timing->earliest && timing->earliest_open);
    timing->earliest = by.earliest;
  }
  if (by.latest <= timing->latest) {
    timing->latest_open = by.latest_open || (by.latest == timing->latest && timing->latest_open);
    timing->latest = by.latest;
  }
}

static bool take_interval(Scanner *scanner, Timing *timing) {
  Timing written = {.earliest_open = accept(scanner, "]")};
  if (!written.earliest_open && !accept(scanner, "["))
    return true;
  if (!take_time(scanner, false, &written.earliest) ||
      !(accept(scanner, ",") || unexpected(scanner, "a comma")) ||
      !take_time(scanner, true, &written.latest))
    return false;
  written.latest_open = accept(scanner, "[");
  if (!written.latest_open && !accept(scanner, "]"))
    return unexpected(scanner, "] or [");
  narrow(timing, written);
  return !timing_is_empty(*timing) || FAIL(scanner->error, "the interval is empty");
}

static bool take_arc(Scanner *scanner, uint32_t transition, uint32_t place, ArcKind kind) {
  int64_t weight = 1;
  if (accept(scanner, "!"))
    return FAIL(scanner->error, "stopwatch arcs are not supported");
  const bool tests = accept(scanner, "?");
  if (tests && kind == ARC_OUTPUT)
    return FAIL(scanner->error, "a read or inhibitor arc must lead from a place to a transition");
  if (tests)
    kind = accept(scanner, "-") ? ARC_INHIBITOR : ARC_READ;
  if ((tests || accept(scanner, "*")) && !take_count(scanner, &weight))
    return false;
  net_add_arc(scanner->net, transition, place, kind, weight);
  return true;
}

static bool take_side(Scanner *scanner, bool of_place, uint32_t node, ArcKind kind) {
  while (at_name(scanner)) {
    if (!take_name(scanner, "a name"))
      return false;
    const Span name = buffer_span(&scanner->name);
    if (!(of_place ? take_arc(scanner, net_transition(scanner->net, name), node, kind)
                   : take_arc(scanner, node, net_place(scanner->net, name), kind)))
      return false;
  }
  return true;
}

static bool take_arcs(Scanner *scanner, bool of_place, uint32_t node) {
  return peek(scanner) == '\n' ||
         (take_side(scanner, of_place, node, of_place ? ARC_OUTPUT : ARC_INPUT) &&
          (accept(scanner, "->") || unexpected(scanner, "a name or ->")) &&
          take_side(scanner, of_place, node, of_place ? ARC_INPUT : ARC_OUTPUT));
}

static bool take_label(Scanner *scanner, size_t transition) {
  if (!take_name(scanner, "a label"))
    return false;
  if (transition != NAME_ABSENT) {
    free(scanner->net->transitions.items[transition].label);
    scanner->net->transitions.items[transition].label = span_copy(buffer_span(&scanner->name));
  }
  return true;
}

static bool read_transition(Scanner *scanner) {
  if (!take_name(scanner, "a transition's name"))
    return false;
  const uint32_t transition = net_transition(scanner->net, buffer_span(&scanner->name));
  return (!accept(scanner, ":") || take_label(scanner, transition)) &&
         take_interval(scanner, &scanner->net->transitions.items[transition].timing) &&
         take_arcs(scanner, false, transition);
}

static bool take_tokens(Scanner *scanner, uint32_t place) {
  int64_t tokens = 0;
  if (!take_count(scanner, &tokens) || !(accept(scanner, ")") || unexpected(scanner, ")")))
    return false;
  if ((scanner->net->places.items[place].tokens += tokens) <= NET_MOST_TOKENS)
    return true;
  net_overflow(scanner->net, place, scanner->error);
  return false;
}

static bool read_place(Scanner *scanner) {
  if (!take_name(scanner, "a place's name"))
    return false;
  const uint32_t place = net_place(scanner->net, buffer_span(&scanner->name));
  return (!accept(scanner, ":") || take_label(scanner, NAME_ABSENT)) &&
         (!accept(scanner, "(") || take_tokens(scanner, place)) && take_arcs(scanner, true, place);
}

typedef ARRAY(uint32_t) Indices;

static bool take_transitions(Scanner *scanner, Indices *list) {
  do {
    if (!take_name(scanner, "a transition's name"))
      return false;
    PUSH(*list, net_transition(scanner->net, buffer_span(&scanner->name)));
  } while (at_name(scanner));
  return true;
}

static bool read_priority(Scanner *scanner) {
  Net *const net = scanner->net;
  Indices left = {0}, right = {0};
  bool ok = take_transitions(scanner, &left);
  const bool above = ok && accept(scanner, ">");
  ok = ok && (above || accept(scanner, "<") || unexpected(scanner, "> or <")) &&
       take_transitions(scanner, &right) &&
       (net->priorities.count + left.count * right.count <= NET_MOST_PRIORITIES ||
        FAIL(scanner->error, "more than %d priorities", NET_MOST_PRIORITIES));
  for (size_t i = 0; ok && i < left.count; i++)
    for (size_t j = 0; j < right.count; j++)
      PUSH(net->priorities, above ? (Priority){right.items[j], left.items[i]}
                                  : (Priority){left.items[i], right.items[j]});
  free(left.items);
  free(right.items);
  return ok;
}

static bool read_label(Scanner *scanner) {
  return take_name(scanner, "a name") &&
         take_label(scanner,
                    names_find(&scanner->net->transition_names, buffer_span(&scanner->name)));
}

static bool read_note(Scanner *scanner) {
  return take_name(scanner, "a note's name") && take_name(scanner, "0 or 1") &&
         take_name(scanner, "a note's text");
}

static bool read_title(Scanner *scanner) {
  if (peek(scanner) == '{')
    return take_name(scanner, "the net's name");
  while (peek(scanner) != '\n')
    scanner->at++;
  return true;
}

typedef bool Declaration(Scanner *scanner);

static Declaration *take_keyword(Scanner *scanner) {
  static const struct {
    const char *keyword;
    Declaration *read;
  } declarations[] = {{"tr", read_transition}, {"pl", read_place}, {"pr", read_priority},
                      {"lb", read_label},      {"nt", read_note},  {"net", read_title}};
  const Span word = take_word(scanner, false);
  for (size_t i = 0; i < LENGTH(declarations); i++)
    if (span_is_caseless(word, declarations[i].keyword))
      return declarations[i].read;
  scanner->at = word.text;
  return NULL;
}

// Moves to the next line that holds something; false at the end.
static bool skip_empty_lines(Scanner *scanner) {
  while (peek(scanner) == '\n' && scanner->at < scanner->end) {
    if (!accept(scanner, "\r\n"))
      scanner->at++;
    scanner->line++;
  }
  return scanner->at < scanner->end;
}

bool tina_recognises(Span text) {
  Scanner scanner = {text.text, text.text + text.length};
  return skip_empty_lines(&scanner) && take_keyword(&scanner) && at_name(&scanner);
}

bool tina_read(const ModelFile *file, Net *net, Error *error) {
  Scanner scanner = {file->text.text, file->text.text + file->text.length, 1, net, {0}, error};
  bool ok = true;
  while (ok && skip_empty_lines(&scanner)) {
    Declaration *const read = take_keyword(&scanner);
    ok = (read ? read(&scanner) : unexpected(&scanner, "tr, pl, pr, lb, nt or net")) &&
         (peek(&scanner) == '\n' || unexpected(&scanner, "the end of the line"));
  }
  if (!ok)
    error_locate(error, file->path, scanner.line);
  buffer_free(&scanner.name);
  return ok;
}

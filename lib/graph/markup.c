#include "graph/markup.h"

#include "graph/label.h"

#include <ctype.h>
#include <expat.h>

enum { MAX_MARKUP_DEPTH = 32 };

typedef enum { CELL, STYLED, TABLE, ROW, BREAK, RULE, DIVIDER, UNKNOWN } Element;

typedef struct {
  Element element;
  bool has_text, has_table; // directly, or inside styles
  bool has_part;            // a row or cell, since the start or the last rule
} Open;

typedef struct {
  Buffer *out;
  Open open[MAX_MARKUP_DEPTH];
  size_t depth;
  bool bad;
} Rewriter;

static bool is_listed(const char *list, const char *word) {
  for (Span rest = span_of(list); rest.length;)
    if (span_is_caseless(span_cut(&rest, ' '), word))
      return true;
  return false;
}

static Element element_named(const char *name) {
  static const char *const names[] = {[CELL] = "td",     [STYLED] = "font b i u o s sub sup",
                                      [TABLE] = "table", [ROW] = "tr",
                                      [BREAK] = "br",    [RULE] = "hr",
                                      [DIVIDER] = "vr"};
  Element element = CELL;
  while (element < UNKNOWN && !is_listed(names[element], name))
    element++;
  return element;
}

static bool holds_content(const Open *open) {
  return open->element == CELL || open->element == STYLED;
}

// Whether the element may come next, which is then noted in its parent.
static bool admit(Rewriter *rewriter, Element element) {
  Open *const parent = &rewriter->open[rewriter->depth - 1];
  const bool had_part = parent->has_part;
  parent->has_part = element == ROW || element == CELL;
  switch (element) {
  case STYLED:
    return holds_content(parent);
  case BREAK:
    parent->has_text = true;
    return holds_content(parent);
  case TABLE:
    // Graphviz allows one style around a table.
    return parent->element == CELL || (parent->element == STYLED && parent[-1].element == CELL);
  case ROW:
  case RULE:
    return parent->element == TABLE && (element == ROW || had_part);
  case CELL:
  case DIVIDER:
    return parent->element == ROW && (element == CELL || had_part);
  default:
    return false;
  }
}

static bool is_plain_attribute(const char *name, const char *value) {
  for (const char *c = value; *c; c++)
    if (!isalnum((unsigned char)*c) && !strchr(" #.,:;-_", *c))
      return false;
  return is_listed(
      "align balign bgcolor border cellborder cellpadding cellspacing color colspan "
      "columns face fixedsize gradientangle height point-size rows rowspan sides style "
      "valign width",
      name);
}

static bool is_void(Element element) { return element >= BREAK; }

static void start_element(void *context, const char *name, const char **attributes) {
  Rewriter *const rewriter = context;
  const Element element = element_named(name);
  rewriter->bad = rewriter->bad || rewriter->depth == MAX_MARKUP_DEPTH ||
                  (rewriter->depth && !admit(rewriter, element));
  if (rewriter->bad)
    return;
  rewriter->open[rewriter->depth] = (Open){element};
  if (rewriter->depth++ == 0)
    return;
  buffer_printf(rewriter->out, "<%s", name);
  for (; *attributes; attributes += 2) {
    rewriter->bad |= !is_plain_attribute(attributes[0], attributes[1]);
    buffer_printf(rewriter->out, " %s=\"%s\"", attributes[0], attributes[1]);
  }
  buffer_add_text(rewriter->out, is_void(element) ? "/>" : ">");
}

static void end_element(void *context, const char *name) {
  Rewriter *const rewriter = context;
  if (rewriter->bad)
    return;
  const Open *const closed = &rewriter->open[--rewriter->depth];
  const bool is_empty = !closed->has_text && !closed->has_table;
  const bool may_be_empty = closed->element == CELL && rewriter->depth;
  if (holds_content(closed))
    rewriter->bad = (closed->has_text && closed->has_table) || (is_empty && !may_be_empty);
  else
    rewriter->bad = !is_void(closed->element) && !closed->has_part;
  if (rewriter->depth == 0)
    return;
  Open *const parent = &rewriter->open[rewriter->depth - 1];
  const bool styles = closed->element == STYLED;
  const bool brings_table = closed->element == TABLE || (styles && closed->has_table);
  rewriter->bad |= brings_table && (parent->has_table || (styles && is_listed("s sub sup", name)));
  parent->has_table |= brings_table;
  parent->has_text |= styles && closed->has_text;
  if (!is_void(closed->element))
    buffer_printf(rewriter->out, "</%s>", name);
}

// Whether text may come here.
static bool admit_text(Rewriter *rewriter) {
  rewriter->bad = rewriter->bad || !holds_content(&rewriter->open[rewriter->depth - 1]);
  if (!rewriter->bad)
    rewriter->open[rewriter->depth - 1].has_text = true;
  return !rewriter->bad;
}

static void character_data(void *context, const char *text, int length) {
  Rewriter *const rewriter = context;
  const Span data = {text, (size_t)length};
  if (rewriter->bad)
    return;
  const Open *const open = &rewriter->open[rewriter->depth - 1];
  if (span_trim(data).length == 0)
    buffer_add_text(rewriter->out, open->has_text ? " " : "");
  else if (admit_text(rewriter))
    label_escape_html(rewriter->out, data);
}

// Graphviz knows HTML 4's names, and fails on any other. These are the ones that labels use.
static void named_character(void *context, const char *name, int is_parameter) {
  static const char known[] =
      "nbsp alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi pi rho sigma "
      "tau upsilon phi chi psi omega Gamma Delta Theta Lambda Xi Pi Sigma Phi Psi Omega le ge ne "
      "larr rarr harr uarr darr rArr infin times divide plusmn minus middot deg micro sum and or "
      "not isin cap cup empty prime hellip ndash mdash eacute egrave agrave auml ouml uuml szlig";
  Rewriter *const rewriter = context;
  rewriter->bad |= is_parameter || !span_is_among(span_of(name), known);
  if (admit_text(rewriter))
    buffer_printf(rewriter->out, "&%s;", name);
}

bool markup_rewrite(Span markup, Buffer *out) {
  Rewriter rewriter = {out};
  Buffer document = {0};
  buffer_add_text(&document, "<td>");
  buffer_add(&document, markup);
  buffer_add_text(&document, "</td>");

  XML_Parser parser = XML_ParserCreate("UTF-8");
  XML_SetUserData(parser, &rewriter);
  XML_UseForeignDTD(parser, XML_TRUE); // so that unknown names reach the handler
  XML_SetElementHandler(parser, start_element, end_element);
  XML_SetCharacterDataHandler(parser, character_data);
  XML_SetSkippedEntityHandler(parser, named_character);
  const bool parsed =
      XML_Parse(parser, document.text, (int)document.length, XML_TRUE) == XML_STATUS_OK;
  XML_ParserFree(parser);
  buffer_free(&document);
  return parsed && !rewriter.bad;
}

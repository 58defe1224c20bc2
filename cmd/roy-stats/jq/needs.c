// A program made only of paths, literals, operators, brackets and conditionals reads its input
// through those paths alone. What follows a pipe sees only the values before it, so it may be
// anything; we only have to find where it ends.
#include "needs.h"

#include "words.h"

typedef struct {
  const char *at;
  Needs *needs;
  size_t depth;       // open brackets and conditionals
  size_t piped_depth; // the depth of the pipe that we are after, or 0
} Scan;

static size_t child_named(Needs *needs, size_t parent, Span key) {
  for (size_t i = needs->nodes.items[parent].child; i; i = needs->nodes.items[i].sibling)
    if (span_equal(needs->nodes.items[i].key, key))
      return i;
  PUSH(needs->nodes, (Need){.key = key, .sibling = needs->nodes.items[parent].child});
  return needs->nodes.items[parent].child = needs->nodes.count - 1;
}

static void take_path(Scan *scan) {
  size_t node = 0;
  while (starts_path(scan->at)) {
    scan->at++;
    const Span key = take_word(&scan->at);
    if (!scan->piped_depth)
      node = child_named(scan->needs, node, key);
  }
  if (node)
    scan->needs->nodes.items[node].whole = true;
}

// False for a string with a program inside it.
static bool take_string(Scan *scan) {
  for (scan->at++; *scan->at != '"'; scan->at++) {
    const bool escaped = *scan->at == '\\';
    scan->at += escaped;
    if (*scan->at == '\0' || (escaped && *scan->at == '('))
      return false;
  }
  scan->at++;
  return true;
}

static void end_clause(Scan *scan) {
  if (scan->piped_depth == scan->depth)
    scan->piped_depth = 0;
}

static bool close_bracket(Scan *scan) {
  end_clause(scan);
  return --scan->depth > 0;
}

static bool take_keyword(Scan *scan) {
  const Span word = take_word(&scan->at);
  if (span_is(word, "end"))
    return close_bracket(scan);
  if (span_is(word, "if"))
    scan->depth++;
  else if (span_is(word, "then") || span_is(word, "elif") || span_is(word, "else"))
    end_clause(scan);
  else if (!scan->piped_depth)
    return span_is(word, "and") || span_is(word, "or") || span_is(word, "true") ||
           span_is(word, "false") || span_is(word, "null");
  return true;
}

static bool take_sign(Scan *scan) {
  const char sign = *scan->at++;
  if (strchr("<>=!", sign) && *scan->at == '=') {
    scan->at++;
    return true;
  }
  if (sign == '(' || sign == '[')
    scan->depth++;
  else if (sign == ')' || sign == ']')
    return close_bracket(scan);
  else if (sign == '|' && *scan->at != '=')
    scan->piped_depth = scan->piped_depth ? scan->piped_depth : scan->depth;
  else
    return strchr("+-*/%<>,?", sign) || (scan->piped_depth && strchr(".;", sign));
  return true;
}

static bool take_token(Scan *scan) {
  if (*scan->at == '"')
    return take_string(scan);
  if (starts_word(*scan->at))
    return take_keyword(scan);
  if (starts_path(scan->at))
    take_path(scan);
  else if (isdigit((unsigned char)*scan->at))
    scan->at += strspn(scan->at, "0123456789.eE");
  else
    return take_sign(scan);
  return true;
}

Needs needs_of(const char *program) {
  Needs needs = {0};
  PUSH(needs.nodes, (Need){.key = span_of("")});
  Scan scan = {.at = skip_spaces(program), .needs = &needs, .depth = 1};
  bool understood = *scan.at != '\0';
  while (understood && *scan.at && scan.piped_depth != 1) {
    understood = take_token(&scan);
    scan.at = skip_spaces(scan.at);
  }
  needs.nodes.items[0].whole = !understood;
  return needs;
}

bool program_mentions(const char *program, const char *word) {
  for (const char *at = strstr(program, word); at; at = strstr(at + 1, word))
    if ((at == program || !in_word(at[-1])) && !in_word(at[strlen(word)]))
      return true;
  return false;
}

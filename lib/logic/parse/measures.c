// What only queries have: E and A, PRISM's P, R, S and T, coalitions and filters.
#include "logic/parse/parse.h"

static const Mode prism_mode = {.loose_until = true, .loose_prefix = true};

// The letter of P, Pmin, Pmax and their like, or 0.
static int measure_letter(Token token, Optimum *optimum) {
  if (token.kind != TOKEN_NAME || !strchr("PRST", token.text.text[0]))
    return 0;
  const Span rest = {token.text.text + 1, token.text.length - 1};
  *optimum = span_is(rest, "min") ? OPTIMUM_MIN : span_is(rest, "max") ? OPTIMUM_MAX : OPTIMUM_NONE;
  return rest.length == 0 || *optimum != OPTIMUM_NONE ? token.text.text[0] : 0;
}

bool parse_at_measure(const Parser *parser) {
  Lexer ahead = *parser->lexer, after;
  Optimum optimum;
  if (lexer_at(&ahead, "<<"))
    return true;
  if (!measure_letter(ahead.token, &optimum))
    return false;
  lexer_take(&ahead);
  if (lexer_at(&ahead, "{") || lexer_at(&ahead, "min") || lexer_at(&ahead, "max") ||
      token_is(lexer_peek(&ahead), "?"))
    return true;
  ExprKind comparison;
  return parse_is_comparison(&ahead, &comparison) && parse_skip_limit(parser, &ahead, &after) &&
         lexer_at(&after, "[");
}

static bool parse_coalition(Parser *parser, Measure *measure) {
  Lexer *const lexer = parser->lexer;
  ARRAY(Span) players = {0};
  while (lexer->token.kind == TOKEN_NAME || lexer->token.kind == TOKEN_NUMBER ||
         lexer->token.kind == TOKEN_QUOTED) {
    PUSH(players, token_content(lexer_take(lexer)));
    if (!lexer_accept(lexer, ","))
      break;
  }
  measure->has_coalition = true;
  measure->players = arena_copy(parser->arena, players.items, players.count * sizeof(Span));
  measure->player_count = players.count;
  free(players.items);
  return parse_expect(parser, ">>");
}

static bool parse_question(Parser *parser, Measure *measure) {
  Lexer *const lexer = parser->lexer;
  if (lexer_accept(lexer, "min"))
    measure->optimum = OPTIMUM_MIN;
  else if (lexer_accept(lexer, "max"))
    measure->optimum = OPTIMUM_MAX;
  if (lexer_accept(lexer, "="))
    return parse_expect(parser, "?");
  if (!parse_is_comparison(lexer, &measure->comparison) || measure->comparison < EXPR_LESS) {
    lexer_unexpected(lexer, "=? or a threshold such as >=0.9", parser->error);
    return false;
  }
  lexer_take(lexer);
  measure->threshold = parse_limit(parser);
  return measure->threshold != NULL;
}

static const Expr *parse_reward_body(Parser *parser) {
  Lexer *const lexer = parser->lexer;
  const Token first = lexer->token, second = lexer_peek(lexer);
  const bool alone = token_is(second, "]") || token_is(second, "{");
  Expr shape = {0};
  if (token_is(first, "S") && alone)
    shape.kind = EXPR_LONG_RUN;
  else if (token_is(first, "C") && (alone || token_is(second, "<=")))
    shape.kind = EXPR_CUMULATIVE;
  else if (token_is(first, "I") && token_is(second, "="))
    shape.kind = EXPR_INSTANT;
  else
    return parse_full(parser);
  lexer_take(lexer);
  return parse_bound(parser, &shape.bound) ? parse_node(parser, first, shape) : NULL;
}

// The older way to write a filter: P=? [ F a {states}{max} ].
static bool parse_braced_filter(Parser *parser, const Expr **states, Span *name) {
  *name = span_of("state");
  *states = parse_nested(parser, prism_mode, parse_full);
  if (!*states || !parse_expect(parser, "}"))
    return false;
  for (bool again = false; lexer_accept(parser->lexer, "{"); again = true) {
    if (!lexer_expect_kind(parser->lexer, TOKEN_NAME, "min or max", name, parser->error) ||
        !parse_expect(parser, "}"))
      return false;
    if (again)
      *name = span_of("range");
  }
  return true;
}

// After a syntax error in the brackets, names this cause of it: F^{rew<=r} or F{"name"}<=r.
static const Expr *explain_reward_bound(Parser *parser, Lexer inside) {
  while (inside.token.kind != TOKEN_END && !lexer_at(&inside, "]")) {
    const Token token = lexer_take(&inside);
    const bool is_operator = token_is(token, "F") || token_is(token, "G") || token_is(token, "U");
    if ((is_operator || token_is(token, "^")) && lexer_at(&inside, "{"))
      return PARSE_FAIL(parser, "bounds on rewards, as in F^{rew<=r}, are not supported");
  }
  return NULL;
}

static const Expr *parse_brackets(Parser *parser, Token first, Expr shape) {
  if (!parse_expect(parser, "["))
    return NULL;
  const Lexer inside = *parser->lexer;
  const Expr *const body =
      parse_nested(parser, prism_mode, shape.kind == EXPR_REWARD ? parse_reward_body : parse_full);
  const Expr *states = NULL;
  Span filter = {0};
  if (!body ||
      (lexer_accept(parser->lexer, "{") && !parse_braced_filter(parser, &states, &filter)) ||
      !parse_expect(parser, "]"))
    return explain_reward_bound(parser, inside);
  shape.count = 1;
  shape.operands = &body;
  const Expr *const operands[] = {parse_node(parser, first, shape), states};
  if (!states)
    return operands[0];
  return parse_node(parser, first,
                    (Expr){.kind = EXPR_FILTER, .name = filter, .count = 2, .operands = operands});
}

const Expr *parse_measure(Parser *parser) {
  Lexer *const lexer = parser->lexer;
  const Token first = lexer->token;
  Measure *const measure = arena_allocate(parser->arena, sizeof *measure);
  if (lexer_accept(lexer, "<<") && !parse_coalition(parser, measure))
    return NULL;
  const int letter = measure_letter(lexer->token, &measure->optimum);
  if (!letter) {
    lexer_unexpected(lexer, "P or R after the players", parser->error);
    return NULL;
  }
  lexer_take(lexer);
  measure->time = letter == 'T';
  if (letter == 'R' && lexer_accept(lexer, "{")) {
    measure->reward = parse_limit(parser);
    if (!measure->reward || !parse_expect(parser, "}"))
      return NULL;
  }
  if (!parse_question(parser, measure))
    return NULL;
  const ExprKind kind = letter == 'P'   ? EXPR_PROBABILITY
                        : letter == 'S' ? EXPR_STEADY
                                        : EXPR_REWARD;
  return parse_brackets(parser, first, (Expr){.kind = kind, .measure = measure});
}

const Expr *parse_quantified(Parser *parser) {
  const Token first = lexer_take(parser->lexer);
  const bool square = token_is(lexer_take(parser->lexer), "[");
  const Mode mode = {.loose_until = true, .loose_prefix = square || parser->mode.loose_prefix};
  const Expr *const path = parse_nested(parser, mode, parse_full);
  if (!path || !parse_expect(parser, square ? "]" : ")"))
    return NULL;
  Expr shape = {
      .kind = token_is(first, "E") ? EXPR_EXISTS : EXPR_FORALL, .count = 1, .operands = &path};
  if (square && !path->temporal) {
    shape.kind = EXPR_INDEX;
    shape.name = first.text;
  }
  return parse_node(parser, first, shape);
}

const Expr *parse_filter(Parser *parser, Token first) {
  Lexer *const lexer = parser->lexer;
  const Expr *operands[2];
  Expr shape = {.kind = EXPR_FILTER, .operands = operands};
  if (lexer_accept(lexer, "+"))
    shape.name = span_of("sum");
  else if (lexer_accept(lexer, "&"))
    shape.name = span_of("forall");
  else if (lexer_accept(lexer, "|"))
    shape.name = span_of("exists");
  else if (!lexer_expect_kind(lexer, TOKEN_NAME, "a filter such as max", &shape.name,
                              parser->error))
    return NULL;
  do {
    if (!parse_expect(parser, ","))
      return NULL;
    operands[shape.count] = parse_nested(parser, (Mode){.plain = parser->mode.plain}, parse_full);
    if (!operands[shape.count++])
      return NULL;
  } while (shape.count < 2 && lexer_at(lexer, ","));
  return parse_expect(parser, ")") ? parse_node(parser, first, shape) : NULL;
}

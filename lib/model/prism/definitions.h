// Constants, formulas and labels, which models and properties files declare alike. The table starts
// as {0}, and borrows the text and the expressions.
#ifndef ROY_MODEL_PRISM_DEFINITIONS_H
#define ROY_MODEL_PRISM_DEFINITIONS_H

#include "logic/parser.h"
#include "logic/term.h"
#include "model/context.h"

typedef enum { PRISM_CONSTANT, PRISM_FORMULA, PRISM_LABEL } PrismDefinitionKind;

typedef struct {
  PrismDefinitionKind kind;
  Span name;
  uint32_t line;
  Type type;        // a constant's
  const Expr *body; // NULL for a constant that has no value yet
} PrismDefinition;

typedef struct {
  Names names[2]; // plain, and of labels
  ARRAY(PrismDefinition) items[2];
} Definitions;

// Whether one starts at the next token.
bool prism_at_definition(const Lexer *lexer);
bool prism_parse_definition(Definitions *definitions, Arena *arena, Lexer *lexer, Error *error);

bool prism_define(Definitions *definitions, PrismDefinition definition, const char *file,
                  Error *error);

// NULL if there is none.
PrismDefinition *prism_definition(const Definitions *definitions, Span name, bool label);

// Gives constants the values that the user has set.
bool prism_apply_settings(Definitions *definitions, Context *context, Arena *arena,
                          const char *file, Error *error);

void prism_definitions_free(Definitions *definitions);

// Takes a name for something new. `wanted` is for the message.
bool prism_take_name(Lexer *lexer, const char *wanted, Token *name, Error *error);

#endif

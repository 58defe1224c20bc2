// A file in the PRISM language, as written. It owns its lists, and borrows the text and the arena
// that holds its expressions.
#ifndef ROY_MODEL_PRISM_SYNTAX_H
#define ROY_MODEL_PRISM_SYNTAX_H

#include "model/prism/definitions.h"

typedef enum { PRISM_MDP, PRISM_DTMC, PRISM_CTMC, PRISM_SMG } PrismType;

// A stretch of one of the syntax's lists.
typedef struct {
  size_t first, end;
} Stretch;

typedef struct {
  Token name;
  Type type;
  const Expr *low, *high; // NULL for bool and int
  const Expr *initial;    // may be NULL
} VariableSyntax;

typedef struct {
  Token variable;
  const Expr *value;
} AssignmentSyntax;

typedef struct {
  const Expr *weight; // NULL for 1
  Stretch assignments;
} BranchSyntax;

typedef struct {
  Span action; // may be empty
  uint32_t line;
  const Expr *guard;
  Stretch branches;
} CommandSyntax;

typedef struct {
  Token name;
  Stretch variables, commands; // a copy's are its base's
  Token base;                  // a copy's; otherwise its text is empty
  Names renamed;
  ARRAY(Span) new_names; // by entry in `renamed`
} ModuleSyntax;

typedef struct {
  bool on_action;
  Span action; // may be empty
  const Expr *guard, *value;
} RewardItemSyntax;

typedef struct {
  Token name; // its text may be empty
  Stretch items;
} RewardsSyntax;

typedef struct {
  size_t player;
  Token name;
  bool is_action; // or a module
} PossessionSyntax;

typedef struct {
  const char *file;
  PrismType type;
  Definitions definitions;
  const Expr *initial; // init ... endinit, or NULL
  ARRAY(VariableSyntax) globals, variables;
  ARRAY(AssignmentSyntax) assignments;
  ARRAY(BranchSyntax) branches;
  ARRAY(CommandSyntax) commands;
  ARRAY(ModuleSyntax) modules;
  Names module_names, players;
  ARRAY(RewardItemSyntax) reward_items;
  ARRAY(RewardsSyntax) rewards;
  ARRAY(PossessionSyntax) possessions;
} PrismSyntax;

// The syntax starts as {0}; free it whether or not this succeeds.
bool prism_parse(PrismSyntax *syntax, Arena *arena, Span text, const char *file, Error *error);
void prism_syntax_free(PrismSyntax *syntax);

// Whether the text starts as a PRISM model does.
bool prism_recognises(Span text);

// The name as it is in a module, which may be NULL.
Span prism_renamed(const ModuleSyntax *module, Span name);

#endif

// The context: the names and the anatomy of the states of a model, or of a network of models. It
// owns its names. Start it with context_init; it must not move afterwards.
#ifndef ROY_MODEL_CONTEXT_H
#define ROY_MODEL_CONTEXT_H

#include "core/buffer.h"
#include "core/memory.h"
#include "core/names.h"
#include "roy/model.h"

// A value that the user gave with -c or in a job's sample. The text is a number, true or false.
typedef struct {
  Span name, text;
  bool used; // one that no reader takes is an error
} Setting;

typedef ARRAY(Setting) Settings;

typedef enum { SYMBOL_VARIABLE, SYMBOL_CLOCK } SymbolKind;

typedef struct {
  SymbolKind kind;
  uint32_t index;
} Symbol;

typedef struct {
  Span name;
  int64_t low, high;
  bool boolean;
  bool hidden;             // left out of rows
  const Span *value_names; // what rows show for its values, from 0; borrowed, or NULL
} Variable;

// An action that is taken as part of another. Inner ones come first.
typedef struct {
  uint32_t part, whole;
} Joined;

typedef struct {
  RoyContext public; // first, so that its functions find the rest

  Names names; // of variables and clocks, with their scopes
  ARRAY(Symbol) symbols;
  ARRAY(Variable) variables;
  ARRAY(Span) clocks; // a hidden clock's name is empty
  uint32_t storage_count;
  Names actions, rewards, players;
  ARRAY(Joined) joined;
  ARRAY(uint32_t) shared; // variables, of all networks

  Buffer scope; // "pump1." inside that instance
  Buffer scoped;
  Settings *settings; // borrowed; may be NULL
  Names settable;     // every name that a reader has asked for, for suggestions

  bool failed;
  Error fault;
} Context;

void context_init(Context *context, Settings *settings);
void context_free(Context *context);

// Declarations from here on get "NAME." before them. Returns what context_leave needs.
size_t context_enter(Context *context, Span name);
void context_leave(Context *context, size_t outer);

// A name that is declared again gives the same index; a variable's range then covers both.
uint32_t context_variable(Context *context, Span name, int64_t low, int64_t high);
uint32_t context_flag(Context *context, Span name);
uint32_t context_clock(Context *context, Span name);
uint32_t context_storage(Context *context);
uint32_t context_action(Context *context, Span name);
uint32_t context_reward(Context *context, Span name);
uint32_t context_player(Context *context, Span name);

// One without a name.
uint32_t context_hidden_variable(Context *context, int64_t low, int64_t high);

// Makes a name in the current scope stand for an existing variable or clock: this is sharing.
void context_alias(Context *context, Span name, Symbol symbol);

// Adds, to the actions that are marked, all those that they take part in.
void context_mark_wholes(const Context *context, bool *marked);

// By full name; NULL if there is none.
const Symbol *context_find(const Context *context, Span name);

// The user's value for a name in the current scope, now marked as used; or NULL.
const Setting *context_setting(Context *context, Span name);

// Fails, with a suggestion, if a setting has not been used.
bool context_check_settings(const Context *context, Error *error);

#endif

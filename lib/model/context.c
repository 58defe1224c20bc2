#include "model/context.h"

#include "core/number.h"

static Span scoped(Context *context, Span name) {
  context->scoped.length = 0;
  buffer_add(&context->scoped, buffer_span(&context->scope));
  buffer_add(&context->scoped, name);
  return buffer_span(&context->scoped);
}

static void fail(Context *context, const char *message, Span name) {
  if (!context->failed)
    error_set(&context->fault, "\"%.*s\" %s", SPAN_ARGS(name), message);
  context->failed = true;
}

// The symbol that the name has, which is `fresh` if it had none. *stored is the full name.
static Symbol declare(Context *context, Span name, Symbol fresh, Span *stored) {
  const size_t number = names_add(&context->names, scoped(context, name));
  if (number == context->symbols.count)
    PUSH(context->symbols, fresh);
  *stored = context->names.items[number];
  if (context->symbols.items[number].kind == fresh.kind)
    return context->symbols.items[number];
  fail(context, "is both a variable and a clock", *stored);
  return fresh;
}

static uint32_t declare_variable(Context *context, Span name, Variable variable) {
  const Symbol fresh = {SYMBOL_VARIABLE, (uint32_t)context->variables.count};
  const uint32_t index = declare(context, name, fresh, &variable.name).index;
  if (variable.low > variable.high)
    fail(context, "has an empty range", variable.name);
  if (index == fresh.index)
    PUSH(context->variables, variable);
  Variable *const known = &context->variables.items[index];
  known->low = variable.low < known->low ? variable.low : known->low;
  known->high = variable.high > known->high ? variable.high : known->high;
  known->boolean &= variable.boolean;
  return index;
}

uint32_t context_variable(Context *context, Span name, int64_t low, int64_t high) {
  return declare_variable(context, name, (Variable){.low = low, .high = high});
}

uint32_t context_flag(Context *context, Span name) {
  return declare_variable(context, name, (Variable){.high = 1, .boolean = true});
}

uint32_t context_hidden_variable(Context *context, int64_t low, int64_t high) {
  PUSH(context->variables, (Variable){span_of(""), low, high, .hidden = true});
  return (uint32_t)context->variables.count - 1;
}

uint32_t context_clock(Context *context, Span name) {
  const Symbol fresh = {SYMBOL_CLOCK, (uint32_t)context->clocks.count};
  Span stored = span_of("");
  const uint32_t index = name.length ? declare(context, name, fresh, &stored).index : fresh.index;
  if (index == fresh.index)
    PUSH(context->clocks, stored);
  return index;
}

uint32_t context_storage(Context *context) { return context->storage_count++; }

uint32_t context_action(Context *context, Span name) {
  return (uint32_t)names_add(&context->actions, scoped(context, name));
}

uint32_t context_reward(Context *context, Span name) {
  return (uint32_t)names_add(&context->rewards, scoped(context, name));
}

uint32_t context_player(Context *context, Span name) {
  return (uint32_t)names_add(&context->players, scoped(context, name));
}

void context_alias(Context *context, Span name, Symbol symbol) {
  Span stored;
  declare(context, name, symbol, &stored);
}

void context_mark_wholes(const Context *context, bool *marked) {
  for (size_t i = 0; i < context->joined.count; i++)
    marked[context->joined.items[i].whole] |= marked[context->joined.items[i].part];
}

const Symbol *context_find(const Context *context, Span name) {
  const size_t number = names_find(&context->names, name);
  return number == NAME_ABSENT ? NULL : &context->symbols.items[number];
}

size_t context_enter(Context *context, Span name) {
  const size_t outer = context->scope.length;
  buffer_add(&context->scope, name);
  buffer_add_char(&context->scope, '.');
  return outer;
}

void context_leave(Context *context, size_t outer) { context->scope.length = outer; }

const Setting *context_setting(Context *context, Span name) {
  if (!context->settings || context->settings->count == 0)
    return NULL;
  const Span full = scoped(context, name);
  names_add(&context->settable, full);
  const Setting *last = NULL;
  for (size_t i = 0; i < context->settings->count; i++)
    if (span_equal(context->settings->items[i].name, full)) {
      context->settings->items[i].used = true;
      last = &context->settings->items[i];
    }
  return last;
}

bool context_check_settings(const Context *context, Error *error) {
  for (size_t i = 0; context->settings && i < context->settings->count; i++) {
    const Setting *const setting = &context->settings->items[i];
    if (setting->used)
      continue;
    error_set(error, "the model has no constant \"%.*s\"", SPAN_ARGS(setting->name));
    names_suggest(&context->settable, setting->name, error);
    return false;
  }
  return true;
}

// The same functions, as plug-ins see them.

static uint32_t public_variable(RoyContext *context, const char *name, int64_t low, int64_t high) {
  return context_variable((Context *)context, span_of(name), low, high);
}

static uint32_t public_flag(RoyContext *context, const char *name) {
  return context_flag((Context *)context, span_of(name));
}

static uint32_t public_clock(RoyContext *context, const char *name) {
  return context_clock((Context *)context, span_of(name ? name : ""));
}

static uint32_t public_storage(RoyContext *context) { return context_storage((Context *)context); }

static uint32_t public_action(RoyContext *context, const char *name) {
  return context_action((Context *)context, span_of(name));
}

static uint32_t public_reward(RoyContext *context, const char *name) {
  return context_reward((Context *)context, span_of(name));
}

static uint32_t public_player(RoyContext *context, const char *name) {
  return context_player((Context *)context, span_of(name));
}

static double public_constant(RoyContext *context, const char *name, double usual) {
  const Setting *const setting = context_setting((Context *)context, span_of(name));
  if (!setting)
    return usual;
  double value = span_is(setting->text, "true");
  if (value == 0 && !span_is(setting->text, "false") && !number_parse(setting->text, &value))
    fail((Context *)context, "must be set to a number", setting->name);
  return value;
}

static void public_fail(RoyContext *public, const char *message) {
  Context *const context = (Context *)public;
  if (!context->failed)
    error_set(&context->fault, "%s", message);
  context->failed = true;
}

void context_init(Context *context, Settings *settings) {
  *context = (Context){.public = {public_variable, public_flag, public_clock, public_storage,
                                  public_action, public_reward, public_player, public_constant,
                                  public_fail},
                       .settings = settings};
}

void context_free(Context *context) {
  names_free(&context->names);
  free(context->symbols.items);
  free(context->variables.items);
  free(context->clocks.items);
  names_free(&context->actions);
  free(context->joined.items);
  free(context->shared.items);
  names_free(&context->rewards);
  names_free(&context->players);
  names_free(&context->settable);
  buffer_free(&context->scope);
  buffer_free(&context->scoped);
}

#include "model/prism/compiler.h"

#include "model/explore/bits.h"

#include <inttypes.h>

typedef struct {
  PrismCompiler *compiler;
  unsigned used_bits;     // of the last word
  ARRAY(int64_t) initial; // by field
} Layout;

static bool constant(const PrismScope *scope, const Expr *expr, Type type, int64_t *value) {
  double number = (double)*value;
  if (expr && !term_compile_constant(&scope->scope, expr, type, &number, scope->compiler->error))
    return false;
  if (expr && (number < INT32_MIN || number > INT32_MAX))
    return EXPR_FAIL(expr, scope->compiler->error, "%.*s does not fit in 32 bits", EXPR_ARGS(expr));
  *value = (int64_t)number;
  return true;
}

// No field crosses from one word into the next.
static void add_field(Layout *layout, uint32_t slot, int64_t low, int64_t high) {
  PrismProgram *const program = layout->compiler->program;
  const uint64_t span = (uint64_t)(high - low);
  const unsigned bits = bits_for(span);
  if (layout->used_bits + bits > 64) {
    program->width++;
    layout->used_bits = 0;
  }
  PUSH(program->fields, (PrismField){slot, (uint32_t)program->width - 1,
                                     bits ? layout->used_bits : 0, low, span, bits_mask(bits)});
  layout->used_bits += bits;
}

static bool claim_name(PrismCompiler *compiler, const ModuleSyntax *module, Token written) {
  const Span name = prism_renamed(module, written.text);
  const bool is_copy = module && module->base.text.length;
  if (names_add(&compiler->variable_names, name) == compiler->owners.count &&
      !prism_definition(&compiler->syntax->definitions, name, false))
    return true;
  if (is_copy && span_equal(name, written.text))
    return PRISM_FAIL(compiler, module->name.line, "module %.*s must rename the variable %.*s",
                      SPAN_ARGS(module->name.text), SPAN_ARGS(name));
  return PRISM_FAIL(compiler, is_copy ? module->name.line : written.line,
                    "\"%.*s\" is declared twice", SPAN_ARGS(name));
}

static bool declare(Layout *layout, const VariableSyntax *variable, uint32_t owner) {
  PrismCompiler *const compiler = layout->compiler;
  const ModuleSyntax *const module =
      owner == ROY_NONE ? NULL : &compiler->syntax->modules.items[owner];
  const Span name = prism_renamed(module, variable->name.text);
  const uint32_t line = variable->name.line;
  const bool boolean = variable->type == TYPE_BOOLEAN;
  PrismScope scope;
  prism_scope_init(&scope, compiler, module, true);
  int64_t low = boolean ? 0 : INT32_MIN, high = boolean ? 1 : INT32_MAX;
  if (!constant(&scope, variable->low, TYPE_INTEGER, &low) ||
      !constant(&scope, variable->high, TYPE_INTEGER, &high))
    return false;
  int64_t initial = variable->low ? low : 0;
  if (!constant(&scope, variable->initial, variable->type, &initial) ||
      !claim_name(compiler, module, variable->name))
    return false;
  if (low > high)
    return PRISM_FAIL(compiler, line, "the range of %.*s, [%" PRId64 "..%" PRId64 "], is empty",
                      SPAN_ARGS(name), low, high);
  if (initial < low || initial > high)
    return PRISM_FAIL(compiler, line,
                      "%.*s starts at %" PRId64 ", outside its range [%" PRId64 "..%" PRId64 "]",
                      SPAN_ARGS(name), initial, low, high);
  if (variable->initial && compiler->syntax->initial)
    return PRISM_FAIL(compiler, line,
                      "%.*s has an initial value, although init ... endinit is given",
                      SPAN_ARGS(name));
  add_field(layout,
            boolean ? context_flag(compiler->context, name)
                    : context_variable(compiler->context, name, low, high),
            low, high);
  PUSH(compiler->owners, owner);
  PUSH(layout->initial, initial);
  return true;
}

static bool declare_all(Layout *layout) {
  const PrismSyntax *const syntax = layout->compiler->syntax;
  for (size_t i = 0; i < syntax->globals.count; i++)
    if (!declare(layout, &syntax->globals.items[i], ROY_NONE))
      return false;
  for (uint32_t module = 0; module < syntax->modules.count; module++) {
    const Stretch variables = syntax->modules.items[module].variables;
    for (size_t i = variables.first; i < variables.end; i++)
      if (!declare(layout, &syntax->variables.items[i], module))
        return false;
  }
  return true;
}

static double is_initial(const void *context, size_t argument, Valuation *valuation) {
  (void)argument;
  const PrismProgram *const program = context;
  for (size_t i = 0; i < program->fields.count; i++) {
    const PrismField *const field = &program->fields.items[i];
    const uint64_t offset = program->initial.items[field->word] >> field->shift & field->mask;
    if (valuation->integers[field->slot] != (int64_t)offset + field->low)
      return false;
  }
  return true;
}

static const Term *list_initial(const Layout *layout) {
  PrismCompiler *const compiler = layout->compiler;
  PrismProgram *const program = compiler->program;
  if (compiler->syntax->initial) {
    PrismScope scope;
    prism_scope_init(&scope, compiler, NULL, false);
    const Term *const condition =
        term_compile_as(&scope.scope, compiler->syntax->initial, TYPE_BOOLEAN, compiler->error);
    if (!condition || prism_enumerate_initial(program, condition, compiler->error))
      return condition;
    expr_locate(compiler->syntax->initial, compiler->error);
    return NULL;
  }
  int64_t *const values = allocate(compiler->context->variables.count, sizeof *values);
  for (size_t i = 0; i < layout->initial.count; i++)
    values[program->fields.items[i].slot] = layout->initial.items[i];
  RESERVE(program->initial, program->width);
  program->initial.count = program->width;
  prism_pack(program, values, program->initial.items);
  free(values);
  return term_callback(&program->arena, TYPE_BOOLEAN, is_initial, program, 0);
}

bool prism_compile_variables(PrismCompiler *compiler) {
  Layout layout = {compiler};
  compiler->program->width = 1;
  RESERVE(compiler->program->fields, 1);
  const Term *const initial = declare_all(&layout) ? list_initial(&layout) : NULL;
  if (initial)
    prism_export(compiler->program, span_of("init"), true, initial);
  free(layout.initial.items);
  return initial != NULL;
}

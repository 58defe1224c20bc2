// What the stages of compiling a PRISM model share.
#ifndef ROY_MODEL_PRISM_COMPILER_H
#define ROY_MODEL_PRISM_COMPILER_H

#include "model/prism/program.h"

typedef struct {
  PrismProgram *program;
  PrismSyntax *syntax;
  Context *context;
  const Term **defined;   // by constant or formula, once compiled outside any renaming
  Names variable_names;   // numbered as the program's fields
  ARRAY(uint32_t) owners; // by field: its module, or ROY_NONE for a global
  Names action_names;
  Error *error;
} PrismCompiler;

// Names as one module sees them. It must not be moved.
typedef struct {
  Scope scope;
  PrismCompiler *compiler;
  const ModuleSyntax *module; // NULL outside modules
  bool constants_only;
} PrismScope;

void prism_scope_init(PrismScope *scope, PrismCompiler *compiler, const ModuleSyntax *module,
                      bool constants_only);

bool prism_compile_memo(const PrismScope *scope, const Expr *expr, Type type, Memo *memo);

// The stages, in order.
bool prism_compile_variables(PrismCompiler *compiler);
bool prism_compile_definitions(PrismCompiler *compiler);
bool prism_compile_commands(PrismCompiler *compiler);

// `return PRISM_FAIL(compiler, line, "...")`
#define PRISM_FAIL(compiler, line, ...)                                                            \
  FAIL_AT((compiler)->error, (compiler)->syntax->file, (line), __VA_ARGS__)

// Finds a name, or fails with "there is no KIND" and a suggestion.
bool prism_find(const PrismCompiler *compiler, const Names *names, const char *kind, Span name,
                uint32_t line, size_t *number);

#endif

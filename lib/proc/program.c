#include "proc/program.h"

#include "core/buffer.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

void program_add_word(Program *program, Span word) { PUSH(program->words, span_copy(word)); }

void program_add_variable(Program *program, Span name, Span value) {
  Buffer text = {0};
  buffer_printf(&text, "%.*s=%.*s", SPAN_ARGS(name), SPAN_ARGS(value));
  PUSH(program->variables, span_copy(buffer_span(&text)));
  buffer_free(&text);
}

bool program_is_variable_name(Span name) {
  return name.length && !memchr(name.text, '=', name.length) &&
         !memchr(name.text, '\0', name.length);
}

static const char *own_variable(const Program *program, const char *prefix) {
  for (size_t i = 0; i < program->variables.count; i++)
    if (span_starts_with(span_of(program->variables.items[i]), prefix))
      return program->variables.items[i] + strlen(prefix);
  return NULL;
}

// Paths are tried from the program's folder, since it is started there.
static bool try_path(Program *program, int folder, Span directory) {
  Buffer text = {0};
  buffer_add(&text, directory);
  buffer_printf(&text, "%s%s", directory.length ? "/" : "", program->words.items[0]);
  const char *const path = buffer_string(&text);
  struct stat status;
  if (fstatat(folder, path, &status, 0) == 0 && S_ISREG(status.st_mode) &&
      faccessat(folder, path, X_OK, 0) == 0)
    program->path = span_copy(buffer_span(&text));
  buffer_free(&text);
  return program->path != NULL;
}

static bool try_list(Program *program, int folder, const char *directories) {
  for (Span rest = span_of(directories ? directories : ""); rest.length;)
    if (try_path(program, folder, span_cut(&rest, ':')))
      return true;
  return false;
}

static bool search(Program *program, int folder, Error *error) {
  const char *const name = program->words.items[0];
  const char *const inherited = getenv("PATH");
  const bool bare = !strchr(name, '/');
  if (bare && (try_list(program, folder, own_variable(program, "PATH=")) ||
               try_list(program, folder, inherited ? inherited : "/usr/bin:/bin")))
    return true;
  if (try_path(program, folder, span_of(bare ? "." : "")))
    return true;

  const char *const place = program->folder ? program->folder : "the current folder";
  if (faccessat(folder, name, F_OK, 0) == 0)
    error_set(error, "program \"%s\" is not an executable file", name);
  else
    error_set(error, "program \"%s\" not found", name);
  if (name[0] != '/')
    error_append(error, " (looked %sin %s)", bare ? "on PATH and " : "", place);
  if (strchr(name, ' '))
    error_append(error, "; no shell is used, so give each argument as a word of its own");
  return false;
}

bool program_find(Program *program, Error *error) {
  if (program->words.count == 0)
    return FAIL(error, "no program to run");
  PUSH(program->words, NULL);
  program->words.count--;

  const char *const name = program->folder ? program->folder : ".";
  const int folder = open(name, O_PATH | O_DIRECTORY | O_CLOEXEC);
  if (folder < 0)
    return FAIL(error, "cannot run in folder \"%s\": %s", name, strerror(errno));
  if (name[0] == '/' && !own_variable(program, "PWD="))
    program_add_variable(program, span_of("PWD"), span_of(name));
  const bool found = search(program, folder, error);
  close(folder);
  return found;
}

bool program_from_words(Program *program, const char *const *words, Error *error) {
  for (; words && *words; words++)
    program_add_word(program, span_of(*words));
  return program_find(program, error);
}

static void words_free(Words *words) {
  for (size_t i = 0; i < words->count; i++)
    free(words->items[i]);
  free(words->items);
}

void program_free(Program *program) {
  words_free(&program->words);
  words_free(&program->variables);
  free(program->folder);
  free(program->path);
  *program = (Program){0};
}

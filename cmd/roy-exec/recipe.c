#include "roy-exec/recipe.h"

#include "core/number.h"
#include "roy-exec/workdir.h"

#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <unistd.h>

static bool is_fail_code(int64_t code) { return code > 0 && code < EXIT_CODES; }

bool fail_codes_parse(FailCodes *codes, const char *list, Error *error) {
  *codes = (FailCodes){.given = true};
  Span rest = span_of(list);
  do {
    Span range = span_cut(&rest, ',');
    const Span first = span_trim(span_cut(&range, '-'));
    int64_t low, high;
    if (!integer_parse(first, &low) ||
        !integer_parse(range.length ? span_trim(range) : first, &high) || !is_fail_code(low) ||
        !is_fail_code(high) || high < low)
      return FAIL(error, "--fail-codes \"%s\": expected codes from 1 to 255, such as 1,10-12",
                  list);
    for (int64_t code = low; code <= high; code++)
      codes->has[code] = true;
  } while (rest.length);
  return true;
}

static bool is_c_string(const Json *value) {
  return json_is(value, JSON_STRING) && !memchr(value->text.text, '\0', value->text.length);
}

static const Json *setting(const Json *run, const char *key) {
  const Json *const value = json_get(run, key);
  return json_is(value, JSON_NULL) ? NULL : value;
}

static bool read_words(Program *program, const Json *words, const Settings *settings,
                       Error *error) {
  for (size_t i = 0; i < settings->command.count; i++)
    program_add_word(program, span_of(settings->command.items[i]));
  if (settings->command.count)
    return true;
  if (!json_is(words, JSON_ARRAY) || words->count == 0)
    return FAIL(error, ".run.cmd: expected an array of one or more strings");
  JSON_EACH(word, words) {
    if (!is_c_string(word))
      return FAIL(error, ".run.cmd: expected strings without NULs, not %s", json_type_name(word));
    program_add_word(program, word->text);
  }
  return true;
}

static bool read_variables(Program *program, const Json *variables, Error *error) {
  if (!variables)
    return true;
  if (variables->type != JSON_OBJECT)
    return FAIL(error, ".run.env: expected an object, not %s", json_type_name(variables));
  JSON_EACH(variable, variables) {
    if (!program_is_variable_name(variable->key) || !is_c_string(variable))
      return FAIL(error, ".run.env.%.*s: expected a name without = and a string without NULs",
                  SPAN_ARGS(variable->key));
    program_add_variable(program, variable->key, variable->text);
  }
  return true;
}

static bool read_path(const Json *run, const char *key, char **path, Error *error) {
  const Json *const value = setting(run, key);
  if (value && !is_c_string(value))
    return FAIL(error, ".run.%s: expected a path, not %s", key, json_type_name(value));
  if (value && value->text.length)
    *path = span_copy(value->text);
  return true;
}

static bool read_flag(const Json *run, const char *key, bool *flag, Error *error) {
  const Json *const value = setting(run, key);
  *flag = json_is(value, JSON_TRUE);
  return !value || json_is_boolean(value) ||
         FAIL(error, ".run.%s: expected true or false, not %s", key, json_type_name(value));
}

static bool read_timeout(const Json *value, double *seconds, Error *error) {
  return !value || (json_number(value, seconds) && *seconds >= 0) ||
         FAIL(error, ".run.timeout: expected a number of seconds");
}

static bool read_fail_codes(const Json *list, FailCodes *codes, Error *error) {
  codes->given = list != NULL;
  bool valid = !list || list->type == JSON_ARRAY;
  if (list && valid)
    JSON_EACH(element, list) {
      int64_t code;
      valid = valid && json_integer(element, &code) && is_fail_code(code);
      if (valid)
        codes->has[code] = true;
    }
  return valid || FAIL(error, ".run.fail_codes: expected an array of codes from 1 to 255");
}

static bool apply_settings(Recipe *recipe, const Settings *settings, Error *error) {
  Program *const program = &recipe->program;
  if (settings->fail_codes && !fail_codes_parse(&recipe->fail_codes, settings->fail_codes, error))
    return false;
  if (settings->timeout > 0)
    program->timeout = settings->timeout;
  recipe->exit_code |= settings->exit_code || recipe->fail_codes.given;
  program->persistent = (program->persistent || settings->persistent) && !settings->one_shot;
  if (program->persistent && recipe->exit_code)
    return FAIL(error,
                "a persistent executor has no exit code for each job; choose one of the two");
  if (program->persistent && settings->enter_workdir)
    return FAIL(error, "--enter-workdir: a persistent executor stays in one folder");
  return true;
}

bool recipe_read(Recipe *recipe, const Json *run, const Settings *settings, Error *error) {
  Program *const program = &recipe->program;
  if (run && run->type != JSON_OBJECT)
    return FAIL(error, ".run: expected an object, not %s", json_type_name(run));
  return read_words(program, setting(run, "cmd"), settings, error) &&
         read_variables(program, setting(run, "env"), error) &&
         read_path(run, "cd", &program->folder, error) &&
         read_path(run, "trace", &recipe->trace, error) &&
         read_timeout(setting(run, "timeout"), &program->timeout, error) &&
         read_flag(run, "persistent", &program->persistent, error) &&
         read_flag(run, "exit_code", &recipe->exit_code, error) &&
         read_fail_codes(setting(run, "fail_codes"), &recipe->fail_codes, error) &&
         apply_settings(recipe, settings, error);
}

// The environment is left out: even a hash would let a short password be guessed.
static void hash_command(Recipe *recipe) {
  const Program *const program = &recipe->program;
  Buffer text = {0};
  buffer_printf(&text, "%s%c", program->folder, '\0');
  for (size_t i = 0; i < program->words.count; i++)
    buffer_printf(&text, "%s%c", program->words.items[i], '\0');
  for (int code = 1; code < EXIT_CODES && recipe->exit_code; code++)
    buffer_add_char(&text, !recipe->fail_codes.given || recipe->fail_codes.has[code] ? 'f' : 'e');
  snprintf(recipe->command, sizeof recipe->command, "%016" PRIx64, span_hash(buffer_span(&text)));
  buffer_free(&text);
}

static void make_absolute(char **path, const char *base) {
  Buffer text = {0};
  path_join(&text, base, span_of(*path ? *path : ""));
  free(*path);
  *path = span_copy(buffer_span(&text));
  buffer_free(&text);
}

bool recipe_complete(Recipe *recipe, Error *error) {
  Program *const program = &recipe->program;
  if (!program->folder || program->folder[0] != '/') {
    char *const here = getcwd(NULL, 0);
    if (!here)
      return FAIL(error, "the current folder: %s", strerror(errno));
    make_absolute(&program->folder, here);
    free(here);
  }
  if (!program_find(program, error))
    return false;
  make_absolute(&program->path, program->folder);
  hash_command(recipe);
  return true;
}

void recipe_free(Recipe *recipe) {
  program_free(&recipe->program);
  free(recipe->trace);
}

#include "campaign/experiment.h"

#include "core/json_write.h"

#include <dirent.h>
#include <errno.h>
#include <libgen.h>
#include <limits.h>
#include <unistd.h>

// Where an experiment came from.
typedef struct {
  const char *folder; // NULL when it has no file
  bool runs_in_folder;
} Origin;

// An optional field, for which null is the same as absence.
static const Json *field(const Document *document, const char *key) {
  const Json *const value = json_get(document->root, key);
  return json_is(value, JSON_NULL) ? NULL : value;
}

// The system would cut such text short at a NUL.
static bool expect_word(const Document *document, const Json *value, Error *error) {
  return document_expect(document, value, JSON_STRING, error) &&
         (!memchr(value->text.text, '\0', value->text.length) ||
          DOCUMENT_FAIL(document, value, error, "the text may not hold a NUL"));
}

static bool put_command(Buffer *run, const Document *document, Error *error) {
  const Json *const words = document_need(document, document->root, "cmd", JSON_ARRAY, error);
  if (!words)
    return false;
  JSON_EACH(word, words)
    if (!expect_word(document, word, error))
      return false;
  if (words->count == 0 || words[1].text.length == 0)
    return DOCUMENT_FAIL(document, words, error, "expected a program, and then its arguments");
  put_json(run, "cmd", words);
  return true;
}

// The folder need not exist: the jobs may run later, or on another machine.
static bool put_absolute(Buffer *run, const char *path, Error *error) {
  char resolved[PATH_MAX];
  Buffer absolute = {0};
  if (path[0] == '/')
    buffer_add_text(&absolute, path);
  else if (realpath(path[0] ? path : ".", resolved))
    buffer_add_text(&absolute, resolved);
  else if (getcwd(resolved, sizeof resolved))
    buffer_printf(&absolute, "%s/%s", strcmp(resolved, "/") ? resolved : "", path);
  else
    return FAIL(error, "the working directory: %s", strerror(errno));
  put_string(run, "cd", buffer_span(&absolute));
  buffer_free(&absolute);
  return true;
}

static bool put_folder(Buffer *run, const Document *document, Origin origin, Error *error) {
  const Json *const value = field(document, "cd");
  if (value && !expect_word(document, value, error))
    return false;
  const Span given = json_string(value);
  Span below = given;
  const bool beside_file = span_is(span_cut(&below, '/'), "@spec");
  if (beside_file && !origin.folder)
    return DOCUMENT_FAIL(document, value, error, "@spec needs an experiment that is in a file");

  Buffer path = {0};
  if (beside_file || (given.length == 0 && origin.runs_in_folder))
    buffer_printf(&path, "%s%s%.*s", origin.folder, below.length ? "/" : "", SPAN_ARGS(below));
  else
    buffer_add(&path, given);
  const bool succeeded = put_absolute(run, buffer_string(&path), error);
  buffer_free(&path);
  return succeeded;
}

static bool put_environment(Buffer *run, const Document *document, Error *error) {
  const Json *const variables = field(document, "env");
  if (!variables) {
    put_raw(run, "env", span_of("{}"));
    return true;
  }
  if (!document_expect(document, variables, JSON_OBJECT, error))
    return false;
  JSON_EACH(variable, variables) {
    const Span name = variable->key;
    if (!expect_word(document, variable, error))
      return false;
    if (!name.length || memchr(name.text, '=', name.length) || memchr(name.text, 0, name.length))
      return DOCUMENT_FAIL(document, variable, error, "not a name for an environment variable");
  }
  put_json(run, "env", variables);
  return true;
}

static bool check_timeout(const Document *document, const Json *value, Error *error) {
  double seconds;
  return document_finite(document, value, &seconds, error) &&
         (seconds > 0 ||
          DOCUMENT_FAIL(document, value, error, "must be above 0; leave it out for no time limit"));
}

static bool check_boolean(const Document *document, const Json *value, Error *error) {
  return json_is_boolean(value) ||
         DOCUMENT_FAIL(document, value, error, "expected true or false, found %s",
                       json_type_name(value));
}

static bool check_exit_codes(const Document *document, const Json *value, Error *error) {
  if (!document_expect(document, value, JSON_ARRAY, error))
    return false;
  JSON_EACH(element, value) {
    int64_t code;
    if (!document_integer(document, element, &code, error))
      return false;
    if (code < 1 || code > 255)
      return DOCUMENT_FAIL(document, element, error, "a failing exit code is from 1 to 255");
  }
  return true;
}

static bool put_settings(Buffer *run, const Document *document, Error *error) {
  static const struct {
    const char *key;
    bool (*check)(const Document *document, const Json *value, Error *error);
  } settings[] = {{"timeout", check_timeout},
                  {"exit_code", check_boolean},
                  {"fail_codes", check_exit_codes},
                  {"persistent", check_boolean},
                  {"trace", expect_word}};
  for (size_t i = 0; i < LENGTH(settings); i++) {
    const Json *const value = field(document, settings[i].key);
    if (value && !settings[i].check(document, value, error))
      return false;
    if (value)
      put_json(run, settings[i].key, value);
  }
  return true;
}

static bool read_fields(Experiment *experiment, Origin origin, Error *error) {
  static const char *const keys[] = {"name",       "version",    "timeout", "cd",
                                     "cmd",        "env",        "input",   "exit_code",
                                     "fail_codes", "persistent", "trace",   NULL};
  static const Json no_variables = {.type = JSON_OBJECT, .size = 1};
  const Document *const document = &experiment->document;
  if (!document_check_keys(document, document->root, keys, error))
    return false;
  const Json *const name = document_need(document, document->root, "name", JSON_STRING, error);
  const Json *const version = field(document, "version");
  const Json *const input = field(document, "input");
  if (!name || (version && !document_expect(document, version, JSON_STRING, error)) ||
      (input && !document_expect(document, input, JSON_OBJECT, error)))
    return false;
  if (name->text.length == 0)
    return DOCUMENT_FAIL(document, name, error, "the name is empty");
  experiment->name = name->text;
  experiment->version = json_string(version);
  experiment->input = input ? input : &no_variables;

  Buffer *const run = &experiment->run;
  put_object(run, NULL);
  const bool succeeded =
      put_command(run, document, error) && put_folder(run, document, origin, error) &&
      put_environment(run, document, error) && put_settings(run, document, error);
  end_object(run);
  return succeeded;
}

static Experiment *add_blank(Experiments *experiments) {
  PUSH(*experiments, (Experiment){0});
  return &experiments->items[experiments->count - 1];
}

static bool finish_last(Experiments *experiments, Origin origin, Error *error) {
  Experiment *const last = &experiments->items[experiments->count - 1];
  if (!read_fields(last, origin, error))
    return false;
  const Experiment *const first = experiments_find(experiments, last->name, error);
  return first == last || DOCUMENT_FAIL(&last->document, json_get(last->document.root, "name"),
                                        error, "\"%.*s\" is also the name of the experiment in %s",
                                        SPAN_ARGS(last->name), first->document.name);
}

static bool add_file(Experiments *experiments, const char *path, bool runs_in_folder,
                     Error *error) {
  char *const copy = span_copy(span_of(path));
  const Origin origin = {strcmp(path, "-") ? dirname(copy) : NULL, runs_in_folder};
  const bool succeeded = document_read(&add_blank(experiments)->document, path, error) &&
                         finish_last(experiments, origin, error);
  free(copy);
  return succeeded;
}

bool experiments_add_file(Experiments *experiments, const char *path, Error *error) {
  return add_file(experiments, path, false, error);
}

bool experiments_add_text(Experiments *experiments, const char *json, Error *error) {
  return document_parse(&add_blank(experiments)->document, "--json", span_of(json), error) &&
         finish_last(experiments, (Origin){0}, error);
}

// Hidden files are editors' locks and copies.
static int is_experiment_file(const struct dirent *entry) {
  return entry->d_name[0] != '.' && span_ends_with(span_of(entry->d_name), ".experiment.json");
}

bool experiments_add_folder(Experiments *experiments, const char *folder, Error *error) {
  struct dirent **entries;
  const int count = scandir(folder, &entries, is_experiment_file, alphasort);
  if (count < 0)
    return FAIL(error, "%s: %s", folder, strerror(errno));
  bool succeeded = count > 0 || FAIL(error, "%s: no file is named *.experiment.json", folder);
  Buffer path = {0};
  for (int i = 0; i < count; i++) {
    path.length = 0;
    buffer_printf(&path, "%s%s%s", folder, span_ends_with(span_of(folder), "/") ? "" : "/",
                  entries[i]->d_name);
    succeeded = succeeded && add_file(experiments, buffer_string(&path), true, error);
    free(entries[i]);
  }
  buffer_free(&path);
  free(entries);
  return succeeded;
}

const Experiment *experiments_find(const Experiments *experiments, Span name, Error *error) {
  for (size_t i = 0; i < experiments->count; i++)
    if (span_equal(experiments->items[i].name, name))
      return &experiments->items[i];
  Suggestion suggestion = {.wrong = name};
  for (size_t i = 0; i < experiments->count; i++)
    suggestion_consider(&suggestion, experiments->items[i].name);
  error_set(error, "no experiment is named \"%.*s\"", SPAN_ARGS(name));
  error_suggest(error, &suggestion);
  return NULL;
}

void experiments_free(Experiments *experiments) {
  for (size_t i = 0; i < experiments->count; i++) {
    document_free(&experiments->items[i].document);
    buffer_free(&experiments->items[i].run);
  }
  free(experiments->items);
  *experiments = (Experiments){0};
}

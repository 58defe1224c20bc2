#include "settings.h"

#include "jq/needs.h"

#include "core/command.h"
#include "core/number.h"

#include <math.h>
#include <sys/stat.h>

const char *const ERROR_POLICIES[] = {"widen", "drop", "true", "false", NULL};

enum { DEFAULT_MAX_RUNS = 1000000, ROOM_FOR_ERRORS = 10 };

static bool parse_probability(Span text, double *probability) {
  const bool percent = span_ends_with(text, "%");
  text.length -= percent;
  if (!number_parse(span_trim(text), probability))
    return false;
  *probability /= percent ? 100 : 1;
  return *probability >= 0 && *probability <= 1;
}

static Span without_backquotes(Span name) {
  if (name.length > 2 && span_starts_with(name, "`") && span_ends_with(name, "`"))
    return (Span){name.text + 1, name.length - 2};
  return name;
}

bool claim_parse(const char *text, Claim *claim, Error *error) {
  // The last sign, since roy-ltl names a pred after its formula: 'G(x > 0) >= 0.9'.
  const char *sign = NULL;
  for (const char *at = text; *at; at++)
    sign = *at == '<' || *at == '>' ? at : sign;
  const Span pred = span_trim((Span){text, sign ? (size_t)(sign - text) : 0});
  if (!sign || pred.length == 0)
    return FAIL(error, "--test \"%s\": write a pred, one of < <= > >=, and a probability", text);
  const bool or_equal = sign[1] == '=';
  *claim = (Claim){.text = text, .pred = without_backquotes(pred)};
  if (*sign == '<')
    claim->relation = or_equal ? CLAIM_AT_MOST : CLAIM_BELOW;
  else
    claim->relation = or_equal ? CLAIM_AT_LEAST : CLAIM_ABOVE;
  const Span threshold = span_trim(span_of(sign + 1 + or_equal));
  if (!parse_probability(threshold, &claim->threshold))
    return FAIL(error, "--test \"%s\": \"%.*s\" is not a probability, such as 0.01 or 1%%", text,
                SPAN_ARGS(threshold));
  return true;
}

static bool resolve_claims(Settings *settings, Error *error) {
  for (size_t i = 0; i < settings->tests.count; i++) {
    Claim claim;
    if (!claim_parse(settings->tests.items[i], &claim, error))
      return false;
    PUSH(settings->claims, claim);
  }
  return true;
}

static bool resolve_definitions(Settings *settings, Error *error) {
  for (size_t i = 0; i < settings->preds.count; i++) {
    const char *const text = settings->preds.items[i], *const equals = strchr(text, '=');
    const Span name = span_trim((Span){text, equals ? (size_t)(equals - text) : 0});
    if (!equals || name.length == 0 || equals[1] == '=' || strchr("<>!", equals[-1]))
      return FAIL(error, "--pred \"%s\": write NAME=JQ, such as 'slow=.aux.time > 5'", text);
    for (size_t earlier = 0; earlier < i; earlier++)
      if (span_equal(settings->definitions.items[earlier].name, name))
        return FAIL(error, "--pred: \"%.*s\" is defined twice", SPAN_ARGS(name));
    PUSH(settings->definitions, (Definition){name, equals + 1});
  }
  return true;
}

static bool parse_range(const char *text, Interval *range, Error *error) {
  Span rest = span_of(text);
  const Span least = span_trim(span_cut(&rest, ','));
  if (number_parse(least, &range->lo) && number_parse(span_trim(rest), &range->hi) &&
      range->lo < range->hi && isfinite(interval_width(*range)))
    return true;
  return FAIL(error, "--range \"%s\": write LO,HI, two finite numbers with LO below HI", text);
}

static bool resolve_measures(Settings *settings, Error *error) {
  if (settings->ranges.count > settings->means.count)
    return FAIL(error, "each --range needs a --mean");
  for (size_t i = 0; i < settings->means.count; i++) {
    Measure measure = {.program = settings->means.items[i], .bounded = i < settings->ranges.count};
    if (measure.bounded && !parse_range(settings->ranges.items[i], &measure.range, error))
      return false;
    PUSH(settings->measures, measure);
  }
  return true;
}

static bool names_a_file(const char *word) {
  struct stat status;
  return strcmp(word, "-") == 0 || (stat(word, &status) == 0 && !S_ISDIR(status.st_mode));
}

static bool resolve_sides(Settings *settings, Error *error) {
  const Texts *const words = &settings->operands;
  if (words->count < 2)
    return FAIL(error, "--compare needs BEFORE and AFTER: two files, versions or groups");
  if (settings_have_rules(settings))
    return FAIL(error, "--compare needs a fixed number of runs, so not --width or --test");
  settings->sides[SIDE_BEFORE] = words->items[0];
  settings->sides[SIDE_AFTER] = words->items[1];
  settings->sides_are_files =
      words->count == 2 && (names_a_file(words->items[0]) || names_a_file(words->items[1]));
  if (!settings->sides_are_files && strcmp(words->items[0], words->items[1]) == 0)
    return FAIL(error, "--compare: BEFORE and AFTER are both \"%s\"", words->items[0]);
  return true;
}

static uint64_t default_max_runs(const Settings *settings) {
  if (!settings_have_rules(settings))
    return COUNT_ENDLESS;
  const uint64_t for_width =
      settings->width > 0 ? ROOM_FOR_ERRORS * width_most_runs(&settings->plan) : 0;
  return for_width > DEFAULT_MAX_RUNS ? for_width : DEFAULT_MAX_RUNS;
}

static bool reads_output(const char *program) {
  return program_mentions(program, "aux") || program_mentions(program, "preds") ||
         program_mentions(program, "Complete");
}

bool settings_resolve(Settings *settings, Error *error) {
  if (!resolve_claims(settings, error) || !resolve_definitions(settings, error) ||
      !resolve_measures(settings, error) || (settings->compare && !resolve_sides(settings, error)))
    return false;
  const size_t labels = settings->compare && !settings->sides_are_files ? 2 : 0;
  for (size_t i = labels; i < settings->operands.count; i++)
    PUSH(settings->files, settings->operands.items[i]);
  files_or_stdin(&settings->files);
  for (size_t i = 0; i < settings->by.count; i++)
    settings->by_reads_output |= reads_output(settings->by.items[i]);
  if (settings->width > 0)
    width_plan(&settings->plan, settings->width, settings->confidence);
  if (settings->max_runs == 0)
    settings->max_runs = default_max_runs(settings);
  return true;
}

void settings_free(Settings *settings) {
  free((void *)settings->files.items);
  free(settings->claims.items);
  free(settings->definitions.items);
  free(settings->measures.items);
}

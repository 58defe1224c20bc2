#include "core/options.h"

#include "core/number.h"
#include "core/random.h"
#include "core/threads.h"

#include <ctype.h>
#include <getopt.h>
#include <math.h>

Option option_format(int *format) {
  static const char *const formats[] = {"text", "ndjson", "csv", NULL};
  *format = -1;
  return (Option){
      "format",         0,
      "FORMAT",         "text, ndjson or csv (default: text on a terminal, else ndjson)",
      .choice = format, .choices = formats};
}

Option option_exit_status(bool *gate) {
  return (Option){"exit-status", 'e', NULL,
                  "exit 1 if a verdict is false, else 3 if one is undecided", .flag = gate};
}

Option option_jobs(uint64_t *jobs) {
  *jobs = processors_available();
  return (Option){
      "jobs",        'j',        "N",         "work on N things at once (default: the processors)",
      .count = jobs, .least = 1, .most = 4096};
}

Option option_seed(uint64_t *seed, bool *given) {
  *seed = random_unpredictable_seed();
  return (Option){"seed",        0,
                  "S",           "the random seed (default: unpredictable, and recorded)",
                  .count = seed, .given = given};
}

Option option_confidence(double *confidence) {
  *confidence = 0.95;
  return (Option){"confidence",
                  0,
                  "C",
                  "the confidence of intervals and tests (default: 0.95)",
                  .number = confidence,
                  .least = 0,
                  .most = 0.9999999999, // beyond it, doubles cannot hold shares of the risk
                  .exclusive = true};
}

static bool check_bounds(const Option *option, double value, Error *error) {
  const double least = option->least;
  const double most = option->most;
  if ((least == 0 && most == 0) ||
      (option->exclusive ? value > least && value < most : value >= least && value <= most))
    return true;
  error_set(error, "must be %s %.16g", option->exclusive ? "above" : "at least", least);
  if (most < 0x1p63)
    error_append(error, " and %s %.16g", option->exclusive ? "below" : "at most", most);
  return false;
}

static bool read_count(const Option *option, Span text, Error *error) {
  if (option->endless && span_is_caseless(text, "inf")) {
    *option->count = COUNT_ENDLESS;
    return true;
  }
  Buffer digits = {0};
  for (Span rest = text; rest.length;)
    buffer_add(&digits, span_cut(&rest, '_'));
  const bool valid = unsigned_parse(buffer_span(&digits), option->count);
  buffer_free(&digits);
  if (!valid)
    return FAIL(error, "expected a whole number from 0 to 2^64-1%s",
                option->endless ? ", or inf" : "");
  return check_bounds(option, (double)*option->count, error);
}

// A positive number, and perhaps one of the units' letters.
static bool read_scaled(Span text, const char *units, const double *scales, double *value) {
  const char *const unit =
      text.length ? strchr(units, tolower((unsigned char)text.text[text.length - 1])) : NULL;
  text.length -= unit != NULL;
  if (!number_parse(text, value))
    return false;
  *value *= unit ? scales[unit - units] : 1;
  return *value > 0 && isfinite(*value);
}

static bool read_bytes(const Option *option, Span text, Error *error) {
  static const double scales[] = {0x1p10, 0x1p20, 0x1p30, 0x1p40};
  text.length -=
      span_ends_with(text, "iB") ? 2 : span_ends_with(text, "B") || span_ends_with(text, "b");
  double bytes;
  if (!read_scaled(text, "kmgt", scales, &bytes) || bytes < 1 || bytes >= 0x1p63)
    return FAIL(error, "expected a size such as 500M or 2G");
  *option->bytes = (uint64_t)bytes;
  return check_bounds(option, bytes, error);
}

static bool read_choice(const Option *option, Span text, Error *error) {
  for (int i = 0; option->choices[i]; i++)
    if (span_is_caseless(text, option->choices[i])) {
      *option->choice = i;
      return true;
    }
  error_set(error, "unknown value");
  error_offer(error, text, option->choices);
  return false;
}

static bool read_value(const Option *option, const char *text, Error *error) {
  static const double seconds[] = {1, 60, 3600, 86400};
  if (option->count)
    return read_count(option, span_of(text), error);
  if (option->bytes)
    return read_bytes(option, span_of(text), error);
  if (option->choice)
    return read_choice(option, span_of(text), error);
  if (option->seconds)
    return read_scaled(span_of(text), "smhd", seconds, option->seconds) ||
           FAIL(error, "expected a time above 0, such as 0.5, 90s, 5m or 2h");
  if (option->number)
    return number_parse(span_of(text), option->number) && !isnan(*option->number)
               ? check_bounds(option, *option->number, error)
               : FAIL(error, "expected a number");
  if (option->texts)
    PUSH(*option->texts, text);
  else
    *option->text = text;
  return true;
}

static bool apply(const Option *option, const char *text, Error *error) {
  if (option->given)
    *option->given = true;
  if (option->flag)
    *option->flag = true;
  if (option->flag || read_value(option, text, error))
    return true;
  error_prefix(error, "--%s \"%s\": ", option->name, text);
  return false;
}

// What getopt_long returns. An option without a letter is FIRST_LONG plus its row.
enum { OPERAND = 1, HELP = 'h', VERSION = 256, FIRST_LONG };

typedef struct {
  ARRAY(struct option) longs;
  Buffer letters;
} Getopt;

static int code_of(const Command *command, const Option *option) {
  return option->letter ? option->letter : FIRST_LONG + (int)(option - command->options);
}

static Getopt describe_to_getopt(const Command *command) {
  Getopt table = {0};
  buffer_add_text(&table.letters, "-:h");
  for (const Option *option = command->options; option->name; option++) {
    PUSH(table.longs, (struct option){option->name, option->flag ? no_argument : required_argument,
                                      NULL, code_of(command, option)});
    if (option->letter)
      buffer_printf(&table.letters, "%c%s", option->letter, option->flag ? "" : ":");
  }
  PUSH(table.longs, (struct option){"help", no_argument, NULL, HELP});
  PUSH(table.longs, (struct option){"version", no_argument, NULL, VERSION});
  PUSH(table.longs, (struct option){0});
  return table;
}

static const Option *option_of(const Command *command, int code) {
  for (const Option *option = command->options; option->name; option++)
    if (code_of(command, option) == code)
      return option;
  return NULL;
}

static void explain_refusal(const Command *command, const char *word, Error *error) {
  const Option *const option = option_of(command, optopt);
  if (option) {
    error_set(error, "--%s %s", option->name, option->flag ? "takes no value" : "needs a value");
    return;
  }
  if (optopt && optopt < VERSION) {
    error_set(error, "unknown option -%c; see %s --help", optopt, command->name);
    return;
  }
  Span rest = span_of(word + 2);
  Suggestion suggestion = {.wrong = span_cut(&rest, '=')};
  for (const Option *known = command->options; known->name; known++)
    suggestion_consider(&suggestion, span_of(known->name));
  error_set(error, "unknown option --%.*s", SPAN_ARGS(suggestion.wrong));
  if (suggestion.best.text)
    error_append(error, "; did you mean --%s?", suggestion.best.text);
  else
    error_append(error, "; see %s --help", command->name);
}

static bool add_operand(const Command *command, Texts *list, const char *word, Error *error) {
  if (!list)
    return FAIL(error, "unexpected argument \"%s\"; see %s --help", word, command->name);
  PUSH(*list, word);
  return true;
}

static OptionsOutcome read_options(const Command *command, Getopt *table, int argc, char **argv,
                                   Error *error) {
  optind = 0;
  for (;;) {
    const int code =
        getopt_long(argc, argv, buffer_string(&table->letters), table->longs.items, NULL);
    const Option *const option = option_of(command, code);
    if (option ? !apply(option, optarg, error)
               : code == OPERAND && !add_operand(command, command->operands, optarg, error))
      return OPTIONS_BAD;
    if (option || code == OPERAND)
      continue;
    if (code == -1)
      return OPTIONS_READ;
    if (code == HELP || code == VERSION)
      return code == HELP ? OPTIONS_HELP : OPTIONS_VERSION;
    explain_refusal(command, argv[optind - 1], error);
    return OPTIONS_BAD;
  }
}

OptionsOutcome options_parse(const Command *command, int argc, char **argv, Error *error) {
  Getopt table = describe_to_getopt(command);
  const OptionsOutcome outcome = read_options(command, &table, argc, argv, error);
  free(table.longs.items);
  buffer_free(&table.letters);
  if (outcome != OPTIONS_READ)
    return outcome;

  Texts *const rest = command->program ? command->program : command->operands;
  for (int i = optind; i < argc; i++)
    if (!add_operand(command, rest, argv[i], error))
      return OPTIONS_BAD;
  if (command->program) {
    PUSH(*command->program, NULL);
    command->program->count--;
  }
  return OPTIONS_READ;
}

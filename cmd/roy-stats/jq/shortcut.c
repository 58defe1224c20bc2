// Every function here returns false where jq would raise an error, or apply a rule of its own.
#include "shortcut.h"

#include "short_names.h"

#include "core/number.h"

#include <math.h>

typedef struct {
  JsonType type;
  const Json *json; // always for a string, array or object; else only when it is from the result
  double number;    // without `json`
} Value;

typedef struct {
  const Step *steps;
  const Parsed *result;
} Run;

static bool give_json(Value *out, const Json *json) {
  *out = (Value){json ? json->type : JSON_NULL, json};
  return true;
}

static bool give_number(Value *out, double number) {
  *out = (Value){JSON_NUMBER, NULL, number};
  return isfinite(number);
}

static bool give_boolean(Value *out, bool truth) {
  *out = (Value){truth ? JSON_TRUE : JSON_FALSE};
  return true;
}

static bool is_true(Value value) { return value.type != JSON_NULL && value.type != JSON_FALSE; }

static bool number_of(Value value, double *number) {
  *number = value.number;
  return value.type == JSON_NUMBER &&
         (!value.json || (number_parse(value.json->text, number) && isfinite(*number)));
}

static bool take_member(const Run *run, Value object, Span key, Value *out) {
  if (object.type != JSON_OBJECT)
    return object.type == JSON_NULL && give_json(out, NULL);
  const bool is_top = object.json == run->result->record;
  return give_json(out, member_of(object.json, is_top ? &run->result->parts : NULL, key));
}

static bool take_element(Value array, double index, Value *out) {
  if (!array.json || array.type != JSON_ARRAY)
    return false;
  double left = index < 0 ? index + array.json->count : index;
  JSON_EACH(element, array.json)
    if (left-- == 0)
      return give_json(out, element);
  return give_json(out, NULL);
}

static bool fold(StepKind kind, Value array, Value *out) {
  if (!array.json || array.type != JSON_ARRAY || array.json->count == 0)
    return false;
  double folded = 0;
  JSON_EACH(element, array.json) {
    double number = NAN;
    if (!number_of((Value){element->type, element}, &number))
      return false;
    const bool first = element == array.json + 1;
    if (kind == STEP_SUM && !first)
      folded += number;
    else if (first || (kind == STEP_MIN ? number < folded : number >= folded))
      folded = number;
  }
  return give_number(out, folded);
}

// JsonType has jq's order of types.
static bool order_of(Value a, Value b, int *order) {
  double x = 0, y = 0;
  *order = (int)a.type - (int)b.type;
  if (a.json && b.json && a.type == JSON_STRING && b.type == JSON_STRING)
    *order = span_compare(a.json->text, b.json->text);
  if (a.type != JSON_NUMBER && b.type != JSON_NUMBER)
    return a.type != b.type || a.type <= JSON_STRING;
  if ((a.type == JSON_NUMBER && !number_of(a, &x)) || (b.type == JSON_NUMBER && !number_of(b, &y)))
    return false;
  *order = *order ? *order : (x > y) - (x < y);
  return true;
}

static bool compare(StepKind kind, Value a, Value b, Value *out) {
  int order = 0;
  if (!order_of(a, b, &order))
    return false;
  if (order == 0)
    return give_boolean(out, kind == STEP_EQUAL || kind == STEP_AT_MOST || kind == STEP_AT_LEAST);
  if (order < 0)
    return give_boolean(out, kind == STEP_UNEQUAL || kind == STEP_AT_MOST || kind == STEP_LESS);
  return give_boolean(out, kind == STEP_UNEQUAL || kind == STEP_AT_LEAST || kind == STEP_GREATER);
}

static bool calculate(StepKind kind, Value a, Value b, Value *out) {
  double x = NAN, y = NAN;
  if (!number_of(a, &x) || !number_of(b, &y))
    return false;
  if (kind == STEP_PLUS || kind == STEP_MINUS)
    return give_number(out, kind == STEP_PLUS ? x + y : x - y);
  return kind == STEP_TIMES ? give_number(out, x * y) : y != 0 && give_number(out, x / y);
}

static bool evaluate(const Run *run, size_t index, Value input, Value *out);

// For the steps that start with their first operand's value, which is in `out`.
static bool continue_from(const Run *run, const Step *step, Value input, Value *out) {
  const Value first = *out;
  const size_t second = step->operands[1];
  double number = NAN;
  switch (step->kind) {
  case STEP_MEMBER:
    return take_member(run, first, step->constant.text, out);
  case STEP_ELEMENT:
    return take_element(first, step->number, out);
  case STEP_NEGATIVE:
    return number_of(first, &number) && number != 0 && give_number(out, -number);
  case STEP_PIPE:
    return evaluate(run, second, first, out);
  case STEP_ALTERNATIVE:
    return is_true(first) || evaluate(run, second, input, out);
  case STEP_IF:
    return evaluate(run, is_true(first) ? second : step->operands[2], input, out);
  case STEP_OR:
  case STEP_AND:
    return (is_true(first) == (step->kind == STEP_OR) || evaluate(run, second, input, out)) &&
           give_boolean(out, is_true(*out));
  case STEP_PLUS:
  case STEP_MINUS:
  case STEP_TIMES:
  case STEP_DIVIDED:
    return evaluate(run, second, input, out) && calculate(step->kind, first, *out, out);
  default:
    return evaluate(run, second, input, out) && compare(step->kind, first, *out, out);
  }
}

static bool evaluate(const Run *run, size_t index, Value input, Value *out) {
  const Step *const step = &run->steps[index];
  double number = NAN;
  switch (step->kind) {
  case STEP_NONE:
    return false;
  case STEP_INPUT:
    *out = input;
    return true;
  case STEP_CONSTANT:
    *out = (Value){step->constant.type, step->constant.type == JSON_STRING ? &step->constant : NULL,
                   step->number};
    return true;
  case STEP_NOT:
    return give_boolean(out, !is_true(input));
  case STEP_FUNCTION:
    return number_of(input, &number) && give_number(out, step->function(number));
  case STEP_LENGTH:
    return input.json && input.type == JSON_ARRAY && give_number(out, input.json->count);
  case STEP_SUM:
  case STEP_MIN:
  case STEP_MAX:
    return fold(step->kind, input, out);
  default:
    return evaluate(run, step->operands[0], input, out) && continue_from(run, step, input, out);
  }
}

bool shortcut_run(Shortcut *shortcut, const Parsed *result, Json *value) {
  static const char *const words[] = {
      [JSON_NULL] = "null", [JSON_FALSE] = "false", [JSON_TRUE] = "true"};
  const Run run = {shortcut->steps.items, result};
  Value answer = {JSON_NULL};
  // libjq gives a nested value its canonical form.
  if (!evaluate(&run, shortcut->root, (Value){result->record->type, result->record}, &answer) ||
      answer.type > JSON_STRING)
    return false;
  *value = (Json){.type = answer.type, .size = 1};
  if (answer.json) {
    value->text = answer.json->text;
  } else if (answer.type == JSON_NUMBER) {
    shortcut->text.length = 0;
    buffer_add_number(&shortcut->text, answer.number);
    value->text = buffer_span(&shortcut->text);
  } else {
    value->text = span_of(words[answer.type]);
  }
  return true;
}

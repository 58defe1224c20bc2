#include "model/rows.h"

#include "core/json_write.h"
#include "core/number.h"

bool row_owns_key(Span key) {
  static const char *const own[] = {"trace", "step", "time", "action", "deadlock", "kind", "seed"};
  for (size_t i = 0; i < LENGTH(own); i++)
    if (span_is(key, own[i]))
      return true;
  return false;
}

static size_t add_quoted(RowWriter *writer, const char *before, Span text, const char *after) {
  Buffer quoted = {0};
  put_string(&quoted, NULL, text);
  buffer_printf(&writer->keys, "%s%s%s", before, buffer_string(&quoted), after);
  buffer_free(&quoted);
  return writer->keys.length;
}

static size_t add_key(RowWriter *writer, Span name, bool hidden) {
  if (hidden)
    return writer->keys.length;
  Buffer key = {0};
  buffer_add_text(&key, row_owns_key(name) ? "var." : "");
  buffer_add(&key, name);
  const size_t end = add_quoted(writer, ",", buffer_span(&key), ":");
  buffer_free(&key);
  return end;
}

RowWriter rows_new(const Model *model) {
  const Context *const context = model->context;
  const size_t count = context->variables.count + context->clocks.count + context->actions.count;
  RowWriter writer = {model_origin(model), {0}, allocate(count + 1, sizeof(size_t))};
  size_t *end = writer.ends + 1;
  for (size_t i = 0; i < context->variables.count; i++)
    *end++ = add_key(&writer, context->variables.items[i].name, context->variables.items[i].hidden);
  for (size_t i = 0; i < context->clocks.count; i++)
    *end++ = add_key(&writer, context->clocks.items[i], context->clocks.items[i].length == 0);
  for (size_t i = 0; i < context->actions.count; i++)
    *end++ = add_quoted(&writer, "", context->actions.items[i], "");
  return writer;
}

void rows_free(RowWriter *writer) {
  buffer_free(&writer->keys);
  free(writer->ends);
}

static inline Span key_at(const RowWriter *writer, size_t index) {
  return (Span){buffer_span(&writer->keys).text + writer->ends[index],
                writer->ends[index + 1] - writer->ends[index]};
}

static inline void add_identifier(Span name, Buffer *out) {
  buffer_add_char(out, '"');
  buffer_add(out, name);
  buffer_add_char(out, '"');
}

static inline void add_value(const Variable *variable, int64_t value, Buffer *out) {
  if (variable->value_names)
    add_identifier(variable->value_names[value], out);
  else if (variable->boolean)
    buffer_add_text(out, value ? "true" : "false");
  else if (value >= 0 && value <= 9)
    buffer_add_char(out, (char)('0' + value));
  else
    buffer_add_integer(out, value);
}

void rows_put(const RowWriter *writer, Row row, Buffer *out) {
  const Context *const context = writer->model->context;
  const size_t variables = context->variables.count, clocks = context->clocks.count;
  const uint32_t label = row.action ? model_label(writer->model, *row.action) : ROY_NONE;
  put_unsigned(out, "step", row.step);
  put_number(out, "time", row.time);
  buffer_add_text(out, ",\"action\":");
  buffer_add(out, label == ROY_NONE ? span_of("\"\"") : key_at(writer, variables + clocks + label));
  buffer_add_text(out, row.state->deadlock ? ",\"deadlock\":true" : ",\"deadlock\":false");
  for (size_t i = 0; i < variables; i++) {
    if (context->variables.items[i].hidden)
      continue;
    buffer_add(out, key_at(writer, i));
    add_value(&context->variables.items[i], row.state->values[i], out);
  }
  for (size_t i = 0; i < clocks; i++) {
    if (context->clocks.items[i].length == 0)
      continue;
    buffer_add(out, key_at(writer, variables + i));
    buffer_add_number(out, row.state->clocks[i]);
  }
}

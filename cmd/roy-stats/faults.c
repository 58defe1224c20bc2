#include "faults.h"

#include "core/memory.h"
#include "core/text.h"

enum { MAX_DETAIL_BYTES = 200 };

size_t fault_kind(Names *kinds, Span name) {
  const bool room = kinds->count + 1 < MAX_FAULT_KINDS || names_find(kinds, name) != NAME_ABSENT;
  // Records use "Missing" for completed results that lack a value.
  return names_add(kinds, room && !span_is(name, "Missing") ? name : span_of("Other"));
}

// A program's last words tend to name the cause.
static Span last_line(Span text) {
  text = span_trim(text);
  const char *const newline = memrchr(text.text, '\n', text.length);
  const size_t start = newline ? (size_t)(newline + 1 - text.text) : 0;
  return span_trim((Span){text.text + start, text.length - start});
}

static void add_detail(Buffer *out, Span label, Span text) {
  if (text.length == 0)
    return;
  const bool cut = text.length > MAX_DETAIL_BYTES;
  text.length = cut ? MAX_DETAIL_BYTES : text.length;
  buffer_add_text(out, ", ");
  text_add(out, label);
  buffer_add_text(out, label.length ? ": " : "");
  text_add(out, text);
  buffer_add_text(out, cut ? "..." : "");
}

// roy-exec sums an error up in a message; Royale has only fields such as the code.
static void add_details(Buffer *out, const Json *details) {
  const Span message = json_string(details->size == 1 ? details : json_get(details, "message"));
  add_detail(out, span_of(""), span_trim(message));
  if (message.length == 0 && details->type == JSON_OBJECT)
    JSON_EACH(detail, details)
      if (!span_is(detail->key, "stdout") && !span_is(detail->key, "stderr"))
        add_detail(out, detail->key, detail->text);
  const Span complaint = last_line(json_string(json_get(details, "stderr")));
  add_detail(out, span_of("stderr"), complaint);
  if (message.length == 0 && complaint.length == 0)
    add_detail(out, span_of("stdout"), last_line(json_string(json_get(details, "stdout"))));
}

static char *describe(Span line) {
  JsonParser *const parser = json_parser_new();
  Error unused;
  const RecordParts parts = record_parts(json_parse(parser, line, &unused));
  Buffer text = {0};
  if (json_is(parts.id, JSON_NUMBER))
    buffer_printf(&text, "job %.*s: ", SPAN_ARGS(parts.id->text));
  if (parts.error) {
    text_add(&text, parts.error->key);
    add_details(&text, parts.error);
  }
  json_parser_free(parser);
  return buffer_string(&text);
}

void faults_add(Faults *faults, size_t kind, Span line) {
  if (faults->counts.of_kind[kind]++ == 0)
    faults->samples[kind] = describe(line);
}

void faults_copy(Faults *copy, const Faults *faults) {
  copy->counts = faults->counts;
  for (size_t kind = 0; kind < MAX_FAULT_KINDS; kind++)
    copy->samples[kind] = faults->samples[kind] ? span_copy(span_of(faults->samples[kind])) : NULL;
}

void faults_free(Faults *faults) {
  for (size_t kind = 0; kind < MAX_FAULT_KINDS; kind++)
    free(faults->samples[kind]);
}

uint64_t faults_total(const FaultCounts *counts) {
  uint64_t total = 0;
  for (size_t kind = 0; kind < MAX_FAULT_KINDS; kind++)
    total += counts->of_kind[kind];
  return total;
}

size_t faults_commonest(const FaultCounts *counts) {
  size_t commonest = 0;
  for (size_t kind = 1; kind < MAX_FAULT_KINDS; kind++)
    commonest = counts->of_kind[kind] > counts->of_kind[commonest] ? kind : commonest;
  return commonest;
}

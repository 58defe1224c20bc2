#include "roy-ltl/ruling.h"

static Ruling *ruling_for(const Json *member, const Names *names, Ruling *rulings, Ruling *other) {
  const size_t index = names_find(names, member->key);
  return index == NAME_ABSENT ? other : &rulings[index];
}

static void read_flags(const Json *flags, Ruling *ruling) {
  JSON_EACH(flag, flags) {
    ruling->vacuous |= span_is(json_string(flag), "vacuous");
    ruling->truncated |= span_is(json_string(flag), "truncated");
  }
}

void rulings_read(const RecordParts *parts, const Names *names, Ruling *rulings) {
  memset(rulings, 0, names->count * sizeof *rulings);
  Ruling other = {0};
  JSON_EACH(field, parts->output) {
    if (span_is(field->key, "preds"))
      JSON_EACH(member, field)
        ruling_for(member, names, rulings, &other)->verdict = member;
    else if (span_is(field->key, "why"))
      JSON_EACH(member, field)
        ruling_for(member, names, rulings, &other)->why = member;
    else if (span_is(field->key, "robustness"))
      JSON_EACH(member, field)
        ruling_for(member, names, rulings, &other)->robustness = member;
    else if (span_is(field->key, "flags"))
      JSON_EACH(member, field)
        read_flags(member, ruling_for(member, names, rulings, &other));
  }
}

void trace_label(Buffer *out, const RecordParts *parts) {
  const Json *const file = json_get(parts->aux, "trace");
  const Json *const own = json_get(parts->sample, "trace");
  out->length = 0;
  if (json_is(file, JSON_STRING) || (!parts->id && json_is(own, JSON_STRING))) {
    buffer_add(out, json_is(file, JSON_STRING) ? file->text : own->text);
    return;
  }
  buffer_add(out, json_string(parts->experiment));
  if (parts->id)
    buffer_printf(out, "%sjob %.*s", out->length ? " " : "", SPAN_ARGS(parts->id->text));
}

Span fault_message(const RecordParts *parts) {
  const Span message = json_string(json_get(parts->error, "message"));
  return message.length ? message : parts->error->key;
}

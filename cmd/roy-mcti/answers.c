#include "roy-mcti/answers.h"

#include "core/output.h"
#include "core/text.h"
#include "roy-mcti/witness.h"

static void describe_dates(const Json *record, Buffer *out) {
  text_add_json(out, json_get(record, "transition"));
  buffer_add_text(out, ": [");
  const Json *const dates = json_get(record, "dates");
  JSON_EACH(progression, dates) {
    const Span period = json_get(progression, "period")->text;
    buffer_add_text(out, progression == dates + 1 ? "{ " : ", { ");
    buffer_add(out, json_get(progression, "offset")->text);
    if (!span_is(period, "0")) {
      buffer_add_text(out, " + ");
      buffer_add(out, period);
      buffer_add_char(out, 'k');
    }
    buffer_add_text(out, " }");
  }
  buffer_add_text(out, "]\n");
}

static void describe_run(const Json *steps, Buffer *out) {
  JSON_EACH(step, steps) {
    buffer_add_text(out, step == steps + 1 ? "" : " ");
    if (step->type == JSON_STRING) {
      text_add(out, step->text);
      continue;
    }
    buffer_add_char(out, '(');
    describe_run(json_get(step, "loop"), out);
    buffer_add_text(out, ")x");
    text_add_json(out, json_get(step, "repeat"));
  }
}

static void describe_overlap(const Json *record, Buffer *out) {
  buffer_add_text(out, "Found intersection between '");
  text_add_json(out, json_get(record, "a"));
  buffer_add_text(out, "' and '");
  text_add_json(out, json_get(record, "b"));
  buffer_add_text(out, "' at date '");
  text_add_json(out, json_get(record, "date"));
  buffer_add_text(out, "'\n");
  const Json *const witness = json_get(record, "witness");
  if (witness)
    JSON_EACH(run, witness) {
      buffer_add_text(out, "  ");
      describe_run(run, out);
      buffer_add_char(out, '\n');
    }
}

static void describe(void *context, const Json *record, Buffer *out) {
  (void)context;
  (json_get(record, "dates") ? describe_dates : describe_overlap)(record, out);
}

static void put_progression(Buffer *out, Progression progression, Date delay) {
  put_integer(out, "offset", progression.offset + delay);
  put_unsigned(out, "period", progression.period);
}

static Buffer *begin_dates(Records *records, const System *system, uint32_t transition) {
  Buffer *const out = record_begin(records, "dates");
  put_text(out, "task", system->tasks.items[system->owners.items[transition].task].document.name);
  put_string(out, "transition", system->transitions.items[transition]);
  return out;
}

// The CSV view has a row for each progression.
static bool write_transition(Records *records, const System *system, uint32_t transition,
                             const Progressions *list, Date delay, Error *error) {
  if (records->format == FORMAT_CSV && list->count) {
    for (size_t i = 0; i < list->count; i++) {
      put_progression(begin_dates(records, system, transition), list->items[i], delay);
      if (!record_end(records, error))
        return false;
    }
    return true;
  }
  Buffer *const out = begin_dates(records, system, transition);
  put_array(out, "dates");
  for (size_t i = 0; i < list->count; i++) {
    put_object(out, NULL);
    put_progression(out, list->items[i], delay);
    end_object(out);
  }
  end_array(out);
  return record_end(records, error);
}

static bool write_dates(Records *records, const System *system, Error *error) {
  Progressions list = {0};
  const Dates *listed = NULL; // neighbours along a chain share their set
  bool succeeded = true;
  for (uint32_t transition = 0; succeeded && transition < system->transitions.count; transition++) {
    const Delayed set = system_dates(system, transition);
    if (set.dates != listed)
      dates_list(set.dates, &list);
    listed = set.dates;
    succeeded = write_transition(records, system, transition, &list, set.delay, error);
  }
  free(list.items);
  return succeeded;
}

static bool write_overlap(Records *records, const System *system, const Overlap *overlap,
                          bool with_witness, Error *error) {
  Buffer *const out = record_begin(records, "overlap");
  put_string(out, "a", system->transitions.items[overlap->a]);
  put_string(out, "b", system->transitions.items[overlap->b]);
  put_integer(out, "date", overlap->date);
  if (with_witness) {
    const Owner a = system->owners.items[overlap->a];
    const Owner b = system->owners.items[overlap->b];
    put_object(out, "witness");
    witness_put(out, "a", &system->schedules[a.task], a.transition, overlap->date);
    witness_put(out, "b", &system->schedules[b.task], b.transition, overlap->date);
    end_object(out);
  }
  return record_end(records, error);
}

bool answers_write(const System *system, const Overlaps *overlaps, Contents contents,
                   Error *error) {
  static const char *const columns[] = {"kind", "task", "transition", "offset",    "period", "a",
                                        "b",    "date", "witness.a",  "witness.b", NULL};
  static const char *const overlap_columns[] = {"a", "b", "date", "witness.a", "witness.b", NULL};
  Records records = {format_resolve(contents.format), contents.dates ? columns : overlap_columns,
                     describe};
  const bool is_text = records.format == FORMAT_TEXT;
  bool succeeded = !contents.dates || write_dates(&records, system, error);
  for (size_t i = 0; succeeded && i < overlaps->count; i++)
    succeeded =
        write_overlap(&records, system, &overlaps->items[i], !is_text || contents.witnesses, error);
  if (succeeded && is_text && contents.verdict && overlaps->count == 0)
    buffer_add_text(output_buffer(), "No intersection found\n");
  records_free(&records);
  return succeeded;
}

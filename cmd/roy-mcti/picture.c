#include "roy-mcti/picture.h"

#include "core/json_write.h"
#include "core/lines.h"
#include "core/output.h"
#include "graph/dot.h"

#include <inttypes.h>

enum { MOST_NOTED_OVERLAPS = 4 };

typedef struct {
  bool is_member;
  size_t overlaps;
  Buffer note;
} Mark;

static void note_overlap(Mark *mark, Span other, Date date) {
  if (mark->overlaps++ < MOST_NOTED_OVERLAPS)
    buffer_printf(&mark->note, "%smeets %.*s at %" PRId64, mark->note.length ? "\n" : "",
                  SPAN_ARGS(other), date);
}

static Mark *mark_transitions(const System *system, const Overlaps *overlaps) {
  Mark *const marks = allocate(system->transitions.count, sizeof *marks);
  for (size_t i = 0; i < system->groups.count; i++)
    for (size_t j = 0; j < system->groups.items[i].count; j++)
      marks[system->groups.items[i].items[j]].is_member = true;
  for (size_t i = 0; i < overlaps->count; i++) {
    const Overlap *const overlap = &overlaps->items[i];
    note_overlap(&marks[overlap->a], system->transitions.items[overlap->b], overlap->date);
    note_overlap(&marks[overlap->b], system->transitions.items[overlap->a], overlap->date);
  }
  for (size_t i = 0; i < system->transitions.count; i++)
    if (marks[i].overlaps > MOST_NOTED_OVERLAPS)
      buffer_printf(&marks[i].note, "\nand %zu more", marks[i].overlaps - MOST_NOTED_OVERLAPS);
  return marks;
}

// Tasks may use the same names for their nodes.
static void put_node_id(Buffer *out, const char *key, const System *system, size_t task,
                        size_t node) {
  Buffer id = {0};
  buffer_printf(&id, "%zu:", task + 1);
  buffer_add(&id, system->tasks.items[task].nodes.items[node]);
  put_string(out, key, buffer_span(&id));
  buffer_free(&id);
}

static void put_label(Buffer *out, const Task *task, Span name) {
  const size_t entry = names_find(&task->displayed, name);
  const Json *const display = entry == NAME_ABSENT ? NULL : task->displays.items[entry];
  const Json *const text = json_get(display, "text");
  const Json *const html = json_get(display, "html");
  put_string(out, "label", text ? text->text : name);
  if (html)
    put_json(out, "html", html);
}

static void add_task(const System *system, size_t number, const Mark *marks, Buffer *out) {
  const Task *const task = &system->tasks.items[number];
  for (size_t node = 0; node < task->nodes.count; node++) {
    buffer_add_text(out, "{\"kind\":\"node\"");
    put_node_id(out, "id", system, number, node);
    put_label(out, task, task->nodes.items[node]);
    put_text(out, "cluster", task->document.name);
    if (node == task->start)
      put_boolean(out, "start", true);
    buffer_add_text(out, "}\n");
  }
  for (size_t i = 0; i < task->edges.count; i++) {
    const Edge *const edge = &task->edges.items[i];
    const Mark *const mark = &marks[edge->transition];
    buffer_add_text(out, "{\"kind\":\"edge\"");
    put_node_id(out, "from", system, number, edge->from);
    put_node_id(out, "to", system, number, edge->to);
    put_label(out, task, task->transitions.items[edge->transition]);
    if (mark->is_member)
      put_text(out, "mark", mark->overlaps ? "alert" : "member");
    if (mark->overlaps)
      put_string(out, "note", buffer_span(&mark->note));
    buffer_add_text(out, "}\n");
  }
}

void picture_add_records(const System *system, const Overlaps *overlaps, Buffer *out) {
  Mark *const marks = mark_transitions(system, overlaps);
  for (size_t task = 0, first = 0; task < system->tasks.count; task++) {
    add_task(system, task, &marks[first], out);
    first += system->tasks.items[task].transitions.count;
  }
  for (size_t i = 0; i < system->transitions.count; i++)
    buffer_free(&marks[i].note);
  free(marks);
}

bool picture_write_dot(const System *system, const Overlaps *overlaps, const char *path,
                       Error *error) {
  Buffer text = {0};
  picture_add_records(system, overlaps, &text);
  Drawing drawing = {0};
  JsonParser *const parser = json_parser_new();
  bool succeeded = true;
  for (Span rest = buffer_span(&text); succeeded && rest.length;) {
    const Json *const record = json_parse(parser, block_take_line(&rest), error);
    succeeded = record && drawing_add(&drawing, record, error);
  }
  text.length = 0;
  drawing_write(&drawing, &text);
  succeeded = succeeded && file_write(path, buffer_span(&text), error);
  json_parser_free(parser);
  drawing_free(&drawing);
  buffer_free(&text);
  return succeeded;
}

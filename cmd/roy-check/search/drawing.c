// The state graph, for roy-dot.
#include "roy-check/search/search.h"

#include "core/number.h"
#include "core/output.h"
#include "model/picture.h"

enum { MOST_DRAWN = 1000000 };

typedef struct {
  const Model *model;
  Explorer explorer;
  Buffer from, to, label;
  Error *error;
} Drawing;

// The note is whether it is a deadlock, and then the variables that are not zero.
static bool inspect(void *context, size_t thread, void *worker, const Visit *visit, Buffer *note,
                    Error *error) {
  (void)thread, (void)error;
  const Model *const model = ((const Drawing *)context)->model;
  const Space *const space = &model->space;
  const bool deadlock =
      space->flags ? space->flags(worker, visit->state) & STATE_DEADLOCK : visit->edge_count == 0;
  buffer_add_char(note, (char)deadlock);
  const int64_t *const values = space->view(worker, visit->state)->values;
  const size_t start = note->length;
  for (size_t i = 0; i < model->context->variables.count; i++) {
    const Variable *const variable = &model->context->variables.items[i];
    if ((values[i] == 0 && !variable->value_names) || variable->hidden)
      continue;
    buffer_printf(note, "%s%.*s", note->length > start ? "\n" : "", SPAN_ARGS(variable->name));
    if (variable->boolean)
      continue;
    buffer_add_char(note, '=');
    if (variable->value_names)
      buffer_add(note, variable->value_names[values[i]]);
    else
      buffer_add_integer(note, values[i]);
  }
  return true;
}

static Span name_state(Buffer *name, StateId id) {
  name->length = 0;
  buffer_add_unsigned(name, id);
  return buffer_span(name);
}

static Span name_edge(Drawing *drawing, const Edge *edge) {
  const Model *const origin = model_origin(drawing->model);
  const uint32_t label =
      action_is_wait(edge->action) ? ROY_NONE : model_label(origin, edge->action);
  Buffer *const out = &drawing->label;
  out->length = 0;
  if (label != ROY_NONE)
    buffer_add(out, origin->context->actions.items[label]);
  if (drawing->model->table.characteristics & ROY_STOCHASTIC)
    buffer_printf(out, "%s%.6g", out->length ? " " : "", edge->weight);
  return buffer_span(out);
}

static bool record(void *context, const Visit *visit) {
  Drawing *const drawing = context;
  const Span from = name_state(&drawing->from, visit->id);
  picture_node(output_buffer(),
               (PictureNode){from,
                             {visit->note.text + 1, visit->note.length - 1},
                             "box",
                             visit->note.text[0] ? "alert" : NULL,
                             .start = visit->id < drawing->explorer.initial_count});
  for (const Edge *edge = visit->edges; edge < visit->edges + visit->edge_count; edge++)
    picture_edge(output_buffer(), (PictureEdge){from, name_state(&drawing->to, edge->target),
                                                name_edge(drawing, edge)});
  return output_commit(drawing->error);
}

static Exploration explore(Drawing *drawing, Space *space, Budget budget, Visitor visitor) {
  const Exploration end = explorer_init(&drawing->explorer, space, budget, visitor, drawing->error)
                              ? explorer_run(&drawing->explorer, MOST_DRAWN, drawing->error)
                              : EXPLORE_FAULT;
  explorer_free(&drawing->explorer);
  return end;
}

// A first exploration writes nothing, so that a graph comes whole or not at all.
bool drawing_solve(Model *model, Batch batch, const Request *request, Error *error) {
  Drawing drawing = {.model = model, .error = error};
  Answer *const answer = &batch.items[0]->answer;
  Exploration end = explore(&drawing, &model->space, request->budget, (Visitor){0});
  if (end == EXPLORE_COMPLETE)
    end = explore(&drawing, &model->space, request->budget,
                  (Visitor){&drawing, .inspect = inspect, .record = record});
  if (end == EXPLORE_COMPLETE)
    answer_truth(answer, true);
  else if (end == EXPLORE_PAUSED)
    buffer_printf(&answer->note, "there are more than %d states", MOST_DRAWN);
  else
    explorer_explain(&drawing.explorer, end, &answer->note);
  buffer_free(&drawing.from);
  buffer_free(&drawing.to);
  buffer_free(&drawing.label);
  return end != EXPLORE_FAULT && end != EXPLORE_STOPPED;
}

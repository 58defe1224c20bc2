#include "strategy.h"

#include "core/json_write.h"
#include "core/output.h"
#include "model/sweep.h"

enum { FLUSH_BYTES = 1 << 16 };

typedef struct {
  const Matrix *matrix;
  Viewer viewer;
  Successors successors;
  int64_t *values; // of the state at hand
  Buffer head;     // what all records start with
  Buffer out;
} Writer;

// By state, then in the order of a run.
static int compare_changes(const void *left, const void *right) {
  const ChoiceChange *const a = left, *const b = right;
  if (a->state != b->state)
    return a->state < b->state ? -1 : 1;
  return (a->steps_left < b->steps_left) - (a->steps_left > b->steps_left);
}

static void put_head(Buffer *out, const Context *context, const Query *query) {
  put_object(out, NULL);
  put_text(out, "kind", "choice");
  put_string(out, "query", query->text);
  put_constants(out, context->settings);
}

// The model is asked again for the action, which the matrix does not keep.
static bool put_choice(Writer *writer, ChoiceChange change, Error *error) {
  const Matrix *const matrix = writer->matrix;
  const Process *const process = &matrix->process;
  Buffer *const out = &writer->out;
  writer->successors.edges.count = writer->successors.words.count = 0;
  if (matrix->model->space.expand(writer->viewer.worker,
                                  store_state(&matrix->explorer.store, change.state),
                                  &writer->successors, error) != EXPAND_OK)
    return false;
  const uint32_t first = process->first_branch[change.choice];
  const Edge *const edge =
      &writer->successors.edges.items[first - process_state_branch(process, change.state)];
  const uint32_t label = model_label(model_origin(matrix->model), edge->action);
  put_string(out, "action",
             label == ROY_NONE ? span_of("") : matrix->model->context->actions.items[label]);
  put_array(out, "next");
  for (uint32_t b = first; b < process->first_branch[change.choice + 1]; b++) {
    put_object(out, NULL);
    if (matrix_has(matrix, ROY_STOCHASTIC))
      put_number(out, "p", process->weight[b]);
    put_object(out, "changes");
    viewer_put_variables(&writer->viewer, viewer_look(&writer->viewer, process->target[b])->values,
                         writer->values, out);
    end_object(out);
    end_object(out);
  }
  end_array(out);
  return true;
}

static void put_state(Writer *writer, uint32_t state) {
  const Matrix *const matrix = writer->matrix;
  const Context *const context = matrix->model->context;
  memcpy(writer->values, viewer_look(&writer->viewer, state)->values,
         context->variables.count * sizeof *writer->values);
  buffer_add(&writer->out, buffer_span(&writer->head));
  put_object(&writer->out, "state");
  viewer_put_variables(&writer->viewer, writer->values, NULL, &writer->out);
  end_object(&writer->out);
  if (matrix_has(matrix, ROY_GAME) && matrix->owner.items[state] != ROY_NONE)
    put_string(&writer->out, "player", context->players.items[matrix->owner.items[state]]);
}

// A change holds from where the one before it in the run leaves off.
static void put_steps(Buffer *out, const Schedule *schedule, size_t index) {
  const ChoiceChange *const change = &schedule->changes.items[index];
  const bool follows = index > 0 && change[-1].state == change->state;
  put_unsigned(out, "from_step", follows ? schedule->steps - change[-1].steps_left + 1 : 0);
  if (change->steps_left)
    put_unsigned(out, "to_step", schedule->steps - change->steps_left);
}

static bool flush(Writer *writer, const Request *request, Error *error) {
  const Span text = buffer_span(&writer->out);
  writer->out.length = 0;
  if (strcmp(request->strategy_path, "-") != 0)
    return write_all(request->strategy_descriptor, text, request->strategy_path, error);
  buffer_add(output_buffer(), text);
  return output_commit(error);
}

static bool write_changes(Writer *writer, const Schedule *schedule, const Request *request,
                          Error *error) {
  for (size_t i = 0; i < schedule->changes.count; i++) {
    const ChoiceChange change = schedule->changes.items[i];
    if (matrix_has(writer->matrix, ROY_STOCHASTIC) &&
        process_choices_of(&writer->matrix->process, change.state) == 1)
      continue;
    put_state(writer, change.state);
    if (schedule->steps)
      put_steps(&writer->out, schedule, i);
    if (change.choice == NOWHERE)
      put_null(&writer->out, "action");
    else if (!put_choice(writer, change, error))
      return false;
    buffer_add_text(&writer->out, "}\n");
    if (writer->out.length >= FLUSH_BYTES && !flush(writer, request, error))
      return false;
  }
  return flush(writer, request, error);
}

bool strategy_write(const Matrix *matrix, const Query *query, Schedule *schedule,
                    const Request *request, Error *error) {
  const Context *const context = matrix->model->context;
  if (schedule->changes.count)
    qsort(schedule->changes.items, schedule->changes.count, sizeof(ChoiceChange), compare_changes);
  Writer writer = {matrix, .values = allocate(context->variables.count, sizeof(int64_t))};
  viewer_init(&writer.viewer, matrix);
  put_head(&writer.head, context, query);
  const bool written = write_changes(&writer, schedule, request, error);
  viewer_free(&writer.viewer);
  successors_free(&writer.successors);
  free(writer.values);
  buffer_free(&writer.head);
  buffer_free(&writer.out);
  return written;
}

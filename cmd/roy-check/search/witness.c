#include "roy-check/search/witness.h"

#include "core/json_write.h"
#include "model/rows.h"

typedef struct {
  const Path *path;
  RowWriter rows;
  size_t position, loop;
  uint64_t written;
  double time;
  Answer *answer;
} Writing;

// A step in which only time passes gets a row only at the end, where it shows how late it is.
static void add_row(void *context, double time, const RoyAction *action, const RoyState *state) {
  Writing *const writing = context;
  const size_t position = writing->position++;
  const bool ends_later = writing->position >= writing->path->states.count && time > writing->time;
  if (action || position == 0 || ends_later) {
    Buffer *const out = &writing->answer->witness;
    put_object(out, NULL);
    rows_put(&writing->rows, (Row){writing->written++, time, action, state}, out);
    end_object(out);
    writing->time = time;
  }
  if (position < writing->path->actions.count &&
      writing->path->actions.items[position] == ACTION_WATCH_STARTS)
    put_number(&writing->answer->fields, "since", time);
  if (position == writing->loop)
    put_unsigned(&writing->answer->fields, "loop", writing->written - 1);
}

static bool add_views(const Space *space, void *worker, Writing *writing, Error *error) {
  const Path *const path = writing->path;
  const size_t last = path->states.count - 1;
  Successors after = {0};
  const Expansion expansion = space->expand(worker, path->states.items[last], &after, error);
  const bool deadlock = space->flags
                            ? space->flags(worker, path->states.items[last]) & STATE_DEADLOCK
                            : expansion == EXPAND_OK && after.edges.count == 0;
  successors_free(&after);
  for (size_t i = 0; i <= last; i++) {
    RoyState *const state = space->view(worker, path->states.items[i]);
    const bool acts = i > 0 && !action_is_wait(path->actions.items[i]);
    state->deadlock = i == last && deadlock;
    add_row(writing, (double)i, acts ? &path->actions.items[i] : NULL, state);
  }
  return expansion != EXPAND_FAULT;
}

bool witness_write(const Model *model, const Path *path, size_t loop, Answer *answer,
                   Error *error) {
  const Space *const space = &model->space;
  void *const worker = space->worker_new(space->self);
  Writing writing = {.path = path, .rows = rows_new(model), .loop = loop, .answer = answer};
  put_array(&answer->witness, NULL);
  const bool ok = space->realise ? space->realise(worker, path, add_row, &writing, error)
                                 : add_views(space, worker, &writing, error);
  end_array(&answer->witness);
  rows_free(&writing.rows);
  space->worker_free(worker);
  return ok;
}

// Random steps of a timed network. Its actions race, as model/race.h has it, against the parts
// that draw their own steps.
#include "model/network/semantics.h"

#include <math.h>

static void forget_pending(NetworkScratch *scratch) {
  for (size_t i = 0; i < scratch->moves.network->part_count; i++)
    scratch->pending[i].delay = NAN;
}

void network_restart(NetworkScratch *scratch) {
  race_restart(&scratch->race);
  forget_pending(scratch);
}

static RoyStatus run_race(RoyWork *work, const RoyState *state, RoyDraw *draw) {
  NetworkScratch *const scratch = work->scratch;
  Moves *const moves = &scratch->moves;
  const Model *const whole = &moves->network->whole;
  RoyStatus status = moves_list(moves, state, work);
  moves->pinned = state;
  if (status == ROY_OK)
    status = race_begin(&scratch->race, whole, work, state);
  for (size_t i = 0; status == ROY_OK && i < moves->joints.count; i++) {
    const Joint *const joint = &moves->joints.items[i];
    status = race_enter(&scratch->race, whole, work, state,
                        (Runner){joint->code, joint->weight, code_has_rate(joint->code)});
  }
  moves->pinned = NULL;
  scratch->racing = state;
  if (status == ROY_OK)
    status = race_finish(&scratch->race, whole, work, state, draw);
  scratch->racing = NULL;
  return status;
}

// A part that is blocked keeps the action ROY_NONE.
static RoyStatus draw_pending(RoyWork *work, RoyState *state) {
  NetworkScratch *const scratch = work->scratch;
  Moves *const moves = &scratch->moves;
  for (size_t i = 0; i < moves->network->part_count; i++) {
    const Part *const part = &moves->network->parts[i];
    if (!part->self_timed || !isnan(scratch->pending[i].delay))
      continue;
    const RoyStatus status = moves_check(
        moves, i, part->model.table.draw(moves_lend(moves, i, work), state, &scratch->pending[i]),
        work);
    if (status == ROY_FAULT)
      return ROY_FAULT;
    if (status == ROY_BLOCKED || isinf(scratch->pending[i].delay))
      scratch->pending[i] = (RoyDraw){status == ROY_BLOCKED ? ROY_NONE : 0, INFINITY};
  }
  return ROY_OK;
}

// The last draw's listing still shows the shared variables as they were before the step.
RoyStatus network_draw(RoyWork *work, RoyState *state, RoyDraw *draw) {
  NetworkScratch *const scratch = work->scratch;
  const Network *const network = work->model;
  if (!moves_share_alike(&scratch->moves, state))
    forget_pending(scratch);
  RoyStatus status = draw_pending(work, state);
  if (status == ROY_OK)
    status = run_race(work, state, draw);
  for (size_t i = 0; status != ROY_FAULT && i < network->part_count; i++) {
    const RoyDraw own = scratch->pending[i];
    if (!network->parts[i].self_timed || own.delay > scratch->race.allowed.to ||
        (isinf(own.delay) && own.action == ROY_NONE))
      continue;
    status = ROY_OK;
    if (own.delay < draw->delay) {
      *draw = (RoyDraw){
          code_of_self_timed(model_label(&network->parts[i].model, own.action), i, own.action),
          own.delay};
    }
  }
  if (status != ROY_OK || isinf(draw->delay))
    return status;
  race_advance(&scratch->race, *draw);
  for (size_t i = 0; i < network->part_count; i++)
    scratch->pending[i].delay -= draw->delay;
  return ROY_OK;
}

RoyStatus network_take_pending(RoyWork *work, RoyState *state, size_t part) {
  NetworkScratch *const scratch = work->scratch;
  RoyDraw *const own = &scratch->pending[part];
  own->delay = NAN;
  const RoyStatus status = moves_take(&scratch->moves, part, own->action, state, work);
  return status == ROY_OK ? moves_settle(&scratch->moves, state, work) : status;
}

// A self-timed part's clocks may be any continuous variables, which its own `delay` moves.
RoyStatus network_delay(RoyWork *work, RoyState *state, double time) {
  const Network *const network = work->model;
  Moves *const moves = moves_of(work);
  size_t done = network->parts[0].first.clocks;
  for (size_t i = 0; i < network->part_count; i++) {
    const Part *const part = &network->parts[i];
    if (!part->self_timed || !part->model.table.delay)
      continue;
    clocks_advance(state->clocks + done, part->first.clocks - done, time);
    done = part->end.clocks;
    if (moves_check(moves, i, part->model.table.delay(moves_lend(moves, i, work), state, time),
                    work) == ROY_FAULT)
      return ROY_FAULT;
  }
  clocks_advance(state->clocks + done, network->end_clock - done, time);
  return ROY_OK;
}

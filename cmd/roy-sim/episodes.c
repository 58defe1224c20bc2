// The simulator for roy-ast: each seed drives the draws of one step, and nothing else does.
#include "roy-sim/stage.h"

#include "core/json_write.h"

// Seeds are numbers, so each takes one place in the parsed array.
static Random stream_at(const Json *seeds, size_t index) {
  uint64_t seed = 0;
  if (index < seeds->count)
    json_unsigned(seeds + 1 + index, &seed);
  return run_stream(seed, 0);
}

static bool check_seeds(const Json *seeds, Error *error) {
  if (!json_is(seeds, JSON_ARRAY))
    return FAIL(error, "expected an array of \"seeds\"");
  uint64_t number;
  JSON_EACH(seed, seeds)
    if (seed->type != JSON_NUMBER || !json_unsigned(seed, &number))
      return FAIL(error, "a seed is not a whole number");
  return true;
}

// What comes after the step is drawn ahead, so it is drawn from the next step's seed.
static bool take_step(Player *player, Random following, double *likelihood, Error *error) {
  Run *const run = &player->run;
  *likelihood = run->work.likelihood;
  if (player_is_done(player))
    return true;
  if (run_next_time(run) > player->stage->settings->until)
    return player_advance(player, error);
  if (!run_move(run, error))
    return false;
  *likelihood = run->work.likelihood;
  run->random = following;
  return run_draw(run, error) && player_look(player, error);
}

static bool put_step(Player *player, double likelihood, bool traces, Buffer *reply, Error *error) {
  const Term *const distance = player->stage->distance;
  put_object(reply, NULL);
  put_number(reply, "prob", fmin(likelihood, 1e300));
  put_boolean(reply, "event", player->event);
  if (distance)
    put_number(reply, "dist",
               term_number(distance, probe_look(&player->probe, &player->run.state)));
  if (traces) {
    put_object(reply, "state");
    player_put_row(player, reply);
    end_object(reply);
  }
  end_object(reply);
  return probe_check(&player->probe, error);
}

static bool answer_episode(void *context, const Json *request, Buffer *reply, Error *error) {
  Player *const player = context;
  const Json *const seeds = json_get(request, "seeds");
  const bool traces = json_is(json_get(request, "trace"), JSON_TRUE);
  if (!check_seeds(seeds, error) || !player_start(player, stream_at(seeds, 0), error))
    return false;
  put_array(reply, "steps");
  for (size_t i = 0; i < seeds->count && (i == 0 || !player_is_done(player)); i++) {
    double likelihood;
    if (!take_step(player, stream_at(seeds, i + 1), &likelihood, error) ||
        !put_step(player, likelihood, traces, reply, error))
      return false;
  }
  end_array(reply);
  return true;
}

bool episodes_serve(const SimSettings *settings, const ModelSource *source, Sweep *sweep,
                    Error *error) {
  Stage stage;
  bool ok = stage_init(&stage, settings, source, sweep_point(sweep, 0), error);
  if (ok) {
    Player player;
    player_init(&player, &stage);
    ok = requests_answer(answer_episode, &player, error);
    player_free(&player);
  }
  stage_free(&stage);
  return ok;
}

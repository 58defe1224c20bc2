// The executor: one run for each job, whose sample sets the model's constants.
#include "roy-sim/stage.h"

#include "core/json_write.h"

typedef struct {
  const SimSettings *settings;
  const ModelSource *source;
  Sweep *sweep;
} Executor;

static bool add_sample(const Json *sample, Settings *constants, Error *error) {
  if (!sample || sample->type == JSON_NULL)
    return true;
  if (sample->type != JSON_OBJECT)
    return FAIL(error, "the sample is %s, not an object", json_type_name(sample));
  JSON_EACH(value, sample) {
    if (value->type == JSON_OBJECT || value->type == JSON_ARRAY || value->type == JSON_NULL)
      return FAIL(error, "the sample's \"%.*s\" is %s, which no constant can be",
                  SPAN_ARGS(value->key), json_type_name(value));
    PUSH(*constants, (Setting){value->key, value->text});
  }
  return true;
}

static bool play(Player *player, uint64_t seed, Buffer *reply, Error *error) {
  const bool traces = !player->stage->settings->no_trace;
  put_object(reply, "aux");
  if (traces)
    put_array(reply, "trace");
  bool ok = player_start(player, run_stream(seed, 0), error);
  for (; ok; ok = player_advance(player, error)) {
    if (traces) {
      put_object(reply, NULL);
      player_put_row(player, reply);
      end_object(reply);
    }
    if (player_is_done(player))
      break;
  }
  if (!ok)
    return false;
  if (traces)
    end_array(reply);
  put_object(reply, "last");
  player_put_row(player, reply);
  buffer_add_text(reply, "}}");
  put_object(reply, "preds");
  put_boolean(reply, "deadlock", player->run.state.deadlock);
  if (player->stage->event)
    put_boolean(reply, "event", player->event);
  end_object(reply);
  return true;
}

static bool answer_job(void *context, const Json *input, Buffer *reply, Error *error) {
  const Executor *const executor = context;
  Settings *const constants = sweep_point(executor->sweep, 0);
  uint64_t seed = executor->settings->seed;
  if (json_get(input, "seed") && !json_unsigned(json_get(input, "seed"), &seed))
    return FAIL(error, "the seed is not a whole number");
  if (!add_sample(json_get(input, "sample"), constants, error))
    return false;
  Stage stage;
  bool ok = stage_init(&stage, executor->settings, executor->source, constants, error);
  if (ok) {
    Player player;
    player_init(&player, &stage);
    ok = play(&player, seed, reply, error);
    player_free(&player);
  }
  stage_free(&stage);
  return ok;
}

bool jobs_answer(const SimSettings *settings, const ModelSource *source, Sweep *sweep,
                 Error *error) {
  return requests_answer(answer_job, &(Executor){settings, source, sweep}, error);
}

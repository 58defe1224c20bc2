// The counts of --space.
#include "roy-check/search/survey.h"

#include "core/json_write.h"

#include <math.h>

static bool count_keys(const Store *states, size_t *count, Error *error) {
  const Space space = {0};
  Store keys;
  const bool ok = store_init(&keys, &space, 2 * states->word_count * sizeof(uint64_t), error);
  for (size_t id = 0; ok && id < states->count; id++) {
    const Packed key = space_key(states->space, store_state(states, (StateId)id));
    store_add(&keys, key, store_hash(&keys, key));
  }
  *count = keys.count;
  store_free(&keys);
  return ok;
}

static void put_bounds(const Survey *survey, Buffer *out) {
  double value = 0, total = 0;
  for (size_t i = 0; i < survey->request->budget.jobs; i++) {
    value = fmax(value, (double)survey->surveyors[i].most_value);
    total = fmax(total, survey->surveyors[i].most_total);
  }
  put_number(out, "max_place", value);
  put_number(out, "max_marking", total);
}

bool census_take(const Survey *survey, Answer *answer, Error *error) {
  const Space *const space = &survey->model->space;
  const Store *const store = &survey->explorer.store;
  size_t states = store->count, keys = 0;
  for (size_t id = 0; space->covers && id < store->count; id++)
    states -= store_is_covered(store, (StateId)id);
  if (space->key_name && !count_keys(store, &keys, error))
    return false;
  answer_truth(answer, true);
  put_unsigned(&answer->fields, "states", states);
  put_unsigned(&answer->fields, "edges", survey->explorer.edge_count);
  put_boolean(&answer->fields, "deadlock", survey->deadlock);
  if (space->key_name)
    put_unsigned(&answer->fields, space->key_name, keys);
  if (survey->request->bounds)
    put_bounds(survey, &answer->fields);
  return true;
}

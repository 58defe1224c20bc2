#include "check.h"
#include "core/random.h"
#include "model/explore/dates.h"
#include "model/explore/dbm.h"
#include "model/explore/store.h"

static void matrices_survive_packing(void) {
  Random random = random_stream(1, 0, 0);
  for (int round = 0; round < 500; round++) {
    const int32_t most = (int32_t)random_below(&random, round % 2 ? 9 : DBM_MOST_CONSTANT + 1);
    const bool any_strict = round % 3;
    const DbmPacking packing = dbm_packing(most, any_strict);
    DbmBound entries[64], again[64];
    uint64_t words[64];
    const Dbm dbm = {entries, 1 + random_below(&random, 8)};
    for (size_t i = 0; i < dbm.size * dbm.size; i++) {
      const int32_t constant = (int32_t)random_below(&random, 2 * (uint64_t)most + 1) - most;
      entries[i] = i % (dbm.size + 1) == 0 ? DBM_ZERO
                   : i % 5 == 0            ? DBM_NONE
                                           : dbm_bound(constant, any_strict && i % 2);
    }
    dbm_pack(dbm, packing, words);
    dbm_unpack((Dbm){again, dbm.size}, packing, words);
    CHECK(memcmp(entries, again, dbm.size * dbm.size * sizeof *entries) == 0);
  }
}

static void equal_hashes_do_not_merge_states(void) {
  const Space space = {0};
  Store store;
  Error error;
  REQUIRE(store_init(&store, &space, 1 << 20, &error));
  for (int pass = 0; pass < 2; pass++)
    for (uint64_t i = 0; i < 600; i++)
      CHECK(store_add(&store, (Packed){(uint64_t[]){i / 2, 0}, 1 + i % 2}, 42) == i);
  store_free(&store);
}

static void states_keep_their_numbers_as_the_index_grows(void) {
  const Space space = {.width = 1};
  Store store;
  Error error;
  REQUIRE(store_init(&store, &space, 1 << 26, &error));
  for (uint64_t i = 0; i < 100000; i++) {
    const Packed state = {(uint64_t[]){i << 20}, 1};
    CHECK(store_add(&store, state, store_hash(&store, state)) == i);
  }
  for (uint64_t i = 0; i < 200000; i++)
    CHECK(store_find(&store, (Packed){(uint64_t[]){i << 20}, 1}) == (i < 100000 ? i : NO_STATE));
  store_free(&store);
}

static void a_late_constraint_delays_an_earlier_step(void) {
  DateConstraints constraints = {0};
  PUSH(constraints, (DateConstraint){0, 2, -5, true}); // the second step comes after 5
  PUSH(constraints, (DateConstraint){2, 1, 2, true});  // and less than 2 after the first
  double dates[3];
  Error error;
  CHECK(dates_solve(&constraints, 3, dates, &error));
  CHECK(dates[0] == 0 && dates[2] > 5 && dates[2] - dates[1] < 2 && dates[1] < 4);
  PUSH(constraints, (DateConstraint){1, 0, 3, false});
  CHECK(!dates_solve(&constraints, 3, dates, &error));
  free(constraints.items);
}

int main(void) {
  RUN(matrices_survive_packing);
  RUN(equal_hashes_do_not_merge_states);
  RUN(states_keep_their_numbers_as_the_index_grows);
  RUN(a_late_constraint_delays_an_earlier_step);
  return checks_done();
}

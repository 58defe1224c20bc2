#include "roy-stats/ledger.h"
#include "check.h"
#include "core/random.h"

static void agrees_with_a_plain_bitmap(void) {
  enum { IDS = 20000 };
  Random random = random_stream(1, 0, 0);
  for (int trial = 0; trial < 60; trial++) {
    Ledger ledger = {0};
    bool seen[IDS] = {false};
    for (int run = 0; run < 80; run++) {
      const uint64_t stride = 1 + random_below(&random, trial % 3 ? 4 : 30);
      uint64_t id = random_below(&random, IDS);
      for (uint64_t left = random_below(&random, 150); left && id < IDS; left--, id += stride) {
        REQUIRE(ledger_add(&ledger, id) == !seen[id]);
        seen[id] = true;
      }
    }
    for (uint64_t id = IDS; id--;)
      REQUIRE(ledger_add(&ledger, id) == !seen[id]);
    ledger_free(&ledger);
  }
}

static void shards_take_one_run_each(void) {
  enum { SHARDS = 100, IDS = 300000 };
  Ledger ledger = {0};
  for (uint64_t turn = 0; turn < SHARDS; turn++)
    for (uint64_t id = turn * 37 % SHARDS; id < IDS; id += SHARDS)
      CHECK(ledger_add(&ledger, id));
  CHECK(ledger.runs.count < SHARDS && ledger.words.count == 0);
  CHECK(!ledger_add(&ledger, 0) && !ledger_add(&ledger, 123457) && ledger_add(&ledger, IDS));
  ledger_free(&ledger);
}

static void the_largest_ids_work(void) {
  Ledger ledger = {0};
  CHECK(ledger_add(&ledger, 0) && ledger_add(&ledger, UINT64_MAX) && ledger_add(&ledger, 1));
  CHECK(!ledger_add(&ledger, UINT64_MAX) && !ledger_add(&ledger, 0));
  CHECK(ledger_add(&ledger, UINT64_MAX - 1));
  ledger_free(&ledger);
}

int main(void) {
  RUN(agrees_with_a_plain_bitmap);
  RUN(shards_take_one_run_each);
  RUN(the_largest_ids_work);
  return checks_done();
}

// The best paths, against sorting everything that was offered.
#include "roy-ast/best.h"
#include "check.h"

static void offer(Best *best, uint32_t seed, double logprob, bool event) {
  Episode episode = {.event = event};
  episode_start(&episode, &seed, 1);
  run_assign(&episode.runs[FIRST], &(Step){logprob, NAN}, 1);
  episode_summarize(&episode);
  best_offer(best, &episode);
  episode_free(&episode);
}

// A seed decides its path. Odd seeds fail, and higher ones are less likely.
static void keeps_the_best_distinct_paths(void) {
  enum { SEEDS = 40 };
  for (uint64_t trial = 0; trial < 300; trial++) {
    Random random = random_stream(1, 0, trial);
    Best best = {.size = 1 + random_below(&random, 25)};
    bool seen[SEEDS] = {0};
    for (uint64_t left = random_below(&random, 80); left; left--) {
      const uint32_t seed = (uint32_t)random_below(&random, SEEDS);
      seen[seed] = true;
      offer(&best, seed, -(double)seed, seed % 2);
    }
    best_settle(&best);
    size_t rank = 0;
    for (int odd = 1; odd >= 0; odd--)
      for (uint32_t seed = odd; seed < SEEDS && rank < best.size; seed += 2)
        if (seen[seed])
          CHECK(rank++ < best.paths.count && best.paths.items[rank - 1]->seeds.items[0] == seed);
    CHECK(rank == best.paths.count);
    best_free(&best);
  }
}

static void twins_give_way_to_other_failures_only(void) {
  Best best = {.size = 3};
  offer(&best, 0, -0.5, false);
  for (uint32_t seed = 1; seed < 9; seed++)
    offer(&best, seed, -1, true);
  offer(&best, 9, -7, true);
  best_settle(&best);
  REQUIRE(best.paths.count == 3);
  Path *const *const paths = best.paths.items;
  CHECK(paths[0]->reward == -1 && paths[1]->reward == -1 && paths[2]->reward == -7);
  CHECK(!seeds_equal(&paths[0]->seeds, &paths[1]->seeds));
  best_free(&best);
}

int main(void) {
  RUN(keeps_the_best_distinct_paths);
  RUN(twins_give_way_to_other_failures_only);
  return checks_done();
}

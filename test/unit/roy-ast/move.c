// Every move must keep the distribution of the runs that reach a level, even when their lengths
// depend on their seeds. The oracle is rejection sampling.
#include "roy-ast/estimate/move.h"
#include "check.h"

enum { HORIZON = 16, SAMPLES = 20000, STEPS = 4 };

// A walk from 5 that steps down for two seeds in five, and ends at 0 or 8.
static void simulate(Episode *episode, Random *random) {
  seeds_fill(&episode->seeds, HORIZON, random);
  Run *const run = &episode->runs[FIRST];
  run->steps.count = 0;
  for (int x = 5; x > 0 && x < 8 && run->steps.count < HORIZON;) {
    x += episode->seeds.items[run->steps.count] % 5 < 2 ? -1 : 1;
    PUSH(run->steps, (Step){0, x});
    episode->event = x == 0;
  }
  episode->seeds.count = run->steps.count;
  episode_summarize(episode);
}

static bool reaches(const Level *level, const Episode *episode) {
  return gauge_height(level->gauge, episode) <= level->height;
}

typedef struct {
  double sum, squares;
} Change;

static void add_change(Change *change, double amount) {
  change->sum += amount;
  change->squares += amount * amount;
}

static void check_move(Level level, Move move) {
  level.weights[move] = 1;
  Random random = random_stream(1, level.gauge.horizon, move);
  Episode now = {0};
  Episode next = {0};
  Change changes[3] = {0};
  for (int sample = 0; sample < SAMPLES; sample++) {
    do {
      episode_start(&now, NULL, 0);
      simulate(&now, &random);
    } while (!reaches(&level, &now));
    const Episode before = now;
    for (int step = 0; step < STEPS; step++) {
      move_propose(&level, &now, &random, &next);
      simulate(&next, &random);
      if (reaches(&level, &next))
        episode_copy(&now, &next);
    }
    add_change(&changes[0], now.closest - before.closest);
    add_change(&changes[1], (double)now.seeds.count - (double)before.seeds.count);
    add_change(&changes[2], (double)now.closest_steps - (double)before.closest_steps);
  }
  for (size_t i = 0; i < LENGTH(changes); i++)
    CHECKF(changes[i].squares > 0 && fabs(changes[i].sum) < 4 * sqrt(changes[i].squares),
           "move %d shifts statistic %zu by %g", move, i, changes[i].sum / SAMPLES);
  episode_free(&now);
  episode_free(&next);
}

static void moves_keep_the_distribution(void) {
  for (Move move = 0; move <= MOVE_REDRAW_ONE + 1; move++) {
    check_move((Level){.height = 3, .length = 9.5}, move);
    check_move((Level){.gauge = {.horizon = HORIZON}, .height = 0.8, .length = 9.5}, move);
  }
}

int main(void) {
  RUN(moves_keep_the_distribution);
  return checks_done();
}

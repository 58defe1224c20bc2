#include "survey.h"

enum {
  ENOUGH_FINDS = 8,
  ENOUGH_REPEATS = 1000, // of a few finds, in chains that cannot move
  MOST_TRIALS = 100000,
};

// From here up, plain sampling is more precise than splitting.
static const double COMMON = 0.01;

void survey_begin(Survey *survey, const Level *level) {
  survey->at_top = level->height == INFINITY;
  survey->placed = false;
  survey->next = nextafter(level->height, -INFINITY);
  survey->samples = survey->reached = survey->finds = 0;
  survey->steps = 0;
  survey->survivors.count = survey->families.count = survey->trials.count = 0;
  survey->capacity = SIZE_MAX;
}

// Reservoir sampling.
static void keep(Survey *survey, const Walker *walker, Random *random) {
  Crowd *const kept = &survey->survivors;
  const size_t place = random_below(random, survey->reached);
  if (kept->count < survey->capacity) {
    crowd_resize(kept, kept->count + 1);
    walker_swap(&kept->items[kept->count - 1], &kept->items[place]);
  }
  if (place < survey->capacity)
    walker_copy(&kept->items[place], walker);
}

void survey_add(Survey *survey, const Walker *walker, bool moved, Random *random) {
  survey->samples++;
  survey->steps += (double)walker->episode.seeds.count;
  if (moved && !survey->at_top && !survey->placed && survey->trials.count < MOST_TRIALS)
    PUSH(survey->trials, (Trial){walker->move, walker->former_height, walker->height});
  if (walker->height > survey->next)
    return;
  survey->reached++;
  survey->finds += survey->at_top || (moved && walker->height != walker->former_height);
  if (survey->placed)
    families_add(&survey->families, walker->root);
  keep(survey, walker, random);
}

bool survey_can_place(const Survey *survey) {
  return survey->finds >= ENOUGH_FINDS || survey->reached >= ENOUGH_REPEATS ||
         (survey->reached && (double)survey->reached >= IDEAL_SHARE * (double)survey->samples);
}

static int compare_heights(const void *first, const void *second) {
  const double a = *(const double *)first;
  const double b = *(const double *)second;
  return (a > b) - (a < b);
}

static size_t count_reaching(const double *sorted, size_t count, double height) {
  size_t reaching = 0;
  while (reaching < count && sorted[reaching] <= height)
    reaching++;
  return reaching;
}

// Heights that tie, as on a plateau, go to whichever side leaves a share nearer the ideal.
static double choose_height(const Survey *survey, const double *sorted, size_t count) {
  const double ideal = IDEAL_SHARE * (double)survey->samples;
  const double events = (double)count_reaching(sorted, count, -INFINITY);
  if (events >= 3 && events >= (survey->at_top ? COMMON * (double)survey->samples : ideal / 3))
    return -INFINITY;
  const double height = sorted[(size_t)fmin(ideal, (double)count - 1)];
  const size_t lower = count_reaching(sorted, count, nextafter(height, -INFINITY));
  const double product = (double)lower * (double)count_reaching(sorted, count, height);
  return lower >= ENOUGH_FINDS && sqrt(product) > ideal ? sorted[lower - 1] : height;
}

static double next_height(const Survey *survey) {
  const size_t count = survey->survivors.count;
  double *const heights = allocate(count, sizeof *heights);
  for (size_t i = 0; i < count; i++)
    heights[i] = survey->survivors.items[i].height;
  qsort(heights, count, sizeof *heights, compare_heights);
  const double height = choose_height(survey, heights, count);
  free(heights);
  return height;
}

static void judge_moves(const Survey *survey, MoveRecord *record) {
  moves_fade(record);
  for (size_t i = 0; i < survey->trials.count; i++) {
    const Trial trial = survey->trials.items[i];
    record->tried[trial.move]++;
    record->crossed[trial.move] += (trial.from <= survey->next) != (trial.to <= survey->next);
  }
}

void survey_place(Survey *survey, size_t capacity, MoveRecord *record) {
  Crowd *const kept = &survey->survivors;
  survey->next = next_height(survey);
  survey->placed = true;
  survey->capacity = capacity;
  survey->reached = 0;
  for (size_t i = 0; i < kept->count; i++)
    if (kept->items[i].height <= survey->next) {
      families_add(&survey->families, kept->items[i].root);
      walker_swap(&kept->items[survey->reached++], &kept->items[i]);
    }
  kept->count = survey->reached < capacity ? survey->reached : capacity;
  judge_moves(survey, record);
}

void survey_free(Survey *survey) {
  crowd_free(&survey->survivors);
  free(survey->families.items);
  free(survey->trials.items);
}

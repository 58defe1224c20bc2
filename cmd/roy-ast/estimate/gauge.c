#include "gauge.h"

static double step_height(Gauge gauge, const Step *steps, size_t index) {
  if (!gauge.horizon)
    return steps[index].dist;
  const double left = index + 1 < gauge.horizon ? (double)(gauge.horizon - index - 1) : 0;
  const double gap = steps[index].dist - gauge.origin;
  return gap * fabs(gap) / (left + 0.5); // squared, which keeps the order and saves a root
}

double gauge_height(Gauge gauge, const Episode *episode) {
  if (episode->event)
    return -INFINITY;
  if (!gauge.horizon)
    return episode->closest;
  double least = INFINITY;
  for (size_t i = 0; i < episode_length(episode); i++) {
    const double height = step_height(gauge, episode->runs[FIRST].steps.items, i);
    least = height < least ? height : least;
  }
  return least;
}

size_t gauge_seeds_to_reach(Gauge gauge, const Episode *episode, double height) {
  for (size_t i = 0; i < episode_length(episode); i++)
    if (step_height(gauge, episode->runs[FIRST].steps.items, i) <= height)
      return i + 1;
  return episode->seeds.count;
}
